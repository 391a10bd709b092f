# A teacher saves one plan. Any process may die at any step: after the API's commit and before its
# answer, after the relay's publish and before its mark, after the consumer's commit and before its
# acknowledgement. The message may then travel twice, but the student is notified once.
name: one-plan
postgres:
  migrate: ./setup.sh
redis: {}
services:
  api: {run: practice api, http: true}
  relay: {run: practice relay}
  consumer: {run: practice consumer}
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
