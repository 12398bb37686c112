// The planner's choices on real servers, from what the controller has recorded of real loads.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { startCluster } from "../support/cluster.ts";

const numbers = (count) => Array.from({ length: count }, (_, index) => index);
const JOIN = "SELECT count(*), sum(price * share) FROM orders JOIN refunds USING (buyer)";
const ON_SERVERS = "SET useBrokerForIntermediateStage = false;";
// Each of the 300 buyers has one refund, and one order on each of the days 0, 1 and 2.
const JOINED = [[900, numbers(300).reduce((total, buyer) => total + (3 * buyer + 3) * (buyer % 5), 0)]];

let cluster = null;
const reply = async (sql) => (await cluster.client.broker("POST /query", { sql })).body;
const planOf = async (options, sql) =>
  (await cluster.client.rows(`${options} EXPLAIN IMPLEMENTATION PLAN FOR ${sql}`))[0][1];

beforeAll(async () => {
  cluster = await startCluster({ servers: 3, set: { broker: { "broker.worker.enabled": true } } });
  const columnPartitionMap = { buyer: { functionName: "Murmur", numPartitions: 6 } };
  const config = {
    segmentsConfig: { replication: "2" },
    tableIndexConfig: { segmentPartitionConfig: { columnPartitionMap } },
  };
  await cluster.createTable("orders", { buyer: "INT", dayNumber: "INT", price: "INT" }, config);
  await cluster.createTable("refunds", { buyer: "LONG", share: "INT" }, config);
  const upload = (table, header, rowOf) =>
    cluster.client.upload(table, [header, ...numbers(300).map(rowOf)].join("\n"));
  for (const day of numbers(3)) await upload("orders", "buyer,dayNumber,price", (buyer) => [buyer, day, buyer + day]);
  await upload("refunds", "buyer,share", (buyer) => [buyer, buyer % 5]);
});
afterAll(() => cluster?.close());

test("tables that are partitioned alike join where they are", async () => {
  expect(await planOf(ON_SERVERS, JOIN)).toContain("colocated join");
  expect(await cluster.client.rows(ON_SERVERS + JOIN)).toEqual(JOINED);
});

test("a broker that is a worker takes the join from the servers", async () => {
  expect(await planOf("", JOIN)).toMatch(/Stage 1:.*\n +worker 0 on Broker_/);
  expect(await cluster.client.rows(JOIN)).toEqual(JOINED);
});

test("the broker prunes by partition and by range", async () => {
  const sql = "SELECT price FROM orders WHERE buyer = 42 AND dayNumber > 1";
  const resultTable = { rows: [[44]] };
  const pruned = { resultTable, numSegmentsPrunedByBroker: 17, numSegmentsQueried: 1, numServersQueried: 1 };
  expect(await reply(sql)).toMatchObject(pruned);
  const unpruned = { resultTable, numSegmentsPrunedByBroker: 0, numSegmentsQueried: 18 };
  expect(await reply(`SET useBrokerPruning = false; ${sql}`)).toMatchObject(unpruned);
});

test.each([true, false])("Lite Mode marks a reply that it has cut (runInBroker = %p)", async (runInBroker) => {
  const lite = `SET usePhysicalOptimizer = true; SET useLiteMode = true; SET runInBroker = ${runInBroker};`;
  expect(await reply(lite + JOIN)).toMatchObject({ resultTable: { rows: JOINED }, partialResult: false });
  const cut = { partialResult: true, mseLiteLeafStageLimitReached: true, exceptions: [] };
  expect(await reply(`${lite} SET liteModeLeafStageLimit = 5; ${JOIN}`)).toMatchObject(cut);
});

test("pages of a scan without ORDER BY fit together", async () => {
  const pages = numbers(18).map((page) =>
    cluster.client.rows(`SELECT 1000 * dayNumber + buyer FROM orders LIMIT 50 OFFSET ${50 * page}`),
  );
  const seen = (await Promise.all(pages)).flat(2).sort((left, right) => left - right);
  expect(seen).toEqual(numbers(3).flatMap((day) => numbers(300).map((buyer) => 1000 * day + buyer)));
});
