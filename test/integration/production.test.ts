// Walks the controls of Pinot's production guide on a running cluster, and checks its metrics with Prometheus's own tool.
import { afterAll, afterEach, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { configOf, eventually } from "../support/client.ts";
import { startCluster } from "../support/cluster.ts";

const ROW_COUNT = 100_000;
const JOIN = "SELECT count(*) FROM numbers a JOIN numbers b ON a.n = b.n + 1";
const WINDOW = "SELECT max(place) FROM (SELECT rank() OVER (ORDER BY n) AS place FROM numbers)";
const ENDLESS = "SELECT count(*) FROM numbers a JOIN numbers b ON mod(a.n + b.n, 7) = mod(a.n * 1.5, b.n + 1)";

const cluster = await startCluster({ brokers: 2, servers: 2 });
const { client, brokers, servers, controllers } = cluster;
await cluster.createTable("numbers", { n: "INT" });
// Two uploads, so that each server has a segment.
for (const parity of [0, 1]) {
  const numbers = Array.from({ length: ROW_COUNT / 2 }, (_, index) => 2 * index + parity);
  await client.upload("numbers", `n\n${numbers.join("\n")}\n`);
}

afterAll(() => cluster.close());

const configured = new Set();
async function configure(config) {
  for (const key of Object.keys(config)) configured.add(key);
  expect((await client.controller("POST /cluster/configs", config)).body).toEqual({
    status: "Updated cluster config.",
  });
}

afterEach(async () => {
  await client.controller("POST /cluster/configs", Object.fromEntries([...configured].map((key) => [key, null])));
  configured.clear();
});

const ask = async (sql, queryOptions) => (await client.broker("POST /query", { sql, queryOptions })).body;
const codesOf = async (sql, options) => (await ask(sql, options)).exceptions.map(({ errorCode }) => errorCode);
const scrape = async (node) => (await fetch(`${node.url}/metrics`)).text();
const valueIn = (text, series) =>
  Number(
    text
      .split("\n")
      .find((line) => line.startsWith(`${series} `))
      ?.split(" ")[1],
  );
const running = async () => Object.entries((await client.controller("GET /queries")).body[brokers[0].id]);

/** Runs `work` while an endless query runs, and then cancels that through the controller. */
async function besideEndless(options, work) {
  const pending = codesOf(ENDLESS, `timeoutMs=60000;clientQueryId=endless;${options}`);
  await eventually(async () => valueIn(await scrape(brokers[0]), "pinot_broker_estimatedMseServerThreads_Value") > 0);
  try {
    await work();
  } finally {
    expect((await client.controller("DELETE /clientQuery/endless")).status).toBe(200);
  }
  expect(await pending).toEqual([503]);
}

test.each([
  [JOIN, "maxRowsInJoin", "joinOverflowMode", "pinot.query.join.max.rows"],
  [WINDOW, "maxRowsInWindow", "windowOverflowMode", "pinot.query.window.max.rows"],
])("%s is capped by %s, %s and %s", async (sql, cap, mode, key) => {
  expect(await codesOf(sql)).toEqual([]);
  expect(await codesOf(sql, `${cap}=10`)).toEqual([245]);
  expect(await ask(sql, `${cap}=10;${mode}=BREAK`)).toMatchObject({
    partialResult: true,
    [`${cap}Reached`]: true,
    exceptions: [],
  });
  await configure({ [key]: 10 });
  expect([await codesOf(sql), await codesOf(sql, `${cap}=${ROW_COUNT}`)]).toEqual([[245], []]);
});

test("the pinot preset restores Pinot's guards and stand-ins, beneath any setting that is given", async () => {
  await cluster.createTable("sparse", { n: "INT", missing: "INT" });
  await client.upload("sparse", "n,missing\n1,\n");
  const manyGroups =
    "SELECT count(*) FROM (SELECT n FROM (SELECT n FROM numbers UNION ALL SELECT -n FROM numbers UNION ALL SELECT n + 100000 FROM numbers) GROUP BY n)";
  expect([await client.rows("SELECT missing FROM sparse"), (await ask(manyGroups)).partialResult]).toEqual([
    [[null]],
    false,
  ]);
  await configure({ "solera.defaults": "pinot" });
  expect(await client.rows("SELECT missing FROM sparse")).toEqual([[-2147483648]]);
  expect((await ask(manyGroups)).numGroupsLimitReached).toBe(true);
  await configure({ "pinot.broker.query.enable.null.handling": true });
  expect(await client.rows("SELECT missing FROM sparse")).toEqual([[null]]);
});

test("a wrong value is refused with the allowed ones", async () => {
  const { status, body } = await client.controller("POST /cluster/configs", { "pinot.metrics.mse.mode": "BOTH" });
  expect([status, body.error]).toEqual([400, expect.stringContaining("SERVER or MSE or DUAL")]);
});

test("timeoutMs ends a query, which the slow-query log then has", async () => {
  await configure({ "solera.log.slow.query.ms": 100 });
  const { requestId, exceptions } = await ask(ENDLESS, "timeoutMs=200");
  expect(exceptions[0].errorCode).toBe(250);
  const line = await eventually(() => brokers[0].output.split("\n").find((text) => text.includes(requestId)));
  expect(JSON.parse(line)).toMatchObject({ level: "warn", msg: "Slow query.", sql: ENDLESS, errorCode: 250 });
});

test("the controller lists every broker's queries, and cancels one", async () => {
  const pending = codesOf(ENDLESS, "timeoutMs=60000");
  const [requestId, sql] = await eventually(async () => (await running())[0]);
  expect(sql).toBe(ENDLESS);
  expect((await client.controller("GET /queries")).body[brokers[1].id]).toEqual({});
  await client.controller(`DELETE /query/${brokers[0].id}/${requestId}`);
  expect(await pending).toEqual([503]);
});

test("brokers share a quota", async () => {
  const withQuota = (quota) => client.controller("PUT /tables/numbers", { ...configOf("numbers"), quota });
  await withQuota({ maxQueriesPerSecond: "0.002" });
  expect((await client.broker("GET /debug/tables/queryQuota/numbers")).text).toBe("0.001");
  expect([await codesOf(JOIN), await codesOf(JOIN)]).toEqual([[], [429]]);
  expect(await cluster.clientOf(brokers[1]).rows(JOIN)).toEqual([[ROW_COUNT - 1]]);
  await withQuota({});
  const series = 'pinot_broker_queryQuotaExceeded_Count{table="numbers",database="default"}';
  expect(valueIn(await scrape(brokers[0]), series)).toBe(1);
});

test.each(["pinot.broker.mse.max.server.query.threads", "pinot.beta.multistage.engine.max.server.query.threads"])(
  "%s makes a query wait for its turn, or only logs it",
  async (key) => {
    await configure({ [key]: 1, "pinot.server.query.executor.mse.max.execution.threads": 1000 });
    await besideEndless("", async () => {
      expect(await codesOf(JOIN, "timeoutMs=300")).toEqual([250]);
      await configure({ "pinot.broker.mse.max.server.query.threads.exceed.strategy": "LOG" });
      expect(await codesOf(JOIN)).toEqual([]);
    });
  },
);

test("a server's hard limit refuses work, or only logs it", async () => {
  await configure({ "pinot.server.query.executor.mse.max.execution.threads": 1 });
  await eventually(async () => (await ask(JOIN)).exceptions[0]?.message.includes("Tasks limit exceeded"));
  await configure({ "pinot.server.query.executor.mse.max.execution.threads.exceed.strategy": "LOG" });
  await eventually(async () => (await codesOf(JOIN)).length === 0);
});

test("a server without a limit of its own has the cluster's times the factor", async () => {
  const withFactor = (factor) =>
    configure({
      "pinot.beta.multistage.engine.max.server.query.threads": 1,
      "pinot.beta.multistage.engine.max.server.query.threads.hardlimit.factor": factor,
    });
  await withFactor(1);
  await eventually(async () => (await ask(JOIN)).exceptions[0]?.message.includes("its limit is 1."));
  await withFactor(100);
  await eventually(async () => (await codesOf(JOIN)).length === 0);
});

test("the stats mode and streamStats decide what a reply says of its stages", async () => {
  const hasStats = async () => JSON.stringify((await ask(JOIN)).stageStats ?? {}).includes("HASH_JOIN");
  for (const [mode, expected] of Object.entries({ ALWAYS: true, SAFE: true, NEVER: false })) {
    await configure({ "pinot.query.mse.stats.mode": mode });
    expect([mode, await hasStats()]).toEqual([mode, expected]);
  }
  await configure({ "pinot.query.mse.stats.mode": "ALWAYS" });
  expect((await ask(JOIN)).streamStatsCoverage).toBeUndefined();
  const complete = { responded: 2, mergeFailed: 0, missing: 0 };
  expect((await ask(JOIN, "streamStats=true")).streamStatsCoverage).toContainEqual(complete);
  await configure({ "pinot.broker.mse.stream.stats": true });
  expect((await ask(JOIN)).streamStatsCoverage).toContainEqual(complete);
});

test("Lite Mode limits what leaves send, and says so", async () => {
  const lite = "useMultistageEngine=true;usePhysicalOptimizer=true;useLiteMode=true";
  expect((await ask(WINDOW, lite)).resultTable.rows).toEqual([[ROW_COUNT]]);
  const cut = await ask(WINDOW, `${lite};liteModeLeafStageLimit=10`);
  expect([cut.resultTable.rows, cut.partialResult]).toEqual([[[20]], true]);
});

test("EXPLAIN shows the plan, and its IMPLEMENTATION the servers", async () => {
  expect(JSON.stringify(await client.rows(`EXPLAIN PLAN FOR ${JOIN}`))).toMatch(/join/i);
  expect(JSON.stringify(await client.rows(`EXPLAIN IMPLEMENTATION PLAN FOR ${JOIN}`))).toContain(servers[0].port);
});

test("pinot.metrics.mse.mode names a server's metrics", async () => {
  const shown = async () => {
    const text = await scrape(servers[0]);
    return ["pinot_server_mseQueries_Count", "pinot_mse_queries_Count"]
      .map((series) => valueIn(text, series) > 0)
      .join();
  };
  await client.rows(JOIN);
  expect(await shown()).toBe("true,false");
  for (const [mode, expected] of Object.entries({ MSE: "false,true", DUAL: "true,true" })) {
    await configure({ "pinot.metrics.mse.mode": mode });
    await eventually(async () => (await shown()) === expected);
  }
});

test("metrics count what was done", async () => {
  const series = [
    [brokers[0], "pinot_broker_multiStageQueriesGlobal_Count"],
    [brokers[0], 'solera_query_duration_seconds_count{dialect="mse",code="-1"}'],
    [servers[0], "pinot_server_mseQueries_Count"],
  ];
  const read = () => Promise.all(series.map(async ([node, name]) => valueIn(await scrape(node), name)));
  const before = await read();
  await client.rows(JOIN);
  await client.rows(JOIN);
  expect(await read()).toEqual(before.map((count) => count + 2));
  expect(valueIn(await scrape(brokers[0]), "pinot_broker_mailboxClientUsedDirectMemory_Value")).toBe(0);
  expect(valueIn(await scrape(servers[0]), "pinot_server_mailboxClientUsedHeapMemory_Value")).toBe(0);
});

test("promtool reads every role's metrics, and objects only to the style of Pinot's names", async () => {
  for (const node of [controllers[0], brokers[0], servers[0]]) {
    const input = await scrape(node);
    expect(input).toContain("solera_");
    const { error, stderr } = spawnSync("promtool", ["check", "metrics"], { input, encoding: "utf8" });
    expect(error).toBeUndefined();
    const isAboutStyle = (line) => /^pinot_\w+ metric names should be written in 'snake_case'/.test(line);
    expect(stderr.split("\n").filter((line) => line && !isAboutStyle(line))).toEqual([]);
  }
});
