# The receiver will never take one of Sam's messages. It is parked, Sam's next one waits behind it,
# and Kim's goes through.
name: poison-message
postgres:
  migrate: ./setup.sh
sinks:
  receiver:
    dedupe: Idempotency-Key
    respond: [{when: Poison, status: 422}, 200]
services:
  relay:
    run: practice relay
    env: {RELAY_TRANSPORT: webhook, WEBHOOK_URL: "${receiver.url}/plans"}
workload:
  - sql: >
      SELECT outbox_append(student, json_build_object(
        'plan_id', gen_random_uuid(), 'student', student, 'title', title))
      FROM (VALUES ('sam', 'Poison'), ('sam', 'Week 2'), ('kim', 'Scales'))
        AS plans (student, title)
pending: >
  SELECT message_id FROM outbox WHERE published_at IS NULL
  AND aggregate NOT IN (SELECT aggregate FROM outbox WHERE parked_at IS NOT NULL)
parked: SELECT message_id FROM outbox WHERE parked_at IS NOT NULL
checks:
  poison-is-parked:
    sql: SELECT payload->>'title' FROM outbox WHERE parked_at IS NOT NULL
    is: Poison
  received:
    delivery:
      expected: VALUES ('Scales', 'kim')
      attempts: SELECT body->>'title', body->>'student' FROM crashwindow.calls
      effects: >
        SELECT body->>'title', body->>'student' FROM crashwindow.calls WHERE effect ORDER BY seq
      promise: effectively-once
      ordered: true
