# Two teachers happen to choose the same key, for the same content, at the same time. Each gets a
# plan, and neither sees the other's receipt.
name: another-teacher
postgres:
  migrate: ./setup.sh
services:
  api: {run: practice api, http: true}
workload:
  - together:
      - request:
          name: ada
          to: api
          path: /plans
          headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
          json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
          expect: 201
          receipt: [id, revision]
      - request:
          name: ben
          to: api
          path: /plans
          headers: {Authorization: Bearer ben-token, Idempotency-Key: week-1}
          json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
          expect: 201
          receipt: [id, revision]
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  a-plan-each:
    delivery:
      expected: VALUES ('ada'), ('ben')
      effects: SELECT teacher FROM plans
      promise: effectively-once
  no-receipt-crosses:
    none: >
      SELECT name, response FROM crashwindow.requests
      WHERE status = 201
        AND (response->>'id', name) NOT IN (SELECT id::text, teacher FROM plans)
