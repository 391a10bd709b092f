# The relay gives a message five attempts, which take half a minute. The receiver is away for
# longer.
name: give-up
expect_violation: lost
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-give-up}
sinks:
  receiver: {dedupe: Idempotency-Key}
services:
  relay:
    run: ${PRACTICE:-flaw-give-up} relay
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
