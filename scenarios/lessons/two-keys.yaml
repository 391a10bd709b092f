# A teacher means to save the same plan twice, and says so with two keys.
name: two-keys
postgres:
  migrate: ../practice/setup.sh
services:
  api: {run: practice api, http: true}
workload:
  - request: &save
      name: first
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 201
      receipt: [id, revision]
  - request:
      <<: *save
      name: second
      headers: {Authorization: Bearer ada-token, Idempotency-Key: once-more}
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  a-plan-for-each-key: {sql: SELECT count(*) FROM plans, is: 2}
faults: [kill]
