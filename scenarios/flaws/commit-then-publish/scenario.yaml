# The API commits the plan and then publishes. If it dies in between, the plan exists and nobody is
# told; a retry finds the stored receipt and publishes nothing.
name: commit-then-publish
expect_violation: lost
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-commit-then-publish}
redis: {}
services:
  api:
    run: ${PRACTICE:-flaw-commit-then-publish} api
    http: true
  relay:
    run: ${PRACTICE:-flaw-commit-then-publish} relay
  consumer:
    run: ${PRACTICE:-flaw-commit-then-publish} consumer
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
