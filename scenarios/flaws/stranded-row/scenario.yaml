# The relay commits a claim on the row and then publishes. If it dies in between, no relay ever
# takes the row again.
name: stranded-row
expect_violation: stuck
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-stranded-row}
sinks:
  receiver: {dedupe: Idempotency-Key}
services:
  relay:
    run: ${PRACTICE:-flaw-stranded-row} relay
    env: {RELAY_TRANSPORT: webhook, WEBHOOK_URL: "${receiver.url}/plans"}
workload:
  - sql: >
      SELECT outbox_append('sam', json_build_object(
        'plan_id', gen_random_uuid(), 'student', 'sam', 'title', 'Week 1'))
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
