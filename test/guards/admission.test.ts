// Throttles, workloads and the node's memory, through a node's HTTP API.
import { describe, expect, test } from "bun:test";
import { eventually } from "../support/client.ts";
import { ENDLESS, expectFailure, ROW_COUNT, useNode } from "./node.ts";

const node = useNode({ "solera.node.max.memory.bytes": String(2 ** 27) });

const SHORT = "SELECT sum(n) FROM numbers";
const SUM = [[(ROW_COUNT * (ROW_COUNT - 1)) / 2]];
const BROKER_LIMIT = "pinot.broker.mse.max.server.query.threads";
const SERVER_LIMIT = "pinot.server.query.executor.mse.max.execution.threads";
const CLUSTER_LIMIT = "pinot.beta.multistage.engine.max.server.query.threads";

/** An endless query that was begun may still be in planning. This asks until it is in the way. */
function refusal(queryOptions = "") {
  return eventually(async () => {
    const reply = await node.ask(SHORT, `timeoutMs=200;${queryOptions}`);
    return reply.exceptions.length > 0 && reply.stageStats.children[0].type === "EMPTY_MAILBOX_SEND" && reply;
  });
}

describe("the broker's throttle", () => {
  test.each([BROKER_LIMIT, CLUSTER_LIMIT])("of %s makes a query wait for its turn", async (key) => {
    await node.configure({ [key]: 1 });
    const endless = await node.begin(ENDLESS);
    expectFailure(await refusal(), 250, "timed out");
    const waiting = await node.begin(SHORT);
    await endless.cancel();
    expect((await waiting.reply).resultTable.rows).toEqual(SUM);
  });

  test("lets those that wait go when it is raised, and under LOG holds nobody", async () => {
    await node.configure({ [BROKER_LIMIT]: 1 });
    const endless = await node.begin(ENDLESS);
    await refusal();
    const waiting = await node.begin(SHORT);
    await node.configure({ [BROKER_LIMIT]: 2 });
    expect((await waiting.reply).resultTable.rows).toEqual(SUM);
    await node.configure({ [BROKER_LIMIT]: 1, [`${BROKER_LIMIT}.exceed.strategy`]: "LOG" });
    expect(await node.rows(SHORT)).toEqual(SUM);
    await endless.cancel();
  });
});

test.each([
  [{ [SERVER_LIMIT]: 1 }],
  [{ [CLUSTER_LIMIT]: 1, [`${CLUSTER_LIMIT}.hardlimit.factor`]: 1, [BROKER_LIMIT]: 100 }],
])("the server's limit of %j refuses more workers, unless it only logs", async (config) => {
  await node.configure(config);
  const rivals = [1, 2].map(() => node.ask(ENDLESS, "clientQueryId=rival;timeoutMs=60000"));
  expectFailure(await Promise.race(rivals), 245, "Tasks limit exceeded.");
  await node.configure({ [`${SERVER_LIMIT}.exceed.strategy`]: "LOG" });
  expect(await node.rows(SHORT)).toEqual(SUM);
  await node.broker("DELETE /query/rival?client=true");
  await Promise.all(rivals);
  // Its worker has to be gone before the next test's limit applies.
  await node.configure({ [`${SERVER_LIMIT}.exceed.strategy`]: "ERROR" });
  await eventually(async () => (await node.ask(SHORT)).exceptions.length === 0);
});

