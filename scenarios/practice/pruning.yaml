# Pruning runs while one message is long published and another, just as old, is still owed because
# the receiver is away. Only the first may go.
name: pruning
postgres:
  migrate: ./setup.sh
sinks:
  receiver: {dedupe: Idempotency-Key}
services:
  relay:
    run: practice relay
    env: {RELAY_TRANSPORT: webhook, WEBHOOK_URL: "${receiver.url}/plans"}
workload:
  - sql: >
      SELECT outbox_append('sam', json_build_object(
        'plan_id', gen_random_uuid(), 'student', 'sam', 'title', 'Week 1'))
  - down: receiver
  - sql: >
      SELECT outbox_append('sam', json_build_object(
        'plan_id', gen_random_uuid(), 'student', 'sam', 'title', 'Week 2'))
  - sql: >
      UPDATE outbox SET created_at = created_at - interval '8 days',
                        published_at = published_at - interval '8 days'
  - run: practice admin prune
  - check:
      old-and-published-is-gone:
        none: SELECT id FROM outbox WHERE published_at < now() - interval '7 days'
      unsent-is-kept:
        sql: SELECT count(*) FROM outbox WHERE payload->>'title' = 'Week 2'
        is: 1
  - up: receiver
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
checks:
  received:
    delivery:
      expected: VALUES ('Week 1', 'sam'), ('Week 2', 'sam')
      attempts: SELECT body->>'title', body->>'student' FROM crashwindow.calls
      effects: >
        SELECT body->>'title', body->>'student' FROM crashwindow.calls WHERE effect ORDER BY seq
      promise: effectively-once
      ordered: true
settle_within: 2s   # Each retry while we wait is more windows of the same kind.
