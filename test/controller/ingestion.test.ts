import { afterAll, beforeAll, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { configOf, eventually, ingestionPath, schemaOf, startTestNode, temporaryFolder } from "../support/client.ts";

const folder = temporaryFolder();
let node = null;
beforeAll(async () => {
  node = await startTestNode(folder, { "controller.retention.frequencyInSeconds": "1" });
});
afterAll(async () => {
  await node.close();
  rmSync(folder, { recursive: true });
});

const send = (table, numbers, parameters = "", headers = {}) =>
  node.controller(`POST ${ingestionPath(table)}&${parameters}`, `n\n${numbers.join("\n")}\n`, headers);
const numbersIn = async (table) => (await node.rows(`SELECT n FROM ${table} ORDER BY n`)).flat();

test("a file is added again, only once, or in place of all rows", async () => {
  await node.createTable("modes", { n: "INT" });
  await send("modes", [1]);
  expect((await send("modes", [1], "mode=once")).body).toMatchObject({ numRows: 0, alreadyLoaded: true });
  await send("modes", [2], "mode=once");
  await send("modes", [1]);
  expect(await numbersIn("modes")).toEqual([1, 1, 2]);
  expect((await send("modes", ["bad"], "mode=replace")).status).toBe(400);
  expect((await send("modes", [3], "mode=overwrite")).status).toBe(400);
  expect(await numbersIn("modes")).toEqual([1, 1, 2]);
  await send("modes", [3], "mode=replace");
  await send("modes", [1], "mode=once");
  expect(await numbersIn("modes")).toEqual([1, 3]);
});

test("uploads with one idempotency key add their rows once, even at the same time or after a reload", async () => {
  await node.createTable("keyed", { n: "INT" });
  const retry = (numbers) => send("keyed", numbers, "", { "Idempotency-Key": "k1" });
  const replies = await Promise.all([retry([1]), retry([1]), retry([1])]);
  expect(replies.map(({ status, body }) => [status, body.numRows]).sort()).toEqual([
    [200, 0],
    [200, 0],
    [200, 1],
  ]);
  await node.controller("PUT /tables/keyed", { ...configOf("keyed"), tableIndexConfig: { rangeIndexColumns: ["n"] } });
  expect((await node.controller("POST /segments/keyed/reload")).body.status).toContain("1 of 1");
  expect((await retry([1])).body.alreadyLoaded).toBe(true);
  expect((await retry([2])).status).toBe(409);
  expect(await numbersIn("keyed")).toEqual([1]);
});

test("a named upload replaces all the segments of its namesake, and no others", async () => {
  await node.controller("POST /schemas", schemaOf("named", { n: "INT" }));
  const segmentPartitionConfig = { columnPartitionMap: { n: { functionName: "Modulo", numPartitions: 2 } } };
  await node.controller("POST /tables", { ...configOf("named"), tableIndexConfig: { segmentPartitionConfig } });
  await send("named", [1, 2], "segmentName=monday");
  await send("named", [3], "segmentName=tuesday");
  await send("named", [4], "segmentName=monday");
  expect(await node.rows("SELECT n, $segmentName FROM named ORDER BY n")).toEqual([
    [3, "tuesday"],
    [4, "monday"],
  ]);
  expect((await send("named", [5], "segmentName=../x")).status).toBe(400);
});

test("the controller sweeps expired segments", async () => {
  await node.controller("POST /schemas", schemaOf("brief", { n: "LONG" }));
  const segmentsConfig = {
    timeColumnName: "n",
    timeType: "SECONDS",
    retentionTimeUnit: "HOURS",
    retentionTimeValue: 1,
  };
  await node.controller("POST /tables", { ...configOf("brief"), segmentsConfig });
  const now = Math.floor(Date.now() / 1000);
  await send("brief", [now]);
  expect((await send("brief", [now - 7200])).body.notes[0]).toContain("older than the retention");
  await eventually(async () => (await numbersIn("brief")).length === 1);
  expect(await numbersIn("brief")).toEqual([now]);
});

const transform = (transformFunction) => ({
  ingestionConfig: { transformConfigs: [{ columnName: "m", transformFunction }] },
});

test.each([
  [transform("nosuch(n)"), "nosuch"],
  [transform("n +"), "not valid"],
  [transform("m + 1"), "its own result"],
  [{ ingestionConfig: { filterConfig: { filterFunction: "n + 1" } } }, "not BOOLEAN"],
  [
    {
      tableIndexConfig: {
        segmentPartitionConfig: { columnPartitionMap: { n: { functionName: "x", numPartitions: 2 } } },
      },
    },
    "function x",
  ],
  [{ tableIndexConfig: { sortedColumn: ["n", "m"] } }, "one column"],
  [{ fieldConfigList: [{ name: "z", indexes: { bloom: {} } }] }, "column z"],
  [{ segmentsConfig: { timeColumnName: "n", retentionTimeUnit: "DAYS", retentionTimeValue: 1 } }, "Retention needs"],
])("%j is refused when the table is made", async (config, message) => {
  await node.controller("POST /schemas", schemaOf("refused", { n: "INT", m: "INT" }));
  const { status, body } = await node.controller("POST /tables", { ...configOf("refused"), ...config });
  expect([status, body.error]).toEqual([400, expect.stringContaining(message)]);
});

test.each([
  "toEpochDays(other)",
  "jsonPathLong(other, '$.a', 0)",
  "jsonFormat(other)",
  "fromDateTime(other, 'yyyy')",
  "arrayLength(other)",
  "arrayElementAtInt(other, 1)",
  "CASE WHEN other > 1 THEN other / 2 ELSE length(another) END",
])("%s may read fields whose types only a file will tell", async (expression) => {
  await node.controller("POST /schemas", schemaOf("open", { n: "INT", m: "INT" }));
  const { body } = await node.controller("POST /tables/validate", { ...configOf("open"), ...transform(expression) });
  expect(body.error).toBeUndefined();
});

test("a path on the node is never read", async () => {
  await node.createTable("remote", { n: "INT" });
  const from = (address) =>
    node.controller(`POST /ingestFromURI?tableNameWithType=remote_OFFLINE&sourceURIStr=${address}`);
  expect((await from(`file://${folder}/catalog.sqlite`)).status).toBe(400);
  expect((await from("")).status).toBe(400);
});
