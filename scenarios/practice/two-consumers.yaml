# A student's second message arrives before the first, and two consumers share them. The early one
# is held until the gap closes, whichever consumer closes it.
name: two-consumers
postgres:
  migrate: ./setup.sh
redis: {}
services:
  consumer: {run: practice consumer, replicas: 2}
workload:
  - together:
      - publish:
          to: redis
          topic: plans
          json:
            id: message-2
            aggregate: sam
            sequence: 2
            payload: {plan_id: 00000000-0000-0000-0000-000000000002, teacher: ada,
                      student: sam, title: Week 2}
      - publish:
          to: redis
          topic: plans
          json:
            id: message-1
            aggregate: sam
            sequence: 1
            payload: {plan_id: 00000000-0000-0000-0000-000000000001, teacher: ada,
                      student: sam, title: Week 1}
pending: SELECT message_id FROM inbox_held
checks:
  notified:
    delivery:
      expected: VALUES ('Week 1', 'sam'), ('Week 2', 'sam')
      effects: SELECT title, student FROM notifications ORDER BY id
      promise: effectively-once
      ordered: true
