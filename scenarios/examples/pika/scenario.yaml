# pika on a classic queue: a relay that publishes in transactions, and consumers with an inbox.
# It runs on Debian's python3-pika and python3-psycopg2.
postgres:
  schema: schema.sql
rabbitmq: {}
services:
  relay: {run: /usr/bin/python3 relay.py}
  consumer: {run: /usr/bin/python3 consumer.py, replicas: 2}
workload:
  - sql: INSERT INTO outbox VALUES ('p1', 10), ('p2', 20)
pending: SELECT id FROM outbox
checks:
  booked:
    delivery:
      expected: VALUES ('p1'), ('p2')
      attempts: SELECT body->>'id' FROM crashwindow.messages WHERE event = 'deliver'
      effects: SELECT payment FROM ledger ORDER BY seq
