# River on pgx. The job of a killed worker is rescued an hour later, by whichever client leads.
build: go build -o bin/orders .
postgres:
  schema: schema.sql
  migrate: bin/orders migrate
sinks:
  mailer: {}
services:
  api: {run: bin/orders api, http: true}
  worker:
    run: bin/orders worker
    env: {MAILER_URL: "${mailer.url}/send"}
workload:
  - request: {name: order, to: api, path: /orders, json: {id: o1}, expect: 201}
pending: SELECT id FROM river_job WHERE finalized_at IS NULL
parked: SELECT id FROM river_job WHERE state = 'discarded'
checks:
  mail:
    delivery:
      expected: SELECT id FROM orders
      attempts: SELECT body->>'order' FROM crashwindow.calls
      effects: SELECT body->>'order' FROM crashwindow.calls WHERE effect ORDER BY seq
      promise: at-least-once
