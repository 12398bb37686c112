// Queries on a cluster of real processes while its nodes die, hang and restart.
import { afterAll, afterEach, expect, test } from "bun:test";
import { connect } from "node:net";
import { eventually, numbersCsv } from "../support/client.ts";
import { startCluster } from "../support/cluster.ts";

const SEGMENT_COUNT = 6;
const NUMBER_COUNT = 20_000;
const WINDOW_BYTES = 2 ** 18;
const HIGH_WATER_BYTES = 2 ** 20;

const cluster = await startCluster({
  servers: 3,
  set: {
    all: {
      "pinot.query.runner.grpc.flow.control.window.bytes": WINDOW_BYTES,
      "pinot.query.runner.grpc.write.buffer.high.water.mark.bytes": HIGH_WATER_BYTES,
      "pinot.query.runner.grpc.write.buffer.low.water.mark.bytes": HIGH_WATER_BYTES / 2,
    },
  },
});
const { client, servers } = cluster;
await cluster.createTable("numbers", { n: "INT" }, { segmentsConfig: { replication: "2" } });
for (let count = 0; count < SEGMENT_COUNT; count++) await client.upload("numbers", numbersCsv(NUMBER_COUNT));

const SHUFFLED = "/*+ joinOptions(left_distribution_type='hash', right_distribution_type='hash') */";
const ANSWERS = [
  ["SELECT COUNT(*), MAX(n) FROM numbers", [[SEGMENT_COUNT * NUMBER_COUNT, NUMBER_COUNT - 1]]],
  [`SELECT ${SHUFFLED} COUNT(*) FROM numbers a JOIN numbers b ON a.n = b.n`, [[SEGMENT_COUNT ** 2 * NUMBER_COUNT]]],
  ["SELECT n, COUNT(*) FROM numbers GROUP BY n ORDER BY n DESC LIMIT 1", [[NUMBER_COUNT - 1, SEGMENT_COUNT]]],
];
/** Many gigabytes, with a shuffle on the way. */
const ENDLESS = `SET timeoutMs = 600000; SELECT ${SHUFFLED} a.n, b.n FROM numbers a JOIN numbers b ON a.n % 9 = b.n % 9`;

afterEach(() => eventually(() => areAtRest([...servers, cluster.brokers[0]])));
afterAll(() => cluster.close());

async function areAtRest(nodes) {
  return (await Promise.all(nodes.map((node) => node.isAtRest()))).every(Boolean);
}

async function checkAnswers() {
  for (const [sql, rows] of ANSWERS) expect(await client.rows(sql)).toEqual(rows);
}

/** `disturb` is given a function that waits until more queries have been answered. */
async function underLoad(disturb) {
  let roundCount = 0;
  let isOver = false;
  const clients = Array.from({ length: 3 }, async () => {
    for (; !isOver; roundCount++) await checkAnswers();
  });
  const goOn = (wanted = roundCount + 2 * clients.length) => eventually(() => isOver || roundCount >= wanted);
  const disturbance = (async () => {
    await goOn();
    await disturb(() => goOn());
    await goOn();
  })();
  const end = () => {
    isOver = true;
  };
  const all = [...clients, disturbance].map((task) => task.finally(end));
  await Promise.allSettled(all);
  await Promise.all(all);
}

/** Asks for an endless result on a socket that reads none of it. Resolves once a sender has stalled. */
async function stall(broker) {
  const socket = connect(Number(broker.port), "127.0.0.1").on("error", () => {});
  socket.pause().write(`GET /query?sql=${encodeURIComponent(ENDLESS)} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
  await eventually(async () => (await broker.gauges()).mailboxServerUsedDirectMemory >= WINDOW_BYTES);
  return { [Symbol.dispose]: () => socket.destroy() };
}

test("no query fails when a server is killed", async () => {
  await underLoad(async (goOn) => {
    await servers[0].stop("SIGKILL");
    await goOn();
    await servers[0].start();
  });
});

test("no query fails when a server hangs", async () => {
  await underLoad(async (goOn) => {
    servers[1].signal("SIGSTOP");
    await goOn().finally(() => servers[1].signal("SIGCONT"));
  });
});

test("no query fails in a rolling restart", async () => {
  await underLoad(async () => {
    for (const server of servers) await server.restart();
  });
});

test("a stalled reader stalls its senders within the bounds, and other queries go on", async () => {
  using _ = await stall(cluster.brokers[0]);
  await checkAnswers();
  const chunkBytes = 2 ** 19;
  const atBroker = await cluster.brokers[0].gauges();
  expect(atBroker.mailboxServerUsedDirectMemory).toBeLessThan(servers.length * (WINDOW_BYTES + chunkBytes));
  const unsent = (await Promise.all(servers.map((server) => server.gauges()))).map(
    (gauges) => gauges.mailboxClientUsedDirectMemory,
  );
  expect(Math.max(...unsent)).toBeGreaterThan(0);
  // Each server has a worker of the join, and one of each of its inputs.
  expect(Math.max(...unsent)).toBeLessThan(3 * (HIGH_WATER_BYTES + chunkBytes));
});

test.each(["SIGKILL", "SIGSTOP"])("the stages of a broker end after its %s", async (signal) => {
  const broker = await cluster.add("broker");
  using _ = await stall(broker);
  expect(await areAtRest(servers)).toBe(false);
  broker.signal(signal);
  await eventually(() => areAtRest(servers));
  await broker.stop("SIGKILL");
});

test("a query that fails on a server is an error, and leaves nothing behind", async () => {
  const sql = `SELECT ${SHUFFLED} MAX(a.n * 2000000000 * b.n * 2000000000) FROM numbers a JOIN numbers b ON a.n = b.n`;
  const { body } = await client.broker("POST /query", { sql: sql.replaceAll("a.n *", "CAST(a.n AS BIGINT) *") });
  expect(body.exceptions).toMatchObject([{ errorCode: 200 }]);
});

test("a failure after the first MiB gives the rows so far, and then the error", async () => {
  const response = await fetch(`${client.brokerUrl}/query`, { method: "POST", body: JSON.stringify({ sql: ENDLESS }) });
  const killing = servers[2].stop("SIGKILL");
  const reply = await response.json();
  await killing;
  await servers[2].start();
  expect(reply.resultTable.rows.length).toBeGreaterThan(50_000);
  expect(reply).toMatchObject({ partialResult: true, exceptions: [{ errorCode: 427 }] });
  expect(reply.exceptions[0].message).toContain(servers[2].id);
});
