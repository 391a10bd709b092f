# A client uses one key for two different plans. The second is a conflict, and must not disturb what
# the first one stored: the first still gets its receipt afterwards.
name: different-content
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
  - request:
      name: other-content
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: {student: sam, title: Week 2, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 409
  - request: *save
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  first-plan-only:
    sql: SELECT string_agg(title, ' and ') FROM plans
    is: Week 1
  conflict-is-typed:
    sql: >
      SELECT response->>'type' FROM crashwindow.requests
      WHERE name = 'other-content' AND final
    is: /problems/key-conflict
  receipts-are-real:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 201 AND response->>'id' NOT IN (SELECT id::text FROM plans)
