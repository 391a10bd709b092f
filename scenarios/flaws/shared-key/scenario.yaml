# Two teachers happen to choose the same key. The second gets the first one's receipt, and no plan.
name: shared-key
expect_violation: lost
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-shared-key}
services:
  api:
    run: ${PRACTICE:-flaw-shared-key} api
    http: true
workload:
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
