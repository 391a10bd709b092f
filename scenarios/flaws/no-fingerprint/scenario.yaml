# A client uses one key for two different plans. The second gets the first one's receipt, and
# believes that it was saved.
name: no-fingerprint
expect_violation: receipt
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-no-fingerprint}
services:
  api:
    run: ${PRACTICE:-flaw-no-fingerprint} api
    http: true
workload:
  - request:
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
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  one-plan: {sql: SELECT count(*) FROM plans, is: 1}
