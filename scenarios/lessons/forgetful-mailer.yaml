# The receiver cannot tell a repeat from a new call, so even the reference mails twice.
name: forgetful-mailer
expect_violation: duplicate-effect
postgres:
  migrate: ../practice/setup.sh
sinks:
  mailer: {}
services:
  relay:
    run: ${PRACTICE:-practice} relay
    env: {RELAY_TRANSPORT: webhook, WEBHOOK_URL: "${mailer.url}/send"}
workload:
  - sql: SELECT outbox_append('sam', '{"title":"Week 1"}')
pending: SELECT message_id FROM outbox WHERE published_at IS NULL
checks:
  mailed:
    delivery:
      expected: VALUES ('Week 1')
      attempts: SELECT body->>'title' FROM crashwindow.calls
      effects: SELECT body->>'title' FROM crashwindow.calls WHERE effect
      promise: effectively-once