describe("workloads", () => {
  const profile = (cpuCostNs, memoryCostBytes) => ({
    queryWorkloadName: "etl",
    nodeConfigs: [{ nodeType: "serverNode", enforcementProfile: { cpuCostNs, memoryCostBytes } }],
  });

  test("binary_workload queues secondary queries, and primary ones pass", async () => {
    await node.configure({
      "pinot.query.scheduler.name": "binary_workload",
      "pinot.query.scheduler.binarywlm.maxSecondaryRunnerThreads": 1,
    });
    const endless = await node.begin(ENDLESS, "isSecondaryWorkload=true");
    expectFailure(await refusal("isSecondaryWorkload=true"), 250, "timed out");
    expect(await node.rows(SHORT)).toEqual(SUM);
    await node.configure({ "pinot.query.scheduler.binarywlm.maxPendingSecondaryQueries": 0 });
    expectFailure(await node.ask(SHORT, "isSecondaryWorkload=true"), 245, "waiting already");
    await endless.cancel();
  });

  test.each([
    [1, 1e15, "processor time"],
    [1e15, 1, "memory"],
  ])("a budget of %d ns and %d bytes runs out of %s until its next window", async (cpu, memory, resource) => {
    const window = "pinot.query.scheduler.accounting.workload.enforcement.window.ms";
    await node.configure({ "pinot.query.scheduler.name": "workload", [window]: 1 });
    expect((await node.controller("POST /queryWorkloadConfigs", profile(cpu, memory))).status).toBe(200);
    await eventually(async () => (await node.ask(SHORT, "workloadName=etl")).exceptions.length === 0);
    await node.configure({ [window]: 3_600_000 });
    expectFailure(await node.ask(SHORT, "workloadName=etl"), 245, resource);
    expectFailure(await node.ask(SHORT, "workloadName=etl;useMultistageEngine=false"), 245, resource);
    expect((await node.ask(SHORT, "workloadName=other")).exceptions).toEqual([]);
  });

  test("a secondary query spends the secondary share", async () => {
    const prefix = "pinot.query.scheduler.accounting";
    await node.configure({
      "pinot.query.scheduler.name": "workload",
      [`${prefix}.workload.enforcement.window.ms`]: 3_600_000,
      [`${prefix}.secondary.workload.cpu.percentage`]: "1e-12",
    });
    expect((await node.ask(SHORT, "isSecondaryWorkload=true")).exceptions).toEqual([]);
    expectFailure(await node.ask(SHORT, "isSecondaryWorkload=true"), 245, "defaultSecondary");
  });

  test("are stored, listed, shared out and deleted", async () => {
    const { controller } = node;
    await controller("POST /queryWorkloadConfigs", profile(10, 20));
    expect((await controller("GET /queryWorkloadConfigs")).body).toEqual([profile(10, 20)]);
    const server = (await controller("GET /instances")).body.instances.find((id) => id.startsWith("Server"));
    const share = await controller(`GET /queryWorkloadConfigs/instance/${server}`);
    expect(share.body).toEqual({ etl: { cpuCostNs: 10, memoryCostBytes: 20 } });
    expect((await controller("POST /queryWorkloadConfigs", profile(-1, 20))).status).toBe(400);
    expect((await controller("DELETE /queryWorkloadConfigs/etl")).status).toBe(200);
    expect((await controller("GET /queryWorkloadConfigs/etl")).status).toBe(404);
  });
});

describe("memory", () => {
  const GREEDY = "SELECT a.n, b.n FROM numbers a, numbers b ORDER BY a.n * b.n % 1001, 1, 2";

  test("a query gets only part of the node's, whatever it asks for", async () => {
    expectFailure(await node.ask(GREEDY, "maxQueryMemoryBytes=3000000000"), 245, `budget of ${0.75 * 2 ** 27} bytes`);
  });

  test("fifty queries that each need more than the node has fail clearly, and the node goes on", async () => {
    const replies = await Promise.all(Array.from({ length: 50 }, () => node.ask(GREEDY, "timeoutMs=60000")));
    for (const reply of replies) expectFailure(reply, 245, "memory");
    expect(await node.rows(SHORT)).toEqual(SUM);
    const large = "SELECT a.n, b.n FROM numbers a, numbers b WHERE b.n < 30 ORDER BY a.n * b.n % 1001, 1, 2";
    expect(await node.ask(large, "dropResults=true")).toMatchObject({
      exceptions: [],
      numRowsResultSet: 30 * ROW_COUNT,
    });
  }, 60_000);
});

test("maxExecutionThreads keeps a query's processor time within the time that passed", async () => {
  const reply = await node.ask(ENDLESS, "maxExecutionThreads=1;timeoutMs=500");
  expect(reply.offlineTotalCpuTimeNs / 1e6).toBeLessThanOrEqual(reply.timeUsedMs + 1);
});

test("a budget that is shared out among tables is refused, since it would not be", async () => {
  const enforcementProfile = { cpuCostNs: 10, memoryCostBytes: 10 };
  const post = (...propagationEntities) => {
    const propagationScheme = { propagationType: "TABLE", propagationEntities };
    const nodeConfigs = [{ nodeType: "serverNode", enforcementProfile, propagationScheme }];
    return node.controller("POST /queryWorkloadConfigs", { queryWorkloadName: "split", nodeConfigs });
  };
  expect((await post({ entity: "a" }, { entity: "b" })).body.error).toContain("cannot be shared out");
  expect((await post({ entity: "a", cpuCostNs: 5 })).status).toBe(400);
  expect((await post({ entity: "a", cpuCostNs: 10 })).status).toBe(200);
  await node.controller("DELETE /queryWorkloadConfigs/split");
});
