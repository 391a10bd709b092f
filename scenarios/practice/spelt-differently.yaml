# The retry is serialised anew: other order, spacing, escapes and number forms. It is the same
# content, so it gets the stored receipt and not a conflict.
name: spelt-differently
postgres:
  migrate: ./setup.sh
services:
  api: {run: practice api, http: true}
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
  receipts-are-real:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 201 AND response->>'id' NOT IN (SELECT id::text FROM plans)
