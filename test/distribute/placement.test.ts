// Each choice of exchange, strategy and worker: where it is made, and where it must not be.
import { describe, expect, test } from "bun:test";
import { describeStages } from "../../src/distribute/describe.ts";
import { runsInOneSlot } from "../../src/plan/stage.ts";
import { node } from "../support/pretend-cluster.ts";
import { catalogOf, modulo, planned, table } from "./simulated.ts";

const SERVERS = ["a", "b", "c"];
const spread = SERVERS.map((id) => ({ replicas: [id] }));
const partitions = (shift) =>
  Array.from({ length: 6 }, (_, partition) => ({ partition, replicas: [SERVERS[(partition + shift) % 3]] }));
const partitioned = (name, rowCount, shift, count = 6) =>
  table(name, rowCount, { buyer: 1e7, units: 100 }, partitions(shift), { partitioning: modulo("buyer", count) });

const shop = catalogOf(
  [
    ...[...SERVERS, "idle"].map((id) => node(id, "server")),
    node("x", "broker", { tags: ["large_BROKER"] }),
    node("y", "broker"),
    node("z", "broker", { isWorker: false }),
  ],
  table("sales", 1e8, { sale: 1e8, buyer: 1e7, town: 200, units: 100 }, spread),
  table("people", 1e8, { person: 1e8, age: 90 }, spread),
  table("towns", 200, { town: 200, size: 10 }, [{ replicas: ["a"] }]),
  table("regions", 200, { town: 200, region: 10 }, [{ replicas: SERVERS }], { isDimension: true }),
  partitioned("orders", 1e9, 0),
  partitioned("returns", 1e8, 0),
  partitioned("elsewhere", 1e8, 1),
  partitioned("finer", 1e8, 0, 12),
  table("visits", 1e7, { buyer: 1e7, page: 100 }, spread),
);
const plan = (sql, options) => planned(shop, sql, options);

describe("aggregation", () => {
  test("few groups are computed in parts and merged on the broker", () => {
    const { exchanges, text, upperNodes } = plan("SELECT town, count(*), max(units) FROM sales GROUP BY town");
    expect([exchanges(), upperNodes()]).toEqual([["singleton"], ["local"]]);
    expect(text()).toContain("partial");
  });

  test.each([
    ["many groups that shrink", "SELECT buyer, sum(units) FROM sales GROUP BY buyer", true],
    ["groups that do not shrink", "SELECT sale, sum(units) FROM sales GROUP BY sale", false],
    ["a call that needs all rows", "SELECT town, percentile(units, 50) FROM sales GROUP BY town", false],
    [
      "a hint",
      "SELECT /*+ aggOptions(is_skip_leaf_stage_group_by='true') */ town, sum(units) FROM sales GROUP BY town",
      false,
    ],
  ])("%s", (_, sql, hasParts) => {
    const { exchanges, text } = plan(sql);
    expect([exchanges(), text().includes("partial")]).toEqual([["hash"], hasParts]);
  });

  test("sketches and moments are merged", () => {
    expect(plan("SELECT distinctCountHLL(sale), var_pop(units) FROM sales").text()).toContain("partial");
  });

  test("a DISTINCT call shuffles once by its groups, unless they are too few to share out", () => {
    const exchanges = (key) => plan(`SELECT ${key}, count(DISTINCT sale) FROM sales GROUP BY 1`).exchanges();
    expect([exchanges("buyer"), exchanges("town")]).toEqual([["hash"], ["hash", "singleton"]]);
  });

  test("groups within a table's partitions need no exchange, whatever the key is called", () => {
    const sql = "SELECT who, units, count(*) FROM (SELECT buyer AS who, units FROM orders) GROUP BY who, units";
    expect(plan(sql).exchanges()).toEqual([]);
    expect(plan("SELECT buyer % 7, count(*) FROM orders GROUP BY buyer % 7").exchanges()).toHaveLength(1);
  });
});

describe("order", () => {
  test("each worker sends only its leading rows", () => {
    const { exchanges, stages } = plan("SELECT sale FROM sales ORDER BY units LIMIT 10 OFFSET 5");
    expect(exchanges()).toEqual(["singleton"]);
    expect(stages[0].workers[0].plan).toMatchObject({ kind: "sort", limit: 15, offset: 0 });
    expect(plan("SELECT sale FROM sales LIMIT 10").stages[0].workers[0].plan).toMatchObject({ limit: 10 });
  });

  test("a large sort is merged on a server, and an unsorted result goes straight out", () => {
    const sorted = plan("SELECT sale FROM sales ORDER BY units");
    expect([sorted.exchanges(), sorted.upperNodes()]).toEqual([["sorted-merge"], ["a"]]);
    expect(plan("SELECT sale FROM sales").stages.map(({ workers }) => workers.length)).toEqual([3]);
  });

  test("random keys are drawn once", () => {
    const { exchanges, text } = plan("SELECT rank() OVER (PARTITION BY rand()) FROM sales");
    expect([exchanges(), text().match(/rand\(\)/g)]).toEqual([["hash"], ["rand()"]]);
  });

  test.each([
    ["PARTITION BY buyer", "sales", ["hash"]],
    ["PARTITION BY buyer", "orders", []],
    ["", "orders", ["singleton"]],
  ])("a window over (%s) of %s", (partitioning, name, exchanges) => {
    expect(plan(`SELECT rank() OVER (${partitioning} ORDER BY units) FROM ${name}`).exchanges()).toEqual(exchanges);
  });
});

