// How fast JSON messages become rows: from a backlog, and while a producer sends, with the time until each is queryable.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { elapsedMs, median, printLine } from "../measure.ts";
import { readReply, SoleraProcess } from "../queries/solera.ts";
import { realtimeConfig, startKafka } from "./server.ts";

const TABLE = "clicks";
const PARTITION_COUNT = 4;
const SEND_ROWS = 5000;
const BACKLOG_ROWS = 3_000_000;
const RATES = [10_000, 200_000];
const PHASE_SECONDS = 8;
const POLL_MS = 25;
const COLUMNS = { id: "LONG", at: "TIMESTAMP", user: "INT", country: "STRING", page: "STRING", price: "DOUBLE" };

export async function runKafkaBenchmark(folder: string, options: { threads: number; scale: number }): Promise<void> {
  await using kafka = await startKafka();
  await kafka.admin().createTopics({ topics: [TABLE], partitions: PARTITION_COUNT, replicas: 1 });
  const producer = kafka.producer();
  const set = `solera.stream.allowed.brokers=${kafka.address}`;
  const solera = await SoleraProcess.start(join(folder, "kafka"), options.threads, { set });
  const ask = async (sql: string) =>
    readReply(await solera.ask({ name: "", sql, notes: new Map(), remarks: [] })).rows[0].map(Number);
  let sentCount = 0;

  async function send(): Promise<void> {
    const partition = (sentCount / SEND_ROWS) % PARTITION_COUNT;
    const messageAt = (_: unknown, index: number) => ({ topic: TABLE, partition, value: messageOf(sentCount + index) });
    await producer.send({ messages: Array.from({ length: SEND_ROWS }, messageAt) });
    sentCount += SEND_ROWS;
  }

  async function untilQueryable(rowCount: number): Promise<void> {
    while ((await ask(`SELECT count(*) FROM ${TABLE}`))[0] < rowCount) await sleep(POLL_MS);
  }

  /** A delay runs from Kafka's acknowledgement of a send until a query counts that many rows. */
  async function measureFlow(rate: number): Promise<void> {
    const startMs = performance.now();
    const sendCount = Math.ceil((rate * PHASE_SECONDS) / SEND_ROWS);
    const delays: number[] = [];
    let watching = Promise.resolve();
    for (let index = 0; index < sendCount; index++) {
      await sleep(Math.max(0, startMs + (1000 * index * SEND_ROWS) / rate - performance.now()));
      await send();
      const [sentMs, rowCount] = [performance.now(), sentCount];
      watching = watching.then(() => untilQueryable(rowCount)).then(() => void delays.push(performance.now() - sentMs));
    }
    const seconds = Math.max(PHASE_SECONDS, (performance.now() - startMs) / 1000);
    await watching;
    const achieved = Math.round((sendCount * SEND_ROWS) / seconds);
    printLine(`sending ${rate} a second`, String(achieved), median(delays), Math.max(...delays));
  }

  try {
    while (sentCount < BACKLOG_ROWS * options.scale) await send();
    const dimensionFieldSpecs = Object.entries(COLUMNS).map(([name, dataType]) => ({ name, dataType }));
    const schema = { schemaName: TABLE, dimensionFieldSpecs };
    await solera.createTables({ tableName: TABLE, schema, realtime: realtimeConfig(TABLE, kafka.address) });
    const backlogMs = await elapsedMs(() => untilQueryable(sentCount));
    printLine("JSON messages; delays in ms", "rows/s", "median", "longest");
    printLine(`a backlog of ${sentCount}`, String(Math.round((1000 * sentCount) / backlogMs)));
    for (const rate of RATES) await measureFlow(rate);
    const counts = await ask(`SELECT count(*), count(DISTINCT id) FROM ${TABLE}`);
    if (counts.some((count) => count !== sentCount)) throw new Error(`${sentCount} rows were sent, not ${counts}.`);
  } finally {
    await solera.stop();
  }
}

function messageOf(id: number): string {
  const user = (id * 7919) % 100_003;
  const place = `"country":"c${user % 40}","page":"/products/${id % 1999}"`;
  return `{"id":${id},"at":${1_770_000_000_000 + id},"user":${user},${place},"price":${(id % 9973) / 100}}`;
}
