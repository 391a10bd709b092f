// POST /orders stores an order, and in the same transaction the job that mails it.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import pg from 'pg'
import { PgBoss } from 'pg-boss'

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL })
pool.on('error', console.error)

const through = client => ({ executeSql: (text, values) => client.query(text, values) })

// Maintenance is left to the worker.
const boss = new PgBoss({
  db: through(pool),
  instanceName: 'api',
  supervise: false,
  schedule: false,
  migrate: false
})
boss.on('error', console.error)
await boss.start()

async function save (id) {
  const client = await pool.connect()
  try {
    await client.query('BEGIN')
    const order = await client.query('INSERT INTO orders VALUES ($1) ON CONFLICT DO NOTHING', [id])
    if (order.rowCount) await boss.send('mail', { order: id }, { db: through(client) })
    await client.query('COMMIT')
    client.release()
  } catch (error) {
    client.release(error) // Closes the connection, which rolls back.
    throw error
  }
}

createServer(async (request, response) => {
  try {
    await save((await json(request)).id)
    response.writeHead(201).end()
  } catch (error) {
    console.error(error)
    response.writeHead(503).end()
  }
}).listen(process.env.PORT, '127.0.0.1')