describe("joins", () => {
  test.each([
    ["sales JOIN people ON buyer = person", "shuffled", ["hash", "hash"]],
    ["sales JOIN towns USING (town)", "broadcast", ["broadcast"]],
    ["sales LEFT JOIN regions USING (town)", "lookup", []],
    ["orders JOIN returns USING (buyer)", "colocated", []],
    ["orders FULL JOIN returns USING (buyer)", "colocated", []],
    ["visits LEFT JOIN orders USING (buyer)", "partition-based", ["partition"]],
    ["towns JOIN regions USING (town)", "local", []],
  ])("%s is %s", (from, strategy, exchanges) => {
    const result = plan(`SELECT * FROM ${from}`);
    expect(result.text()).toContain(`${strategy} join`);
    expect(result.exchanges()).toEqual(exchanges);
  });

  test.each(["elsewhere USING (buyer)", "finer USING (buyer)", "returns USING (units)"])(
    "orders is not colocated with %s, even if a hint says so",
    (other) => {
      const hint = "/*+ joinOptions(is_colocated_by_join_keys='true') */";
      const text = plan(`SELECT ${hint} * FROM orders JOIN ${other}`).text();
      expect(text).not.toContain("colocated join");
      expect(text).toContain("hint is_colocated_by_join_keys='true' not followed");
    },
  );

  test.each(["towns", "regions"])("the preserved rows of %s are not repeated", (name) => {
    expect(plan(`SELECT * FROM ${name} LEFT JOIN sales USING (town)`).exchanges()).toEqual(["hash", "hash"]);
  });

  test("a join's spread serves the grouping above it, unless that side is padded", () => {
    const sql = (type) => `SELECT person, max(age + units) FROM sales ${type} JOIN people ON buyer = person GROUP BY 1`;
    expect(plan(sql("INNER")).exchanges()).toHaveLength(2);
    expect(plan(sql("FULL")).exchanges()).toHaveLength(3);
  });

  test("a side that differs each time is computed once", () => {
    const sql = "SELECT * FROM sales JOIN (SELECT town, rand() AS luck FROM regions) USING (town)";
    expect(plan(sql).exchanges()).toEqual(["broadcast"]);
  });

  test.each([
    ["left_distribution_type='hash', right_distribution_type='hash'", "regions", "shuffled join)"],
    ["right_distribution_type='broadcast'", "regions", "broadcast join)"],
    ["join_strategy='lookup'", "regions", "lookup join)"],
    ["join_strategy='lookup'", "towns", "hint join_strategy='lookup' not followed"],
  ])("the hint %s with %s", (hint, name, phrase) => {
    expect(plan(`SELECT /*+ joinOptions(${hint}) */ * FROM sales JOIN ${name} USING (town)`).text()).toContain(phrase);
  });

  test("table hints are checked", () => {
    const text = (name, hint) => plan(`SELECT * FROM ${name} /*+ tableOptions(${hint}) */`).text();
    expect(text("orders", "partition_key='buyer', partition_size='6'")).not.toContain("not followed");
    expect(text("orders", "partition_size='4'")).toContain("hint partition_size not followed: the table's is 6");
    expect(text("sales", "is_replicated='true'")).toContain("hint is_replicated not followed");
  });

  test("a stage sends only what is read above it", () => {
    const { stages } = plan("SELECT units FROM sales JOIN people ON buyer = person WHERE age > 3 AND town > 3");
    expect(stages.map(({ columnIds }) => columnIds.length).sort()).toEqual([1, 1, 2]);
  });

  test("servers are sent the statistics of just the columns that are read", () => {
    const { tables } = plan("SELECT units FROM sales WHERE town > 3").dispatched.catalog;
    expect(tables.get("sales").columns.map(({ name }) => name)).toEqual(["town", "units"]);
  });
});

