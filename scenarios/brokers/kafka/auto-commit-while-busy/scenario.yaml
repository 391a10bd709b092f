# The client commits, every five seconds, whatever it has handed over. This handler takes eight. If
# it dies before it is done, the group has moved past its message already.
name: auto-commit-while-busy
expect_violation: lost
faults: [kill]
postgres:
  migrate: ../../../practice/setup.sh
  setup: psql --quiet --set ON_ERROR_STOP=1 --file slow.sql
kafka: {}
services:
  consumer:
    run: ${PRACTICE:-flaw-auto-commit-while-busy} consumer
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
