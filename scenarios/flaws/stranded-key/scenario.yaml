# The key commits as "in progress" before the work. If the API dies then, every retry is told to
# wait for a request that no longer exists.
name: stranded-key
expect_violation: stuck
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-stranded-key}
services:
  api:
    run: ${PRACTICE:-flaw-stranded-key} api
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
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  one-plan: {sql: SELECT count(*) FROM plans, is: 1}
recover_within: 30m
