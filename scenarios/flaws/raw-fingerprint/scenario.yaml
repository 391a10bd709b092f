# The retry is the same content, serialised anew. Its bytes differ, so it is refused as a conflict
# though the plan is saved.
name: raw-fingerprint
expect_violation: receipt
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-raw-fingerprint}
services:
  api:
    run: ${PRACTICE:-flaw-raw-fingerprint} api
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
      name: save
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      body: >
        { "exercises": [{"minutes": 1e1, "id": "scales"}], "revision": 1.0,
          "title": "\u0057eek 1", "student": "sam" }
      retry_on: [503]
      expect: 201
      receipt: [id, revision]
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  one-plan: {sql: SELECT count(*) FROM plans, is: 1}
