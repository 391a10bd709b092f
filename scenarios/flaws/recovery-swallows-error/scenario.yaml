# The relay dies holding a claim, which its successor is meant to clear. That one statement fails
# too, the error is ignored, and the claim stays. It takes two faults.
name: recovery-swallows-error
expect_violation: stuck
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-recovery-swallows-error}
sinks:
  receiver: {dedupe: Idempotency-Key}
services:
  relay:
    run: ${PRACTICE:-flaw-recovery-swallows-error} relay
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
depth: 2
