# The same outbox with two lines of its relay swapped. This run fails: a mail is lost.
name: python-outbox-broken
build: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt
postgres:
  schema: schema.sql
sinks:
  mailer: {dedupe: Idempotency-Key}
services:
  api: {run: .venv/bin/python -B api.py, http: true}
  relay:
    run: .venv/bin/python -B broken_relay.py
    env: {MAILER: "${mailer.host}:${mailer.port}"}
workload:
  - request: {name: order, to: api, path: /orders, json: {id: o1, email: sam@example.com}, expect: 201}
pending: SELECT order_id FROM outbox WHERE sent_at IS NULL
checks:
  one-order: {sql: SELECT count(*) FROM orders, is: 1}
  mail:
    delivery:
      expected: SELECT id FROM orders
      attempts: SELECT body->>'order' FROM crashwindow.calls
      effects: SELECT body->>'order' FROM crashwindow.calls WHERE effect ORDER BY seq
# Every trial starts Python twice, so this keeps the run short. Without it, all faults are tried.
faults: [kill, cut, error]
