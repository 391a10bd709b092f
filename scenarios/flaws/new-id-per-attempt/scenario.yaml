# The relay dies after the call and before the mark, and calls again under a new id. The receiver
# drops repeats, but cannot tell that this is one.
name: new-id-per-attempt
expect_violation: duplicate-effect
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-new-id-per-attempt}
sinks:
  receiver: {dedupe: Idempotency-Key}
services:
  relay:
    run: ${PRACTICE:-flaw-new-id-per-attempt} relay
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
