# amqplib on a quorum queue, with confirms, and retries through a queue with a time to live.
# The mailer's first answer is a refusal, so every trial takes that way.
build: npm ci
rabbitmq: {}
sinks:
  mailer: {dedupe: Idempotency-Key, respond: [503, 200]}
services:
  sender:
    run: node sender.js
    env: {MAILER_URL: "${mailer.url}/send"}
workload:
  - publish: {to: rabbitmq, exchange: orders, topic: order.placed, json: {order: o1}}
pending: SELECT WHERE false # All work is in the queues.
checks:
  mail:
    delivery:
      expected: VALUES ('o1')
      attempts: SELECT body->>'order' FROM crashwindow.calls
      effects: SELECT body->>'order' FROM crashwindow.calls WHERE effect ORDER BY seq
