# pika on a classic queue: a relay that publishes in transactions, and consumers with an inbox.
build: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt
postgres:
  schema: schema.sql
rabbitmq: {}
services:
  relay: {run: .venv/bin/python relay.py}
  consumer: {run: .venv/bin/python consumer.py, replicas: 2}
workload:
  - sql: INSERT INTO outbox VALUES ('p1', 10), ('p2', 20)
pending: SELECT id FROM outbox
checks:
  booked:
    delivery:
      expected: VALUES ('p1'), ('p2')
      attempts: SELECT body->>'id' FROM crashwindow.messages WHERE event = 'deliver'
      effects: SELECT payment FROM ledger ORDER BY seq
