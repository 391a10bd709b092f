# SIGTERM arrives while a message is in hand. The consumer rolls the work back and acknowledges the
# message on its way out.
name: shutdown-acknowledges
expect_violation: lost
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-shutdown-acknowledges}
redis: {}
services:
  consumer:
    run: ${PRACTICE:-flaw-shutdown-acknowledges} consumer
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
  notified:
    delivery:
      expected: VALUES ('Week 1')
      attempts: >
        SELECT (body->>'payload')::jsonb->>'title' FROM crashwindow.messages
        WHERE event = 'deliver' AND topic = 'plans'
      effects: SELECT title FROM notifications ORDER BY id
      promise: effectively-once
