# A hand-written outbox on postgres.js, woken by NOTIFY. A row lock takes the place of a lease.
build: npm ci
postgres:
  schema: schema.sql
sinks:
  mailer: {}
services:
  api: {run: node --no-memory-reducer api.js, http: true}
  relay:
    run: node --no-memory-reducer relay.js
    env: {MAILER_URL: "${mailer.url}/send"}
workload:
  - request: {name: order, to: api, path: /orders, json: {id: o1}, expect: 201}
pending: SELECT order_id FROM outbox
checks:
  mail:
    delivery:
      expected: SELECT id FROM orders
      attempts: SELECT body->>'order' FROM crashwindow.calls
      effects: SELECT body->>'order' FROM crashwindow.calls WHERE effect ORDER BY seq
      promise: at-least-once
