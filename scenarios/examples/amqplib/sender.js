// Sends a mail for each order. After a failure the order waits in a second queue, which hands it
// back when its time to live is over. A broken connection ends the process.
import amqp from 'amqplib';

const connection = await amqp.connect(process.env.AMQP_URL);
connection.on('close', () => process.exit(1));
const channel = await connection.createConfirmChannel();
await channel.assertExchange('orders', 'topic');
await channel.assertQueue('mail', {arguments: {'x-queue-type': 'quorum'}});
await channel.bindQueue('mail', 'orders', 'order.*');
await channel.assertQueue('mail.later', {
  messageTtl: 250,
  deadLetterExchange: '',
  deadLetterRoutingKey: 'mail',
});
await channel.prefetch(1);

async function sent(message) {
  const answer = await fetch(process.env.MAILER_URL, {
    method: 'POST',
    headers: {'Idempotency-Key': message.properties.messageId},
    body: message.content,
  }).catch(() => null);
  return answer?.ok;
}

await channel.consume('mail', async (message) => {
  if (!(await sent(message))) {
    channel.sendToQueue('mail.later', message.content, message.properties);
    await channel.waitForConfirms();
  }
  channel.ack(message);
});
