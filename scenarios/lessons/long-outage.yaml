# The receiver has been away for ten weeks, and turns two more attempts away. The relay must neither
# give up, nor hammer it, nor oversleep.
name: long-outage
postgres:
  migrate: ../practice/setup.sh
sinks:
  receiver: {dedupe: Idempotency-Key, respond: [503, 503, 200]}
services:
  relay:
    run: practice relay
    env: {RELAY_TRANSPORT: webhook, WEBHOOK_URL: "${receiver.url}/plans"}
workload:
  - sql: >
      INSERT INTO outbox (aggregate, sequence, payload, attempts, created_at)
      VALUES ('sam', 1, '{"title": "Week 1"}', 100000, now() - interval '10 weeks')
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
checks:
  received:
    delivery:
      expected: VALUES ('Week 1')
      attempts: SELECT body->>'title' FROM crashwindow.calls
      effects: SELECT body->>'title' FROM crashwindow.calls WHERE effect
      promise: effectively-once
  waits-about-a-minute:
    none: >
      SELECT 'the longest wait was ' || date_trunc('second', max(gap))
      FROM (SELECT at - lag(at) OVER (ORDER BY seq) AS gap FROM crashwindow.calls) gaps
      HAVING max(gap) NOT BETWEEN interval '20 seconds' AND interval '2 minutes'
faults: [kill]
