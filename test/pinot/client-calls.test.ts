// The HTTP calls of the clients that the integration tests do not run, made as a user who may read one table.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { startTestNode, temporaryFolder } from "../support/client.ts";

const USERS = "controller.admin.access.control.principals";
const folder = temporaryFolder();
const admin = { authorization: `Basic ${btoa("admin:first password")}` };
const reader = { authorization: `Basic ${btoa("reader:second password")}`, Database: "default" };
let node = null;

const read = (request) => node.controller(request, undefined, reader);
const query = async (body) => (await node.broker("POST /query/sql", body, reader)).body;

beforeAll(async () => {
  node = await startTestNode(folder, {
    [USERS]: "admin,reader",
    [`${USERS}.admin.password`]: "first password",
    [`${USERS}.reader.password`]: "second password",
    [`${USERS}.reader.tables`]: "pets",
    [`${USERS}.reader.permissions`]: "READ",
  });
  await node.createTable("pets", { name: "STRING", born: "TIMESTAMP" }, admin);
  await node.createTable("owners", { name: "STRING" }, admin);
  await node.upload("pets", "name,born\nRex,2023-05-06 07:08:09\n", undefined, admin);
});

afterAll(async () => {
  await node.close();
  rmSync(folder, { recursive: true });
});

test("pinotdb and its SQLAlchemy dialect", async () => {
  const sql = "SELECT born FROM pets OPTION(preserveType='true')";
  expect(await query({ sql, queryOptions: ";useMultistageEngine=true" })).toMatchObject({
    numServersQueried: 1,
    numServersResponded: 1,
    resultTable: { rows: [["2023-05-06 07:08:09.0"]] },
  });
  expect(await query({ sql: "SELECT" })).toMatchObject({ numServersQueried: 0, numServersResponded: 0 });
  expect((await read("GET /tables")).body).toEqual({ tables: ["pets"] });
  const { dimensionFieldSpecs } = (await read("GET /tables/pets/schema")).body;
  expect(dimensionFieldSpecs[1]).toMatchObject({ name: "born", dataType: "TIMESTAMP" });
});

test("the Go client, which decodes counters as integers", async () => {
  const queryOptions = "groupByMode=sql;responseFormat=sql;useMultistageEngine=true;timeoutMs=60000";
  const reply = await query({ sql: "SELECT name FROM pets", queryOptions, trace: "true" });
  expect(reply).toMatchObject({ exceptions: [], traceInfo: {}, numGroupsLimitReached: false });
  expect(Object.values(reply).filter((value) => typeof value === "number" && !Number.isInteger(value))).toEqual([]);
  const port = Number(new URL(node.brokerUrl).port);
  expect((await read("GET /v2/brokers/tables?state=ONLINE")).body).toMatchObject({
    pets: [{ host: "localhost", port }],
  });
});

test("Grafana's plugin, which probes for endpoints", async () => {
  const statusOf = async (url) => (await fetch(url, { method: "HEAD", headers: reader })).status;
  expect(await statusOf(`${node.controllerUrl}/mytables`)).toBe(404);
  expect(await statusOf(`${node.brokerUrl}/timeseries/api/v1/query_range`)).toBe(404);
  expect((await read("GET /databases")).body).toEqual(["default"]);
  expect((await read("GET /tables/pets")).body.OFFLINE.tableName).toBe("pets_OFFLINE");
  expect((await read("GET /tables/pets/metadata")).body).toMatchObject({ numRows: 1, numSegments: 1 });
  const reply = await query({ sql: "SELECT name FROM pets;\nSET useMultistageEngine=true;", trace: true });
  expect(reply).toMatchObject({ resultTable: { rows: [["Rex"]] }, stageStats: expect.any(Object) });
});

test("checking a query shows nothing of another's table", async () => {
  const body = { sql: "SELECT nam FROM owners" };
  expect((await node.controller("POST /validateMultiStageQuery", body, reader)).body[0].errorCode).toBe(
    "ACCESS_DENIED",
  );
  expect((await node.controller("POST /query/tableNames", body, reader)).status).toBe(403);
  expect((await node.broker("GET /debug/routingTable/owners", undefined, reader)).status).toBe(403);
  expect((await read("PUT /tables/pets/state?state=disable")).status).toBe(403);
});
