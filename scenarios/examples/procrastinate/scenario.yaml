# Procrastinate on psycopg 3. Only a periodic task brings a dead worker's job back.
build: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt
postgres:
  schema: schema.sql
  migrate: .venv/bin/python -m procrastinate --app tasks.app schema --apply
sinks:
  mailer: {}
services:
  api: {run: .venv/bin/python api.py, http: true}
  worker:
    run: .venv/bin/python -m procrastinate --app tasks.app worker
    env: {MAILER_URL: "${mailer.url}/send"}
workload:
  - request: {name: order, to: api, path: /orders, json: {id: o1}, expect: 201}
pending: SELECT id FROM procrastinate_jobs WHERE task_name = 'mail' AND status IN ('todo', 'doing')
parked: SELECT id FROM procrastinate_jobs WHERE task_name = 'mail' AND status = 'failed'
checks:
  mail:
    delivery:
      expected: SELECT id FROM orders
      attempts: SELECT body->>'order' FROM crashwindow.calls
      effects: SELECT body->>'order' FROM crashwindow.calls WHERE effect ORDER BY seq
      promise: at-least-once
# With `cut` it fails: a worker that cannot record a job's end leaves it in `doing` for good.
faults: [kill, term]
