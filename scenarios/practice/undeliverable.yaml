# The broker is away, and the relay fails again and again. The teacher gets a receipt all the same,
# the message waits and grows old without being parked, and it is delivered when the broker is back.
name: undeliverable
postgres:
  migrate: ./setup.sh
redis: {}
services:
  api: {run: practice api, http: true}
  relay: {run: practice relay}
  consumer: {run: practice consumer}
workload:
  - down: redis
  - request:
      name: save
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 201
      receipt: [id, revision]
  - advance: 10s
  - check:
      plan-and-receipt-kept:
        sql: SELECT count(*) FROM plans JOIN idempotency_keys ON receipt::json->>'id' = id::text
        is: 1
      pending-and-old:
        sql: >
          SELECT count(*) FROM outbox
          WHERE published_at IS NULL AND created_at < now() - interval '10 seconds'
        is: 1
  - up: redis
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
parked: SELECT message_id FROM outbox WHERE parked_at IS NOT NULL
checks:
  one-plan: {sql: SELECT count(*) FROM plans, is: 1}
  notified:
    delivery:
      expected: SELECT id::text FROM plans
      attempts: >
        SELECT (body->>'payload')::jsonb->>'plan_id' FROM crashwindow.messages
        WHERE event = 'deliver' AND topic = 'plans'
      effects: SELECT plan_id::text FROM notifications ORDER BY id
      promise: effectively-once
settle_within: 2s   # Each retry while we wait is more windows of the same kind.
