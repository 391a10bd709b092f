# The relay dies after publishing, or the consumer before acknowledging, and the message comes
# again. With no inbox the student is notified twice.
name: no-inbox
expect_violation: duplicate-effect
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-no-inbox}
redis: {}
services:
  api:
    run: ${PRACTICE:-flaw-no-inbox} api
    http: true
  relay:
    run: ${PRACTICE:-flaw-no-inbox} relay
  consumer:
    run: ${PRACTICE:-flaw-no-inbox} consumer
workload:
  - request:
      name: save
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 201
      receipt: [id, revision]
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
checks:
  notified:
    delivery:
      expected: SELECT id::text FROM plans
      attempts: >
        SELECT (body->>'payload')::jsonb->>'plan_id' FROM crashwindow.messages
        WHERE event = 'deliver' AND topic = 'plans'
      effects: SELECT plan_id::text FROM notifications ORDER BY id
      promise: effectively-once
