# A save commits, its revision is withdrawn, and only then does the retry arrive. The plan exists,
# so the retry gets the stored receipt and not a stale-catalog refusal.
name: withdrawn-since
postgres:
  migrate: ./setup.sh
services:
  api: {run: practice api, http: true}
workload:
  - request: &save
      name: save
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 201
      receipt: [id, revision]
  - sql: UPDATE catalog_revisions SET withdrawn_at = now() WHERE revision = 1
  - request: *save
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  one-plan: {sql: SELECT count(*) FROM plans, is: 1}
  receipts-are-real:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 201 AND response->>'id' NOT IN (SELECT id::text FROM plans)
