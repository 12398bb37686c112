// Placement and recovery on a cluster of real processes, with the default catalog and store.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, numbersCsv } from "../support/client.ts";
import { startCluster } from "../support/cluster.ts";

const SUM = "SELECT COUNT(*), SUM(n) FROM numbers";
const LOAD_COUNT = 6;
const ANSWER = [[LOAD_COUNT * 1000, LOAD_COUNT * 499_500]];

let cluster = null;

beforeAll(async () => {
  cluster = await startCluster({ brokers: 2, servers: 2 });
});
afterAll(() => cluster.close());

const filesOf = (server) => readdirSync(join(server.folder, "replicas")).filter((name) => name.endsWith(".segment"));
const askEveryBroker = (sql) => Promise.all(cluster.brokers.map((broker) => cluster.clientOf(broker).rows(sql)));

/** The servers that serve each segment. */
async function holdersOf(table) {
  const { body } = await cluster.client.controller(`GET /tables/${table}/externalview`);
  return Object.values(body.OFFLINE).map((servers) => Object.keys(servers));
}

/** Asks over and over while `disturb` runs. No answer may be an error or wrong. */
async function underLoad(disturb) {
  let isDone = false;
  const asking = (async () => {
    while (!isDone) expect(await cluster.client.rows(SUM)).toEqual(ANSWER);
  })();
  const disturbing = disturb().finally(() => {
    isDone = true;
  });
  await Promise.all([asking, disturbing]);
}

test("an upload returns when every broker sees it, and its segments spread evenly", async () => {
  await cluster.createTable("numbers", { n: "INT" });
  expect(await askEveryBroker("SELECT COUNT(*) FROM numbers")).toEqual([[[0]], [[0]]]);
  for (let count = 1; count <= LOAD_COUNT; count++) {
    expect((await cluster.client.upload("numbers", numbersCsv(1000))).status).toBe(200);
    const expected = [[count * 1000, count * 499_500]];
    expect(await askEveryBroker(SUM)).toEqual([expected, expected]);
  }
  expect(cluster.servers.map((server) => filesOf(server).length)).toEqual([3, 3]);
});

test("the controller shows the nodes, relays queries, and passes its configuration on", async () => {
  const { controller } = cluster.client;
  const ids = (nodes) => nodes.map(({ id }) => id).sort();
  const everyNode = ids([...cluster.controllers, ...cluster.brokers, ...cluster.servers]);
  expect((await controller("GET /liveinstances")).body.instances.sort()).toEqual(everyNode);
  expect((await controller("GET /brokers/tables/numbers")).body).toEqual(ids(cluster.brokers));
  expect((await controller("POST /sql", { sql: SUM })).body.resultTable.rows).toEqual(ANSWER);
  expect(Object.keys((await controller("GET /queries")).body)).toEqual(ids(cluster.brokers));
  expect((await fetch(`${cluster.servers[0].url}/health`)).status).toBe(200);

  await controller("POST /cluster/configs", { "enable.case.insensitive": "false" });
  for (const broker of cluster.brokers) {
    const { body } = await cluster.clientOf(broker).broker("POST /query", { sql: "SELECT N FROM numbers" });
    expect(body.exceptions).toHaveLength(1);
  }
  await controller("DELETE /cluster/configs/enable.case.insensitive");
});

test("a new server takes its share, and the others drop theirs, with no query failing", async () => {
  await underLoad(async () => {
    await cluster.add("server");
    await eventually(() => cluster.servers.every((server) => filesOf(server).length === 2));
  });
});

test("a server hands over its only copies on SIGTERM, and fetches them again onto an empty disk", async () => {
  const [server] = cluster.servers;
  await underLoad(async () => {
    expect(await server.stop()).toBe(0);
    expect((await holdersOf("numbers")).every((holders) => holders.length > 0)).toBe(true);
    rmSync(server.folder, { recursive: true });
    await server.start();
    await eventually(() => cluster.servers.every((each) => filesOf(each).length === 2));
  });
});

test("a damaged file is fetched again", async () => {
  const [server] = cluster.servers;
  const path = join(server.folder, "replicas", filesOf(server)[0]);
  const whole = readFileSync(path);
  await server.stop("SIGKILL");
  writeFileSync(path, Buffer.from(whole).fill(7, 16, 64));
  await server.start();
  await eventually(async () => {
    const { body } = await cluster.client.broker("POST /query", { sql: SUM });
    for (const { message } of body.exceptions) expect(message).not.toContain("delete the segment");
    if (body.exceptions.length > 0) return false;
    expect(body.resultTable.rows).toEqual(ANSWER);
    return server.output.includes("is damaged") && filesOf(server).length === 2;
  });
  expect(readFileSync(path)).toEqual(whole);
});

test("tags decide which servers hold a tenant's tables, and a dimension table is on all of its tenant's", async () => {
  const { controller, upload, rows } = cluster.client;
  const [first, second] = cluster.servers;
  await cluster.createTable("own", { n: "INT" }, { tenants: { server: "blue" } });
  expect((await upload("own", numbersCsv(10))).body.error).toContain("No live server has the tag blue_OFFLINE");
  await controller(`PUT /instances/${first.id}/updateTags?tags=blue_OFFLINE,DefaultTenant_OFFLINE`);
  await upload("own", numbersCsv(10));
  expect(await holdersOf("own")).toEqual([[first.id]]);
  expect((await controller("GET /tenants")).body.SERVER_TENANTS).toEqual(["DefaultTenant", "blue"]);

  await controller(`PUT /instances/${second.id}/updateTags?tags=blue_OFFLINE,DefaultTenant_OFFLINE`);
  await controller(`PUT /instances/${first.id}/updateTags?tags=DefaultTenant_OFFLINE`);
  await eventually(async () => (await holdersOf("own")).join() === second.id);
  expect(await rows("SELECT SUM(n) FROM own")).toEqual([[45]]);

  await cluster.createTable("small", { n: "INT" }, { isDimTable: true }, { primaryKeyColumns: ["n"] });
  await upload("small", numbersCsv(10));
  expect((await holdersOf("small")).map((holders) => holders.length)).toEqual([3]);
  for (const table of ["own", "small"]) await controller(`DELETE /tables/${table}`);
});

test("queries go on while the controller is down, and it comes back to the same cluster", async () => {
  const [controller] = cluster.controllers;
  await underLoad(async () => {
    await controller.stop("SIGKILL");
    expect(await askEveryBroker(SUM)).toEqual([ANSWER, ANSWER]);
    await controller.start();
  });
  await cluster.client.controller("DELETE /segments/numbers");
  expect(await askEveryBroker("SELECT COUNT(*) FROM numbers")).toEqual([[[0]], [[0]]]);
  await eventually(() => cluster.servers.every((server) => filesOf(server).length === 0));
  expect(readdirSync(join(controller.folder, "segments"))).toEqual([]);
});

test("two servers cannot share a data folder", async () => {
  await expect(cluster.add("server", "--data-dir", cluster.servers[0].folder)).rejects.toThrow("Another Solera");
});
