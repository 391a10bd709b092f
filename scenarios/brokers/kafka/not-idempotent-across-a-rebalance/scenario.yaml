# Each consumer remembers what it has applied, and nobody dies. But one is cut off for longer than
# its session, and its partition goes to the other, which remembers nothing.
name: not-idempotent-across-a-rebalance
expect_violation: duplicate-effect
faults: [freeze]
postgres:
  migrate: ../../../practice/setup.sh
kafka: {}
services:
  consumer:
    run: ${PRACTICE:-flaw-not-idempotent-across-a-rebalance} consumer
    env: {CONSUMER_TRANSPORT: kafka}
    replicas: 2
workload:
  - publish:
      to: kafka
      topic: plans
      key: sam
      json:
        id: message-1
        aggregate: sam
        sequence: 1
        payload: {plan_id: 00000000-0000-0000-0000-000000000001, student: sam, title: Week 1}
pending: SELECT message_id FROM inbox_held
checks:
  notified:
    delivery:
      expected: VALUES ('Week 1')
      attempts: >
        SELECT body->'payload'->>'title' FROM crashwindow.messages WHERE event = 'deliver'
      effects: SELECT title FROM notifications ORDER BY id
      promise: effectively-once
