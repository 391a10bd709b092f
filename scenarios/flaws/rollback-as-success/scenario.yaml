# One statement fails and the API carries on. Its COMMIT raises no error but is answered with
# ROLLBACK, and the teacher gets a receipt for nothing.
name: rollback-as-success
expect_violation: invariant
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-rollback-as-success}
services:
  api:
    run: ${PRACTICE:-flaw-rollback-as-success} api
    http: true
workload:
  - request:
      name: save
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 201
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  receipts-are-real:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 201 AND response->>'id' NOT IN (SELECT id::text FROM plans)
