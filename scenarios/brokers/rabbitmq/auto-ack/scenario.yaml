# The consumer subscribes with auto-ack, so the broker forgets a message as it sends it. If the
# consumer dies before its commit, nobody has the message any more.
name: auto-ack
expect_violation: lost
postgres:
  migrate: ../../../practice/setup.sh ${PRACTICE:-flaw-auto-ack}
rabbitmq: {}
services:
  relay:
    run: ${PRACTICE:-flaw-auto-ack} relay
    env: {RELAY_TRANSPORT: rabbitmq}
  consumer:
    run: ${PRACTICE:-flaw-auto-ack} consumer
    env: {CONSUMER_TRANSPORT: rabbitmq, AMQP_QUEUE_TYPE: classic}
workload:
  - sql: >
      SELECT outbox_append('sam', json_build_object(
        'plan_id', gen_random_uuid(), 'student', 'sam', 'title', 'Week 1'))
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
checks:
  notified:
    delivery:
      expected: VALUES ('Week 1')
      attempts: >
        SELECT (body->>'payload')::jsonb->>'title' FROM crashwindow.messages
        WHERE event = 'deliver' AND topic = 'plans'
      effects: SELECT title FROM notifications ORDER BY id
      promise: effectively-once
