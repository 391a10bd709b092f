# An outbox on SQLAlchemy's asyncio ORM and asyncpg, served by aiohttp.
build: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt
postgres:
  schema: schema.sql
sinks:
  mailer: {}
services:
  api: {run: .venv/bin/python api.py, http: true}
  relay:
    run: .venv/bin/python relay.py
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
