# Two messages for one student, and two consumers. A freeze lasts longer than the system is given to
# recover, so no lease is both long enough to outlast the one and short enough for the other.
name: two-messages
postgres:
  migrate: ../practice/setup.sh
redis: {}
services:
  consumer: {run: practice consumer, replicas: 2}
workload:
  - publish:
      to: redis
      topic: plans
      json:
        id: message-1
        aggregate: sam
        sequence: 1
        payload: {plan_id: 00000000-0000-0000-0000-000000000001, student: sam, title: Week 1}
  - publish:
      to: redis
      topic: plans
      json:
        id: message-2
        aggregate: sam
        sequence: 2
        payload: {plan_id: 00000000-0000-0000-0000-000000000002, student: sam, title: Week 2}
pending: SELECT message_id FROM inbox_held
checks:
  notified:
    delivery:
      expected: VALUES ('Week 1'), ('Week 2')
      attempts: >
        SELECT (body->>'payload')::jsonb->>'title' FROM crashwindow.messages
        WHERE event = 'deliver' AND topic = 'plans'
      effects: SELECT title FROM notifications ORDER BY id
      promise: effectively-once
faults: [kill, freeze]
recover_within: 10m
max_delay: 20m
