# The receiver turns Sam's first message away. While it backs off, the relay sends Sam's second.
name: overtaking
expect_violation: out-of-order
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-overtaking}
sinks:
  receiver: {dedupe: Idempotency-Key}
services:
  relay:
    run: ${PRACTICE:-flaw-overtaking} relay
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
