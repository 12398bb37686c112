// Stage stats, guards and stopping, where a query's workers are on several servers.
import { afterAll, afterEach, expect, test } from "bun:test";
import { controlsOf, ENDLESS, expectFailure, nodesIn, ROW_COUNT } from "../guards/node.ts";
import { eventually, numbersCsv } from "../support/client.ts";
import { startCluster } from "../support/cluster.ts";

const GROUPS = "SELECT n % 50, count(*) FROM numbers GROUP BY 1";
const SERVER_LIMIT = "pinot.server.query.executor.mse.max.execution.threads";

const cluster = await startCluster({ servers: 2, set: { server: { "pinot.query.window.max.rows": 100 } } });
const node = controlsOf(cluster.client);
await cluster.createTable("numbers", { n: "LONG" });
// A segment for each server.
await node.upload("numbers", numbersCsv(ROW_COUNT / 2));
await node.upload("numbers", `n\n${Array.from({ length: ROW_COUNT / 2 }, (_, index) => -1 - index).join("\n")}`);

afterEach(() => node.reset());
afterAll(() => cluster.close());

test("stats add up over servers, and each mailbox receives what was sent", async () => {
  const reply = await node.ask(GROUPS, "streamStats=true");
  expect(reply).toMatchObject({ numDocsScanned: ROW_COUNT, numServersQueried: 2, numSegmentsMatched: 2 });
  expect(nodesIn(reply.stageStats, "LEAF")).toMatchObject([{ emittedRows: ROW_COUNT, parallelism: 2 }]);
  const receives = nodesIn(reply.stageStats, "MAILBOX_RECEIVE");
  expect(receives.length).toBeGreaterThan(1);
  for (const { emittedRows, deserializedBytes, children } of receives) {
    expect(children).toMatchObject([{ emittedRows, serializedBytes: deserializedBytes }]);
  }
  expect(reply.streamStatsCoverage.at(-1)).toEqual({ responded: 2, mergeFailed: 0, missing: 0 });
});

test("EXPLAIN ANALYZE counts the rows of every server", async () => {
  const [[, plan]] = await node.rows(`EXPLAIN ANALYZE ${GROUPS}`);
  expect(plan).toMatch(/scan.*actual 20000 rows/i);
});

test("the servers' stats survive a timeout, within the drain time", async () => {
  await node.configure({ "pinot.broker.mse.stream.stats.drain.ms": 10_000, "pinot.broker.mse.stream.stats": true });
  const reply = await node.ask(ENDLESS, "timeoutMs=1000");
  expectFailure(reply, 250, "timed out");
  expect(reply.streamStatsCoverage.slice(1).filter(({ missing }) => missing > 0)).toEqual([]);
  expect(reply.numDocsScanned).toBeGreaterThan(0);
}, 20_000);

test("a BREAK on a server marks the reply, and a server's own cap holds", async () => {
  const join = "SELECT count(*) FROM numbers a JOIN numbers b ON a.n = b.n + 1";
  const reply = await node.ask(join, "maxRowsInJoin=10;joinOverflowMode=BREAK");
  expect(reply).toMatchObject({ partialResult: true, maxRowsInJoinReached: true, exceptions: [] });
  const window = "SELECT max(place) FROM (SELECT rank() OVER (PARTITION BY n % 9 ORDER BY n) AS place FROM numbers)";
  expectFailure(await node.ask(window), 245, "limit: 100");
});

test("a server refuses work past its limit, and cancelling frees its workers", async () => {
  const endless = await node.begin(ENDLESS);
  await eventually(async () => (await node.ask("SELECT sum(n) FROM numbers")).exceptions.length === 0);
  await node.configure({ [SERVER_LIMIT]: 1 });
  const refusal = () => node.ask("SELECT sum(n) FROM numbers").then((reply) => reply.exceptions.length > 0 && reply);
  expectFailure(await eventually(refusal), 245, "Tasks limit exceeded.");
  await endless.cancel();
  await eventually(async () => !(await refusal()));
}, 60_000);
