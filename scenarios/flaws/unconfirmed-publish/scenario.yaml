# The relay writes to the broker's socket and marks the row without reading the answer. If the
# connection breaks or the broker refuses, nobody notices.
name: unconfirmed-publish
expect_violation: lost
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-unconfirmed-publish}
redis: {}
services:
  relay:
    run: ${PRACTICE:-flaw-unconfirmed-publish} relay
  consumer:
    run: ${PRACTICE:-flaw-unconfirmed-publish} consumer
workload:
  - sql: >
      SELECT outbox_append('sam', json_build_object(
        'plan_id', gen_random_uuid(), 'student', 'sam', 'title', 'Week 1'))
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
checks:
  notified:
    delivery:
      expected: VALUES ('Week 1')
      attempts: >
        SELECT (body->>'payload')::jsonb->>'title' FROM crashwindow.messages
        WHERE event = 'deliver' AND topic = 'plans'
      effects: SELECT title FROM notifications ORDER BY id
      promise: effectively-once
