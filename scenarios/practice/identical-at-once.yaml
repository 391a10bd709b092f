# Two identical requests reach two replicas at once, and neither finds a key to replay. The key's
# constraint lets one commit and makes the other wait for that receipt.
name: identical-at-once
postgres:
  migrate: ./setup.sh
services:
  api: {run: practice api, http: true, replicas: 2}
workload:
  - together:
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
  one-key: {sql: SELECT count(*) FROM idempotency_keys, is: 1}
  saved:
    delivery:
      expected: VALUES ('Week 1')
      attempts: SELECT 'Week 1' FROM crashwindow.requests
      effects: SELECT title FROM plans
      promise: effectively-once
  receipts-are-real:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 201 AND response->>'id' NOT IN (SELECT id::text FROM plans)
