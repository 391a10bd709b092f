# The change-capture relay dies between two rows of one transaction. It had confirmed no position
# past them, so the log gives it both again.
name: capture-relay
postgres:
  settings: {wal_level: logical}
  migrate: ./setup.sh && practice admin enable-capture
redis: {}
services:
  relay:
    run: practice relay
    env: {RELAY_SOURCE: capture, RELAY_BATCH: 2}
  consumer: {run: practice consumer}
workload:
  - sql: >
      SELECT outbox_append(student, json_build_object(
        'plan_id', gen_random_uuid(), 'student', student, 'title', title))
      FROM (VALUES ('sam', 'Week 1'), ('sam', 'Week 2'), ('kim', 'Scales'))
        AS plans (student, title)
  - sql: >
      SELECT outbox_append('kim', json_build_object(
        'plan_id', gen_random_uuid(), 'student', 'kim', 'title', 'Arpeggios'))
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
checks:
  notified:
    delivery:
      expected: SELECT payload->>'title', aggregate FROM outbox ORDER BY sequence
      effects: SELECT title, student FROM notifications ORDER BY id
      promise: effectively-once
      ordered: true
