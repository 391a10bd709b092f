# The API commits and its answer never arrives, so the client asks again. Whether the first try was
# heard or not, every answer names the same plan and revision.
name: answer-lost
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
  - request: *save
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  one-plan: {sql: SELECT count(*) FROM plans, is: 1}
  receipts-are-real:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 201 AND response->>'id' NOT IN (SELECT id::text FROM plans)
  one-message-per-plan:
    none: >
      SELECT id FROM plans
      WHERE (SELECT count(*) FROM outbox WHERE payload->>'plan_id' = plans.id::text) <> 1
