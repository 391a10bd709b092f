# Two handlers read the same message and share an inbox. Whichever comes second takes it for a
# duplicate.
name: shared-inbox
expect_violation: lost
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-shared-inbox}
redis: {}
services:
  notify:
    run: ${PRACTICE:-flaw-shared-inbox} consumer
  activity:
    run: ${PRACTICE:-flaw-shared-inbox} consumer
    env: {CONSUMER_HANDLER: activity}
workload:
  - publish:
      to: redis
      topic: plans
      json:
        id: message-1
        aggregate: sam
        sequence: 1
        payload: {plan_id: 00000000-0000-0000-0000-000000000001, teacher: ada,
                  student: sam, title: Week 1}
pending: SELECT message_id FROM inbox_held
checks:
  handled:
    delivery:
      expected: VALUES ('notify'), ('activity')
      effects: SELECT 'notify' FROM notifications UNION ALL SELECT 'activity' FROM activity
      promise: effectively-once
