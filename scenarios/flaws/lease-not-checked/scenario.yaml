# A consumer takes a lease on a message and freezes. Another takes over and applies it; then the
# first wakes up and finishes too.
name: lease-not-checked
expect_violation: duplicate-effect
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-lease-not-checked}
redis: {}
services:
  consumer:
    run: ${PRACTICE:-flaw-lease-not-checked} consumer
    replicas: 2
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
