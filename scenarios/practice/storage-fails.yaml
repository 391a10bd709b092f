# The disk fills up after the key and the plan are written and before the outbox row is. The client
# gets no receipt and nothing is kept, not even the key, so the same request completes once there is
# room.
name: storage-fails
postgres:
  migrate: ./setup.sh && psql "$DATABASE_URL" -X -q -v ON_ERROR_STOP=1 -f full-disk.sql
services:
  api: {run: practice api, http: true}
workload:
  - sql: INSERT INTO full_disk VALUES (now())
  - request: &save
      name: save
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 503
  - check:
      nothing-kept:
        none: SELECT key FROM idempotency_keys UNION ALL SELECT title FROM plans
  - sql: DELETE FROM full_disk
  - request: {<<: *save, expect: 201, receipt: [id, revision]}
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  one-plan: {sql: SELECT count(*) FROM plans, is: 1}
  receipts-are-real:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 201 AND response->>'id' NOT IN (SELECT id::text FROM plans)
  one-message-per-plan:
    none: >
      SELECT id FROM plans
      WHERE (SELECT count(*) FROM outbox WHERE payload->>'plan_id' = plans.id::text) <> 1
