# A save is refused because its revision was withdrawn, and the client tries again with the same key
# and a fresh revision. Had the refusal been remembered, that would be a conflict.
name: fresh-revision
postgres:
  migrate: ./setup.sh
services:
  api: {run: practice api, http: true}
workload:
  - sql: UPDATE catalog_revisions SET withdrawn_at = now() WHERE revision = 1
  - request:
      name: stale
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 422
  - request:
      name: fresh
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: {student: sam, title: Week 1, revision: 2, exercises: [{id: scales, minutes: 10}]}
      expect: 201
      receipt: [id, revision]
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  one-plan: {sql: SELECT count(*) FROM plans, is: 1}
  pins-the-fresh-revision:
    none: SELECT id FROM plans WHERE revision <> 2
  receipts-are-real:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 201 AND response->>'id' NOT IN (SELECT id::text FROM plans)
