# pg-boss 12. A job whose worker died stays active until it expires, 15 minutes later.
build: npm ci
postgres:
  schema: schema.sql
  migrate: node migrate.js
sinks:
  mailer: {}
services:
  api: {run: node --no-memory-reducer api.js, http: true}
  worker:
    run: node --no-memory-reducer worker.js
    env: {MAILER_URL: "${mailer.url}/send"}
workload:
  - request: {name: order, to: api, path: /orders, json: {id: o1}, expect: 201}
pending: SELECT id FROM pgboss.job WHERE name = 'mail' AND state < 'completed'
parked: SELECT id FROM pgboss.job WHERE name = 'mail' AND state = 'failed'
checks:
  mail:
    delivery:
      expected: SELECT id FROM orders
      attempts: SELECT body->>'order' FROM crashwindow.calls
      effects: SELECT body->>'order' FROM crashwindow.calls WHERE effect ORDER BY seq
      promise: at-least-once
