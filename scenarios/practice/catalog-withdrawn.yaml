# A revision is withdrawn while a save is in flight. Either the save commits first, or it is refused
# as stale: no plan slips in after the withdrawal, and a later save is always refused.
name: catalog-withdrawn
postgres:
  schema: withdrawal.sql
  migrate: ./setup.sh
services:
  api: {run: practice api, http: true}
workload:
  - together:
      - request:
          name: save
          to: api
          path: /plans
          headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
          json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
          expect: [201, 422]
          receipt: [id, revision]
      - sql: >
          UPDATE catalog_revisions SET withdrawn_at = now() WHERE revision = 1;
          INSERT INTO plans_at_withdrawal SELECT id FROM plans
  - request:
      name: too-late
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-2}
      json: {student: sam, title: Week 2, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 422
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  none-after-withdrawal:
    none: >
      SELECT id FROM plans JOIN catalog_revisions USING (revision)
      WHERE withdrawn_at IS NOT NULL AND id NOT IN (SELECT id FROM plans_at_withdrawal)
  refusals-are-typed:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 422 AND response->>'type' <> '/problems/stale-catalog'
  receipts-are-real:
    none: >
      SELECT response FROM crashwindow.requests
      WHERE status = 201 AND response->>'id' NOT IN (SELECT id::text FROM plans)
  one-message-per-plan:
    none: >
      SELECT id FROM plans
      WHERE (SELECT count(*) FROM outbox WHERE payload->>'plan_id' = plans.id::text) <> 1
