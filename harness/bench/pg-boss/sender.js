// Drains a pg-boss queue into WEBHOOK_URL, one POST for each job.
// With a file as its argument, it only fills the queue with the file's lines.
import { readFileSync } from "node:fs";
import { PgBoss } from "pg-boss";
import { Pool } from "undici";

const QUEUE = "events";
const { DATABASE_URL, WEBHOOK_URL, WORKERS, BATCH, CONNECTIONS } = process.env;

function crash(error) {
  console.error(error);
  process.exit(1);
}

async function fill(boss, file) {
  await boss.createQueue(QUEUE);
  const lines = readFileSync(file, "utf8").trimEnd().split("\n");
  while (lines.length > 0) {
    await boss.insert(QUEUE, lines.splice(0, 10000).map((line) => ({ data: JSON.parse(line) })));
  }
  await boss.stop({ graceful: false });
}

// Through undici's lowest-level call: fetch() and node:http cost far more for each request.
function post(pool, path, job) {
  const headers = { "content-type": "application/json", "idempotency-key": job.id };
  return new Promise((resolve, reject) => {
    let status;
    pool.dispatch(
      { method: "POST", path, headers, body: JSON.stringify(job.data) },
      {
        onRequestStart() {},
        onResponseStart: (_, code) => (status = code),
        onResponseData() {},
        onResponseEnd: () => (status < 300 ? resolve() : reject(new Error(`answered ${status}`))),
        onResponseError: (_, error) => reject(error),
      },
    );
  });
}

async function drain(boss) {
  const { origin, pathname } = new URL(WEBHOOK_URL);
  const pool = new Pool(origin, { connections: Number(CONNECTIONS) });
  const deliver = (jobs) => Promise.all(jobs.map((job) => post(pool, pathname, job))).catch(crash);
  const options = {
    localConcurrency: Number(WORKERS),
    batchSize: Number(BATCH),
    burstWhenBatchFull: true,
    pollingIntervalSeconds: 0.5,
  };
  console.log("ready");
  await boss.work(QUEUE, options, deliver);
}

const boss = new PgBoss({ connectionString: DATABASE_URL, supervise: false, schedule: false });
boss.on("error", crash);
await boss.start();
await (process.argv[2] ? fill(boss, process.argv[2]) : drain(boss));
