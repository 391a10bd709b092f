# Two identical requests overlap. Each looks for the key before the other has committed it, so each
# makes a plan.
name: key-check-then-act
expect_violation: duplicate-effect
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-key-check-then-act}
services:
  api:
    run: ${PRACTICE:-flaw-key-check-then-act} api
    http: true
    replicas: 2
workload:
  - together:
      - request: &save
          name: save
          to: api
          path: /plans
          headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
          json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
          expect: 201
      - request: *save
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  saved:
    delivery:
      expected: VALUES ('Week 1')
      attempts: SELECT 'Week 1' FROM crashwindow.requests
      effects: SELECT title FROM plans
      promise: effectively-once
