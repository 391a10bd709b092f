# One key comes back with one part of the plan changed at a time. Each is another plan.
name: any-difference
postgres:
  migrate: ../practice/setup.sh
services:
  api: {run: practice api, http: true}
workload:
  - request: &save
      name: save
      to: api
      path: /plans
      headers: {Authorization: Bearer ada-token, Idempotency-Key: week-1}
      json: &plan {student: sam, title: Week 1, revision: 1, exercises: [{id: scales, minutes: 10}]}
      expect: 201
      retry: always
  - request: &other {<<: *save, name: other-title, json: {<<: *plan, title: Week 2}, expect: 409}
  - request: {<<: *other, name: other-student, json: {<<: *plan, student: kim}}
  - request: {<<: *other, name: other-revision, json: {<<: *plan, revision: 2}}
  - request:
      {<<: *other, name: other-minutes, json: {<<: *plan, exercises: [{id: scales, minutes: 20}]}}
  - request:
      {<<: *other, name: other-exercise, json: {<<: *plan, exercises: [{id: arpeggios, minutes: 10}]}}
pending: SELECT WHERE false   # The API owes nothing once it has answered.
checks:
  one-plan: {sql: SELECT count(*) FROM plans, is: 1}
faults: [kill]
