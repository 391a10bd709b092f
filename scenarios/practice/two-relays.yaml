# Two relays race for one student's messages, a message at a time, and the receiver turns the first
# call away. The other relay must not send the next message while that one is locked or backing off.
name: two-relays
postgres:
  migrate: ./setup.sh
sinks:
  receiver: {dedupe: Idempotency-Key, respond: [503, 200]}
services:
  relay:
    run: ${PRACTICE:-practice} relay
    replicas: 2
    env: {RELAY_TRANSPORT: webhook, WEBHOOK_URL: "${receiver.url}/plans", RELAY_BATCH: 1}
workload:
  - sql: >
      SELECT outbox_append(student, json_build_object(
        'plan_id', gen_random_uuid(), 'student', student, 'title', title))
      FROM (VALUES ('sam', 'Week 1'), ('sam', 'Week 2'), ('sam', 'Week 3'))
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
