// Sends each outbox row inside the transaction that deletes it, so a crash puts the row back.
import postgres from 'postgres'

const POLL_MS = 30_000

const sql = postgres(process.env.DATABASE_URL)

const sendOne = () => sql.begin(async sql => {
  const [row] = await sql`
    DELETE FROM outbox
    WHERE id = (SELECT id FROM outbox ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING id, order_id`
  if (!row) return false
  const answer = await fetch(process.env.MAILER_URL, {
    method: 'POST',
    headers: { 'Idempotency-Key': row.id },
    body: JSON.stringify({ order: row.order_id }),
    signal: AbortSignal.timeout(10_000)
  })
  if (!answer.ok) throw new Error(`the mailer answered ${answer.status}`)
  return true
})

async function drain () {
  try {
    while (await sendOne());
  } catch (error) {
    console.error(error)
  }
}

// A notification can be missed, and a failed send gets none, so it polls as well.
await sql.listen('outbox', drain, drain)
setInterval(drain, POLL_MS)
