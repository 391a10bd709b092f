# Two saves overlap, and the one with the lower outbox id commits last. The relay has read past that
# id by then, and never looks back.
name: sequence-gap
expect_violation: lost
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-sequence-gap}
sinks:
  receiver: {dedupe: Idempotency-Key}
services:
  api:
    run: ${PRACTICE:-flaw-sequence-gap} api
    http: true
  relay:
    run: ${PRACTICE:-flaw-sequence-gap} relay
    env: {RELAY_TRANSPORT: webhook, WEBHOOK_URL: "${receiver.url}/plans"}
workload:
  - together:
      - request:
          name: for-sam
          to: api
          path: /plans
          headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
          json: {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
          expect: 201
          receipt: [id, revision]
      - request:
          name: for-kim
          to: api
          path: /plans
          headers: {Authorization: Bearer ada-token, Idempotency-Key: scales}
          json: {student: kim, title: Scales, revision: 1, exercises: [{id: scales, minutes: 10}]}
          expect: 201
          receipt: [id, revision]
# No `pending`: to this relay a row that it has passed is not owed.
recover_within: 30m
checks:
  received:
    delivery:
      expected: SELECT payload->>'title', aggregate FROM outbox ORDER BY sequence
      attempts: SELECT body->>'title', body->>'student' FROM crashwindow.calls
      effects: >
        SELECT body->>'title', body->>'student' FROM crashwindow.calls WHERE effect ORDER BY seq
      promise: effectively-once
      ordered: true
