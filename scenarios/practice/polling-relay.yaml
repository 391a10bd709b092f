# The polling relay dies in the middle of a batch, with some messages published and none marked. Its
# locks go with it, the whole batch is sent again, and each student is still notified once and in
# order.
name: polling-relay
postgres:
  migrate: ./setup.sh
redis: {}
services:
  relay: {run: practice relay}
  consumer: {run: practice consumer}
workload:
  - sql: >
      SELECT outbox_append(student, json_build_object(
        'plan_id', gen_random_uuid(), 'student', student, 'title', title))
      FROM (VALUES ('sam', 'Week 1'), ('sam', 'Week 2'), ('kim', 'Scales'))
        AS plans (student, title)
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
checks:
  notified:
    delivery:
      expected: SELECT payload->>'title', aggregate FROM outbox ORDER BY sequence
      effects: SELECT title, student FROM notifications ORDER BY id
      promise: effectively-once
      ordered: true
