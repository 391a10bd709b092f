# The relay marks the row and then publishes. If it dies in between, the row says sent and the
# message never was.
name: mark-before-publish
expect_violation: lost
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-mark-before-publish}
redis: {}
services:
  api:
    run: ${PRACTICE:-flaw-mark-before-publish} api
    http: true
  relay:
    run: ${PRACTICE:-flaw-mark-before-publish} relay
  consumer:
    run: ${PRACTICE:-flaw-mark-before-publish} consumer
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
