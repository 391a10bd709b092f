# One transaction holds two messages, and the receiver puts the second off. The relay confirms the
# transaction's end all the same, and if it dies then, the log never gives that message again.
name: confirm-mid-batch
expect_violation: lost
postgres:
  settings: {wal_level: logical}
  migrate: >
    ../../practice/setup.sh ${PRACTICE:-flaw-confirm-mid-batch} &&
    ${PRACTICE:-flaw-confirm-mid-batch} admin enable-capture
sinks:
  receiver: {dedupe: Idempotency-Key, respond: [200, 503, 200]}
services:
  relay:
    run: ${PRACTICE:-flaw-confirm-mid-batch} relay
    env: {RELAY_SOURCE: capture, RELAY_TRANSPORT: webhook, WEBHOOK_URL: "${receiver.url}/plans"}
workload:
  - sql: >
      SELECT outbox_append(student, json_build_object(
        'plan_id', gen_random_uuid(), 'student', student, 'title', title))
      FROM (VALUES ('sam', 'Week 1'), ('sam', 'Week 2'))
        AS plans (student, title)
# No `pending`: to this relay a row that it has passed is not owed.
recover_within: 30m
checks:
  received:
    delivery:
      expected: SELECT payload->>'title', aggregate FROM outbox ORDER BY sequence
      attempts: SELECT body->>'title', body->>'student' FROM crashwindow.calls
      effects: >
        SELECT body->>'title', body->>'student' FROM crashwindow.calls WHERE effect ORDER BY seq
      promise: effectively-once
      ordered: true
