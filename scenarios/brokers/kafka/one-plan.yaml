# The reference on Kafka: a teacher saves one plan, and the student is notified once, whichever
# process dies when, and whatever the broker does.
name: kafka-one-plan
postgres:
  migrate: ../../practice/setup.sh
kafka:
  topics: {plans: 1}
services:
  api: {run: practice api, http: true}
  relay: {run: practice relay, env: {RELAY_TRANSPORT: kafka}}
  consumer: {run: practice consumer, env: {CONSUMER_TRANSPORT: kafka}}
workload:
  - request:
      name: save
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 201
      receipt: [id, revision]
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
checks:
  one-plan: {sql: SELECT count(*) FROM plans, is: 1}
  receipts-are-real:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 201 AND response->>'id' NOT IN (SELECT id::text FROM plans)
  notified:
    delivery:
      expected: SELECT id::text FROM plans
      attempts: >
        SELECT (body->>'payload')::jsonb->>'plan_id' FROM crashwindow.messages
        WHERE event = 'deliver' AND topic = 'plans'
      effects: SELECT plan_id::text FROM notifications ORDER BY id
      promise: effectively-once
