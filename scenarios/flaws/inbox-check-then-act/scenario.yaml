# A message that was published twice reaches two consumers. Each looks in the inbox before the other
# has committed, so each applies it.
name: inbox-check-then-act
expect_violation: duplicate-effect
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-inbox-check-then-act}
redis: {}
services:
  consumer:
    run: ${PRACTICE:-flaw-inbox-check-then-act} consumer
    replicas: 2
workload:
  - together:
      - publish: &message
          to: redis
          topic: plans
          json:
            id: message-1
            aggregate: sam
            sequence: 1
            payload: {plan_id: 00000000-0000-0000-0000-000000000001, teacher: ada,
                      student: sam, title: Week 1}
      - publish: *message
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
