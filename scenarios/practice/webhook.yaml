# The receiver takes a call and the relay never hears so, or hears a 503. It calls again with the
# same Idempotency-Key, and holds that student's next message until then.
name: webhook
postgres:
  migrate: ./setup.sh
sinks:
  receiver: {dedupe: Idempotency-Key, delay: 1s}
services:
  relay:
    run: practice relay
    env: {RELAY_TRANSPORT: webhook, WEBHOOK_URL: "${receiver.url}/plans"}
workload:
  - sql: >
      SELECT outbox_append(student, json_build_object(
        'plan_id', gen_random_uuid(), 'student', student, 'title', title))
      FROM (VALUES ('sam', 'Week 1'), ('sam', 'Week 2'), ('kim', 'Scales'))
        AS plans (student, title)
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
checks:
  received:
    delivery:
      expected: SELECT payload->>'title', aggregate FROM outbox ORDER BY sequence
      attempts: SELECT body->>'title', body->>'student' FROM crashwindow.calls
      effects: >
        SELECT body->>'title', body->>'student' FROM crashwindow.calls WHERE effect ORDER BY seq
      promise: effectively-once
      ordered: true
