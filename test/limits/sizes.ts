// Sizes past 31 and 32 bits. It needs 10 GiB of memory and 10 GiB of disk, so only `bun run test:sizes` runs it.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { startCappedNode } from "./capped-node.ts";

const GIB = 2 ** 30;
const TEXT_BYTES = 4096;
const ROWS_PER_FILE = 2 ** 16;
const FILE_COUNT = 18;
const ROW_COUNT = FILE_COUNT * ROWS_PER_FILE;
const HALF = ROW_COUNT / 2;
const CAPS = { bytesMax: 10 * GIB, processorMsMax: 300_000 };

const FILLER = "x".repeat(TEXT_BYTES - 16);
/** Both ends tell the row, so a text that is read from the wrong place shows. */
const textOf = (n) => `${String(n).padStart(8, "0")}${FILLER}${String(n).padStart(8, "0")}`;
const END_OF_TEXT = `CAST(substr(s, ${TEXT_BYTES - 8}) AS LONG)`;
const sumBelow = (count) => (count * (count - 1)) / 2;

let node = null;
beforeAll(async () => {
  node = await startCappedNode(
    "pinot.broker.timeoutMs=900000",
    `solera.node.max.memory.bytes=${12 * GIB}`,
    `solera.query.max.memory.bytes=${9 * GIB}`,
  );
  await node.createTable("big", { n: "LONG", s: "STRING" });
  for (let first = 0; first < ROW_COUNT; first += ROWS_PER_FILE) {
    const lines = Array.from({ length: ROWS_PER_FILE }, (_, row) => `${first + row},${textOf(first + row)}\n`);
    expect((await node.upload("big", `n,s\n${lines.join("")}`)).status).toBe(200);
  }
}, 900_000);
afterAll(() => node[Symbol.asyncDispose]());

/** The most that operators of one type took, as the reply's stats tell. */
async function allocatedBy(type, sql) {
  const { result } = await node.within(CAPS, () => node.broker("POST /query", { sql }));
  expect(result.body.exceptions).toEqual([]);
  const largest = ({ children = [], ...stats }) =>
    Math.max(stats.type === type ? stats.allocatedMemoryBytes : 0, ...children.map(largest));
  const bytes = largest(result.body.stageStats);
  console.log(`${type} took ${(bytes / GIB).toFixed(1)} GiB`);
  return { bytes, rows: result.body.resultTable.rows };
}

test("a table of more than 4 GiB is scanned and searched", async () => {
  const segments = join(node.folder, "solera-data", "segments");
  const byteLength = readdirSync(segments).reduce((sum, name) => sum + statSync(join(segments, name)).size, 0);
  expect(byteLength).toBeGreaterThan(4 * GIB);
  expect(await node.rows(`SELECT sum(length(s)), sum(${END_OF_TEXT}) FROM big`)).toEqual([
    [ROW_COUNT * TEXT_BYTES, sumBelow(ROW_COUNT)],
  ]);
  expect(await node.rows(`SELECT s FROM big WHERE n = ${ROW_COUNT - 1}`)).toEqual([[textOf(ROW_COUNT - 1)]]);
});

const groupingOf = (count) =>
  `SELECT count(*), sum(${END_OF_TEXT} * c) FROM (SELECT s, count(*) AS c FROM big WHERE n < ${count} GROUP BY s)`;

test.each([
  ["AGGREGATE", groupingOf(HALF), [HALF, sumBelow(HALF)]],
  [
    "HASH_JOIN",
    `SELECT /*+ joinOptions(join_strategy='hash') */ count(*), sum(b.n) FROM big a JOIN big b ON a.s = b.s WHERE b.n < ${HALF}`,
    [HALF, sumBelow(HALF)],
  ],
  [
    "WINDOW",
    `SELECT count(*), sum(${END_OF_TEXT}) FROM (SELECT s, n, row_number() OVER (ORDER BY n DESC) AS r FROM big WHERE n < ${HALF})
      WHERE r = ${HALF} - n`,
    [HALF, sumBelow(HALF)],
  ],
])("%s holds more than 2 GiB in one arena", async (type, sql, row) => {
  const { bytes, rows } = await allocatedBy(type, sql);
  expect(rows).toEqual([row]);
  expect(bytes).toBeGreaterThan(2 * GIB);
});

test("one query holds more than 4 GiB, in several arenas", async () => {
  const { bytes, rows } = await allocatedBy("AGGREGATE", `SET stageParallelism = 3; ${groupingOf(ROW_COUNT)}`);
  expect(rows).toEqual([[ROW_COUNT, sumBelow(ROW_COUNT)]]);
  expect(bytes).toBeGreaterThan(4 * GIB);
});

test("one arena is not enough for it, and the error says what is", async () => {
  const { body } = await node.broker("POST /query", { sql: groupingOf(ROW_COUNT) });
  expect(body.exceptions).toEqual([{ errorCode: 245, message: expect.stringContaining("stageParallelism") }]);
});
