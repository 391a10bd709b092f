# The API dies after its commit and before its answer, so the client asks again. With no key the
# retry makes a second plan.
name: no-idempotency-key
expect_violation: duplicate-effect
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-no-idempotency-key}
services:
  api:
    run: ${PRACTICE:-flaw-no-idempotency-key} api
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
  saved:
    delivery:
      expected: VALUES ('Week 1')
      attempts: SELECT 'Week 1' FROM crashwindow.requests
      effects: SELECT title FROM plans
      promise: effectively-once
