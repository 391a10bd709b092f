# A retry comes after the key's 24 hours. Nothing tells it from a new request any more, so it makes
# a second plan: idempotency is not for ever.
name: key-expired
postgres:
  migrate: ./setup.sh
services:
  api: {run: practice api, http: true}
workload:
  - request: &save
      name: save
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 201
      receipt: [id, revision]
  - advance: 25h
  - request: {<<: *save, name: too-late}
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  two-plans: {sql: SELECT count(*) FROM plans, is: 2}
  receipts-are-real:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 201 AND response->>'id' NOT IN (SELECT id::text FROM plans)
  one-message-per-plan:
    none: >
      SELECT id FROM plans
      WHERE (SELECT count(*) FROM outbox WHERE payload->>'plan_id' = plans.id::text) <> 1
