# The API publishes and then commits. If it dies in between, the student hears of a plan that was
# never saved.
name: publish-then-commit
expect_violation: phantom
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-publish-then-commit}
redis: {}
services:
  api:
    run: ${PRACTICE:-flaw-publish-then-commit} api
    http: true
  relay:
    run: ${PRACTICE:-flaw-publish-then-commit} relay
  consumer:
    run: ${PRACTICE:-flaw-publish-then-commit} consumer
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
