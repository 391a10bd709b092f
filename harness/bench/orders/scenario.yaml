# The benchmark puts its virtual environment first on the PATH.
name: orders
postgres:
  schema: schema.sql
sinks:
  mailer: {dedupe: Idempotency-Key}
services:
  api: {run: python -B orders.py api, http: true}
  relay:
    run: python -B orders.py relay
    env: {MAILER: "${mailer.host}:${mailer.port}"}
workload:
  - request: {name: order, to: api, path: /orders, json: {id: o1}, expect: 201}
pending: SELECT id FROM outbox WHERE NOT sent
checks:
  mail:
    delivery:
      expected: SELECT id FROM orders
      effects: SELECT body->>'id' FROM crashwindow.calls WHERE effect
