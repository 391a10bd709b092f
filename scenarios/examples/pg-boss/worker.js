import { PgBoss } from 'pg-boss'

const boss = new PgBoss({ connectionString: process.env.DATABASE_URL, instanceName: 'worker' })
boss.on('error', console.error)
await boss.start()

await boss.work('mail', async ([job]) => {
  const answer = await fetch(process.env.MAILER_URL, {
    method: 'POST',
    headers: { 'Idempotency-Key': job.id },
    body: JSON.stringify(job.data)
  })
  if (!answer.ok) throw new Error(`the mailer answered ${answer.status}`)
})

process.once('SIGTERM', () => boss.stop())
