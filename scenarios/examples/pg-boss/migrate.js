import { PgBoss } from 'pg-boss'

const boss = new PgBoss(process.env.DATABASE_URL)
await boss.start()
// By default a job is tried three times with no pause, which no outage of the mailer survives.
await boss.createQueue('mail', { retryLimit: 12, retryBackoff: true })
await boss.stop()
