# Two messages about one student arrive the wrong way round. The consumer applies them as they come,
# so the older has the last word.
name: old-overwrites-new
expect_violation: out-of-order
postgres:
  migrate: ../../practice/setup.sh ${PRACTICE:-flaw-old-overwrites-new}
redis: {}
services:
  consumer:
    run: ${PRACTICE:-flaw-old-overwrites-new} consumer
workload:
  - together:
      - publish:
          to: redis
          topic: plans
          json:
            id: message-1
            aggregate: sam
            sequence: 1
            payload: {plan_id: 00000000-0000-0000-0000-000000000001, teacher: ada,
                      student: sam, title: Week 1}
      - publish:
          to: redis
          topic: plans
          json:
            id: message-2
            aggregate: sam
            sequence: 2
            payload: {plan_id: 00000000-0000-0000-0000-000000000002, teacher: ada,
                      student: sam, title: Week 2}
pending: SELECT message_id FROM inbox_held
checks:
  notified:
    delivery:
      expected: VALUES ('Week 1', 'sam'), ('Week 2', 'sam')
      effects: SELECT title, student FROM notifications ORDER BY id
      promise: effectively-once
      ordered: true
faults: [reorder, kill]