test("scans are united where they are, and a row of values once", () => {
  expect(plan("SELECT town FROM towns UNION ALL SELECT town FROM sales").exchanges()).toEqual([]);
  expect(plan("SELECT 1 UNION ALL SELECT town FROM sales").exchanges()).toEqual(["singleton"]);
});

test.each([
  ["SELECT buyer, max(units) AS units FROM sales GROUP BY buyer", {}, true],
  ["SELECT buyer, max(units) AS units FROM sales GROUP BY buyer", { useSpools: false }, false],
  ["SELECT buyer, rand() AS units FROM sales", { useSpools: false }, true],
  ["SELECT buyer, units FROM sales", {}, false],
  ["SELECT buyer, units FROM sales", { useSpools: true }, true],
])("spooling %s with %j", (subquery, options, isSpooled) => {
  const sql = `WITH w AS (${subquery}) SELECT * FROM w one JOIN w other ON one.buyer = other.units`;
  expect(plan(sql, options).exchanges().includes("spooled")).toBe(isSpooled);
});

describe("workers", () => {
  const JOIN = "SELECT * FROM sales JOIN people ON buyer = person";
  const WORKER = { "broker.worker.enabled": true };
  const LITE = { usePhysicalOptimizer: true, useLiteMode: true };

  test.each([
    [{}, ["a", "b", "c", "idle"]],
    [{ usePhysicalOptimizer: true }, ["a", "b", "c", "idle"]],
    [{ useLeafServerForIntermediateStage: true }, SERVERS],
    [{ useBrokerForIntermediateStage: true }, ["a", "b", "c", "idle"]],
    [WORKER, ["x", "y"]],
    [{ ...WORKER, useBrokerForIntermediateStage: false }, ["a", "b", "c", "idle"]],
    [{ ...WORKER, mseWorkerBrokerTag: "large_BROKER" }, ["x"]],
    [{ ...WORKER, "broker.worker.count": 1 }, ["x"]],
    [{ ...WORKER, "broker.worker.count": 1, numBrokersForIntermediateStage: 2 }, ["x", "y"]],
    [{ useLiteMode: true }, ["a", "b", "c", "idle"]],
    [LITE, ["local"]],
    [{ ...LITE, runInBroker: false }, ["a"]],
  ])("%j", (options, nodeIds) => expect(plan(JOIN, options).upperNodes()).toEqual(nodeIds));

  test("what cannot be placed is refused", () => {
    expect(() => plan(JOIN, { ...WORKER, mseWorkerBrokerTag: "lrage" })).toThrow("has the tag lrage");
    const noJoins = { ...LITE, "pinot.broker.multistage.lite.mode.enable.joins": false };
    expect(() => plan(JOIN, noJoins)).toThrow("refuses joins");
    expect(() => plan("SELECT * FROM sales LIMIT 100001", LITE)).toThrow("exceeds Lite Mode's leaf limit of 100000");
  });

  test("stageParallelism adds slots, in one process too", () => {
    expect(plan(JOIN, { stageParallelism: 2 }).stages.at(-1).workers).toHaveLength(8);
    const alone = { tables: shop.tables };
    expect(planned(alone, JOIN, { stageParallelism: 3 }).stages.at(-1).workers).toHaveLength(3);
    expect(runsInOneSlot(planned(alone, JOIN).stages)).toBe(true);
  });

  test("a query that reads no segment stays on the broker", () => {
    expect(runsInOneSlot(plan("SELECT 1 UNION SELECT 2").stages)).toBe(true);
  });

  test("EXPLAIN IMPLEMENTATION names workers and mailboxes", () => {
    const lines = describeStages(plan(JOIN).stages, { segmentCountOf: () => 0 });
    expect(lines).toContain("  worker 1 on b reads 1 segment of sales and sends to mailboxes on a, b, c, idle");
  });
});

describe("hints", () => {
  test("setOpOptions decides whether an INTERSECT stays in its partitions", () => {
    const hinted = (value, other) =>
      plan(`SELECT /*+ setOpOptions(is_colocated_by_set_op_keys='${value}') */ buyer FROM orders
        INTERSECT SELECT buyer FROM ${other}`).text();
    expect(hinted(true, "returns")).toContain("colocated join");
    expect(hinted(false, "returns")).not.toContain("colocated join");
    expect(hinted(true, "visits")).toContain("not followed");
  });

  test.each([
    ["joinOption(join_strategy='hash')", "There is no hint joinOption. Did you mean joinOptions?"],
    ["joinOptions(strategy='hash', x='y')", "The hint joinOptions has no key strategy."],
    ["joinOptions(join_strategy='merge')", "'merge' is not a value of the hint join_strategy."],
  ])("%s is refused", (hint, message) => {
    expect(() => plan(`SELECT /*+ ${hint} */ town FROM towns`)).toThrow(message);
  });
});
