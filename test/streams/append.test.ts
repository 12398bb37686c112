// Appending rows over HTTP, and merging their segments while queries run.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { configOf, eventually, schemaOf, startTestNode, temporaryFolder } from "../support/client.ts";

const folder = temporaryFolder();
let node = null;
beforeAll(async () => {
  node = await startTestNode(folder);
});
afterAll(async () => {
  await node.close();
  rmSync(folder, { recursive: true });
});

const append = (table, body, headers) => node.controller(`POST /tables/${table}/rows`, body, headers);
const segmentsOf = async (table) => (await node.controller(`GET /segments/${table}`)).body[0].OFFLINE;

test("rows come as JSON lines, an array or CSV, and a bad one keeps out the whole request", async () => {
  await node.createTable("notes", { n: "INT", text: "STRING" });
  expect((await append("notes", '{"n":1,"text":"a"}\n{"n":2}')).body).toEqual({ numRows: 2 });
  expect((await append("notes", '[{"n":3,"text":"c"}]')).body).toEqual({ numRows: 1 });
  expect((await append("notes", "n,text\n4,d\n", { "content-type": "text/csv" })).body).toEqual({ numRows: 1 });
  const refused = await append("notes", '{"n":5}\n{"n":"six"}');
  expect([refused.status, refused.body.error]).toEqual([400, 'the body, row 2, column n: "six" is not an INT.']);
  expect((await append("nowhere", "{}")).status).toBe(404);
  expect(await node.rows("SELECT count(*), sum(n), count(text) FROM notes")).toEqual([[4, 10, 3]]);
});

test("a transform sees an object or a list of them as JSON", async () => {
  await node.controller("POST /schemas", schemaOf("nested", { whole: "JSON", list: "STRING", part: "STRING" }));
  const functions = { whole: "jsonFormat(event)", list: "jsonFormat(items)", part: "jsonPathString(event, '$.a')" };
  const transformConfigs = Object.entries(functions).map(([columnName, transformFunction]) => ({
    columnName,
    transformFunction,
  }));
  await node.controller("POST /tables", { ...configOf("nested"), ingestionConfig: { transformConfigs } });
  const [event, items] = ['{"a":"x","id":9007199254740993}', '[{"b":1}]'];
  await append("nested", `{"event":${event},"items":${items}}`);
  expect(await node.rows("SELECT whole, list, part FROM nested")).toEqual([[event, items, "x"]]);
});

test("an idempotency key adds its rows once, though requests race and the node restarts", async () => {
  await node.createTable("once", { n: "INT" });
  const send = (body) => append("once", body, { "idempotency-key": "k" });
  const replies = await Promise.all([1, 2, 3].map(() => send('{"n":1}')));
  expect(replies.map(({ body }) => body.numRows).sort()).toEqual([0, 0, 1]);
  await node.close();
  node = await startTestNode(folder);
  expect((await send('{"n":1}')).body).toEqual({ numRows: 0, alreadyLoaded: true });
  expect((await send('{"n":2}')).status).toBe(409);
  expect(await node.rows("SELECT n FROM once")).toEqual([[1]]);
});

test("merging keeps rows, partitions, indexes and statistics, and no query sees a row twice or not at all", async () => {
  await node.controller("POST /schemas", schemaOf("events", { n: "INT", part: "INT", tag: "STRING" }));
  const segmentPartitionConfig = { columnPartitionMap: { part: { functionName: "Modulo", numPartitions: 2 } } };
  const tableIndexConfig = { invertedIndexColumns: ["tag"], segmentPartitionConfig };
  expect((await node.controller("POST /tables", { ...configOf("events"), tableIndexConfig })).status).toBe(200);
  for (let n = 0; n < 40; n += 2) {
    await append("events", `{"n":${n},"part":0,"tag":"t${n}"}{"n":${n + 1},"part":1}`);
    expect(await node.rows("SELECT count(*), count(DISTINCT n) FROM events WHERE n >= 0")).toEqual([[n + 2, n + 2]]);
  }
  await eventually(async () => {
    expect(await node.rows("SELECT sum(n) FROM events")).toEqual([[780]]);
    return (await segmentsOf("events")).length < 16;
  });
  expect(await node.rows("SELECT count(tag), count(DISTINCT tag) FROM events")).toEqual([[20, 20]]);
  const mixed = "SELECT $segmentName FROM events GROUP BY 1 HAVING min(part) < max(part)";
  expect(await node.rows(mixed)).toEqual([]);
  const { body } = await node.controller("POST /segments/events/reload");
  expect(body.status).toContain(": 0 of");
  await node.controller("DELETE /databases/default");
  await eventually(() => readdirSync(join(folder, "segments")).length === 0);
});
