// POST /orders stores an order, and in the same transaction the mail that it owes.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import postgres from 'postgres'

const sql = postgres(process.env.DATABASE_URL)

const save = id => sql.begin(async sql => {
  const order = await sql`INSERT INTO orders VALUES (${id}) ON CONFLICT DO NOTHING`
  if (!order.count) return
  await Promise.all([ // The driver pipelines these.
    sql`INSERT INTO outbox (order_id) VALUES (${id})`,
    sql`SELECT pg_notify('outbox', '')`
  ])
})

createServer(async (request, response) => {
  try {
    await save((await json(request)).id)
    response.writeHead(201).end()
  } catch (error) {
    console.error(error)
    response.writeHead(503).end()
  }
}).listen(process.env.PORT, '127.0.0.1')
