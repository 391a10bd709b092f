# Debezium's embedded engine reads the outbox from the write-ahead log. Nothing marks a row as sent.
build: mvn --batch-mode --quiet compile dependency:copy-dependencies
postgres:
  schema: schema.sql
  setup: psql -c "SELECT pg_create_logical_replication_slot('debezium', 'pgoutput')"
  settings: {wal_level: logical}
sinks:
  mailer: {}
services:
  api:
    run: java -XX:TieredStopAtLevel=1 -cp 'target/classes:target/dependency/*' Api
    http: true
  relay:
    run: java -XX:TieredStopAtLevel=1 -cp 'target/classes:target/dependency/*' Relay
    env: {MAILER_URL: "${mailer.url}/send"}
workload:
  - request: {name: order, to: api, path: /orders, json: {id: o1}, expect: 201}
pending: >-
  SELECT order_id FROM outbox
  EXCEPT SELECT body->>'order' FROM crashwindow.calls WHERE status = 200
checks:
  mail:
    delivery:
      expected: SELECT id FROM orders
      attempts: SELECT body->>'order' FROM crashwindow.calls
      effects: SELECT body->>'order' FROM crashwindow.calls WHERE effect ORDER BY seq
      promise: at-least-once
