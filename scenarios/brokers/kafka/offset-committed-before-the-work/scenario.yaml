# The consumer commits the offset and then its transaction. If it dies in between, the group has
# moved past a message that the database never knew. The code is flaws/ack-before-commit's.
name: offset-committed-before-the-work
expect_violation: lost
faults: [kill]
postgres:
  migrate: ../../../practice/setup.sh
kafka: {}
services:
  consumer:
    run: ${PRACTICE:-flaw-ack-before-commit} consumer
    env: {CONSUMER_TRANSPORT: kafka}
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
