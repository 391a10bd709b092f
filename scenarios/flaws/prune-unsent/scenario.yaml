# A job prunes the outbox by age alone. While the receiver is away, a message that was never sent
# grows old enough.
name: prune-unsent
expect_violation: lost
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-prune-unsent}
sinks:
  receiver: {dedupe: Idempotency-Key}
services:
  relay:
    run: ${PRACTICE:-flaw-prune-unsent} relay
    env: {RELAY_TRANSPORT: webhook, WEBHOOK_URL: "${receiver.url}/plans"}
  pruner:
    run: while sleep 120; do ${PRACTICE:-flaw-prune-unsent} admin prune; done
    env: {OUTBOX_RETENTION_SECONDS: 240}
workload:
  - sql: >
      SELECT outbox_append('sam', json_build_object(
        'plan_id', gen_random_uuid(), 'student', 'sam', 'title', 'Week 1'))
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
checks:
  received:
    delivery:
      expected: VALUES ('Week 1', 'sam')
      attempts: SELECT body->>'title', body->>'student' FROM crashwindow.calls
      effects: >
        SELECT body->>'title', body->>'student' FROM crashwindow.calls WHERE effect ORDER BY seq
      promise: effectively-once
      ordered: true
