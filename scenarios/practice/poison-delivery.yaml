# The handler can never apply one of Sam's messages. The consumer parks and acknowledges it in that
# order, and goes on to Kim's.
name: poison-delivery
postgres:
  migrate: ./setup.sh
redis: {}
services:
  consumer: {run: practice consumer}
workload:
  - publish:
      to: redis
      topic: plans
      json:
        id: message-1
        aggregate: sam
        sequence: 1
        payload: {plan_id: not-a-uuid, teacher: ada,
                  student: sam, title: Poison}
  - publish:
      to: redis
      topic: plans
      json:
        id: message-2
        aggregate: kim
        sequence: 1
        payload: {plan_id: 00000000-0000-0000-0000-000000000002, teacher: ada,
                  student: kim, title: Scales}
pending: SELECT message_id FROM inbox_held WHERE parked_at IS NULL
parked: SELECT message_id FROM inbox_held WHERE parked_at IS NOT NULL
checks:
  poison-is-parked:
    sql: SELECT message_id FROM inbox_held WHERE parked_at IS NOT NULL
    is: message-1
  notified:
    delivery:
      expected: VALUES ('Scales')
      attempts: >
        SELECT (body->>'payload')::jsonb->>'title' FROM crashwindow.messages
        WHERE event = 'deliver' AND topic = 'plans'
      effects: SELECT title FROM notifications ORDER BY id
      promise: effectively-once
