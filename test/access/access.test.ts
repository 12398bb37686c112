// Users with credentials, tables and permissions, on a running node.
import { afterAll, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { configOf, eventually, numbersCsv, schemaOf, startTestNode, temporaryFolder } from "../support/client.ts";

const USERS = "controller.admin.access.control.principals";
const basic = (name, password) => ({ authorization: `Basic ${Buffer.from(`${name}:${password}`).toString("base64")}` });
const admin = basic("admin", "pä:ss");
const reader = { authorization: "Bearer reader-token" };
const writer = basic("writer", "other");
const folder = temporaryFolder();
const node = await startTestNode(folder, {
  "solera.log.level": "silent",
  [USERS]: "admin, reader, writer",
  [`${USERS}.admin.password`]: "pä:ss",
  [`${USERS}.reader.token`]: "reader-token",
  [`${USERS}.reader.tables`]: "orders_OFFLINE",
  [`${USERS}.reader.permissions`]: "read",
  [`${USERS}.writer.password`]: "other",
  [`${USERS}.writer.excludeTables`]: "SALARIES",
});
for (const table of ["orders", "salaries"]) {
  await node.createTable(table, { n: "INT" }, admin);
  await node.upload(table, numbersCsv(table === "orders" ? 100_000 : 3), undefined, admin);
}

afterAll(async () => {
  await node.close();
  rmSync(folder, { recursive: true });
});

test("both ports ask for credentials, but for their health", async () => {
  for (const send of [node.broker, node.controller]) {
    expect((await send("GET /health")).status).toBe(200);
    for (const headers of [{}, basic("admin", "wrong"), basic("reader", ""), { authorization: "Bearer other" }]) {
      const reply = await send("GET /queries", undefined, headers);
      expect([reply.status, reply.headers.get("www-authenticate")]).toEqual([401, expect.stringMatching(/^Basic/)]);
    }
  }
});

test.each([
  "SELECT count(*) FROM salaries",
  "SELECT count(*) FROM Salaries_OFFLINE",
  "SELECT count(*) FROM orders WHERE n IN (SELECT n FROM salaries)",
  "WITH orders AS (SELECT * FROM salaries) SELECT * FROM orders",
  "EXPLAIN PLAN FOR SELECT * FROM salaries",
  "DESCRIBE salaries",
])("%s is for those who have the table", async (sql) => {
  expect((await node.broker("POST /query", { sql }, admin)).body.exceptions).toEqual([]);
  for (const user of [reader, writer]) {
    for (const reply of [
      await node.broker("POST /query", { sql }, user),
      await node.controller("POST /sql", { sql, queryOptions: "useMultistageEngine=true" }, user),
    ]) {
      expect([reply.status, reply.body.exceptions[0].errorCode]).toEqual([403, 180]);
    }
  }
});

test("a body of unknown length keeps its caller", async () => {
  const body = new Blob([JSON.stringify({ sql: "SELECT count(*) FROM orders" })])
    .stream()
    .pipeThrough(new TransformStream());
  expect((await node.broker("POST /query", body, reader)).body.resultTable.rows).toEqual([[100_000]]);
});

test("views of the catalog show only the caller's tables", async () => {
  for (const sql of ["SHOW TABLES", "SELECT DISTINCT table_name FROM information_schema.columns"]) {
    expect(await node.rows(sql, reader)).toEqual([["orders"]]);
  }
  expect((await node.broker("POST /query", { sql: "SELECT * FROM salaris" }, admin)).text).toContain("salaries");
  expect((await node.broker("POST /query", { sql: "SELECT * FROM salaris" }, reader)).text).not.toContain("salaries");
  for (const path of ["/tables", "/schemas", "/tableConfigs", "/v2/brokers/tables", "/tables/livebrokers"]) {
    const { text } = await node.controller(`GET ${path}`, undefined, reader);
    expect([path, text.includes("orders"), text.includes("salaries")]).toEqual([path, true, false]);
  }
});

test.each([
  ["GET /tables/orders/schema", 200, 200],
  ["GET /tables/orders", 200, 200],
  ["GET /tables/salaries", 403, 403],
  ["GET /tables/sal%61ries_OFFLINE/size/", 403, 403],
  ["GET /schemas/default.salaries", 403, 403],
  ["GET /segments/salaries", 403, 403],
  ["POST /segments/orders/reload", 403, 200],
  ["DELETE /tables/salaries", 403, 403],
  ["DELETE /databases/default", 403, 403],
  ["GET /cluster/configs", 403, 403],
  ["GET /an/endpoint/without/a/rule", 403, 403],
])("%s gives the reader %d and the writer %d", async (request, ...statuses) => {
  const replies = [
    await node.controller(request, undefined, reader),
    await node.controller(request, undefined, writer),
  ];
  expect(replies.map(({ status }) => status)).toEqual(statuses);
});

test("a table that is named in a body or a parameter is checked too", async () => {
  expect((await node.controller("POST /schemas", schemaOf("salaries", { n: "INT" }), writer)).status).toBe(403);
  expect((await node.controller("POST /schemas", schemaOf("fresh", { n: "INT" }), reader)).status).toBe(403);
  expect((await node.controller("POST /tables/validate", configOf("salaries"), reader)).status).toBe(403);
  expect((await node.upload("salaries", numbersCsv(1), undefined, writer)).status).toBe(403);
  expect((await node.upload("orders", numbersCsv(1), undefined, reader)).status).toBe(403);
  expect(await node.rows("SELECT count(*) FROM salaries", admin)).toEqual([[3]]);
});

test("a query is seen and cancelled only by its user and by administrators", async () => {
  const sql =
    "SET timeoutMs=60000; SELECT count(*) FROM orders a JOIN orders b ON mod(a.n + b.n, 7) = mod(a.n * 1.5, b.n + 1)";
  const pending = node.broker("POST /query", { sql }, reader);
  const listed = async (user) => Object.keys((await node.broker("GET /queries", undefined, user)).body);
  const id = await eventually(async () => (await listed(reader))[0]);
  expect([await listed(admin), await listed(writer)]).toEqual([[id], []]);
  expect((await node.controller("GET /queries", undefined, writer)).text).not.toContain(id);
  expect((await node.broker(`DELETE /query/${id}`, undefined, writer)).status).toBe(404);
  expect((await node.broker(`DELETE /query/${id}`, undefined, reader)).status).toBe(200);
  expect((await pending).body.exceptions[0].errorCode).toBe(503);
});

test("secrets stay out of replies, and a mask is not stored in their place", async () => {
  const secrets = { "store.secretKey": "hush", "store.url": "postgres://me:hush@localhost/db" };
  const config = { ...configOf("orders"), metadata: { customConfigs: secrets }, extra: secrets };
  expect((await node.controller("PUT /tables/orders", config, admin)).text).not.toContain("hush");
  await node.controller("POST /cluster/configs", secrets, admin);
  for (const path of ["/tables/orders", "/tableConfigs/orders", "/cluster/configs"]) {
    const { text } = await node.controller(`GET ${path}`, undefined, admin);
    expect(text).toContain("postgres://me:*****@localhost/db");
    expect(text).not.toContain("hush");
  }
  const read = (await node.controller("GET /tables/orders", undefined, admin)).body.OFFLINE;
  expect((await node.controller("PUT /tables/orders", read, admin)).body.error).toContain("Send the secret");
  expect((await node.controller("POST /cluster/configs", { [USERS]: "me" }, admin)).status).toBe(400);
});
