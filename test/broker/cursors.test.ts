// Cursors, through a node's HTTP port.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, numbersCsv, startTestNode, temporaryFolder } from "../support/client.ts";

const ROW_COUNT = 40_000;
const USERS = "controller.admin.access.control.principals";
const folder = temporaryFolder();
const stored = join(folder, "cursors");
const [admin, ann, bob] = ["admin", "ann", "bob"].map((name) => ({ authorization: `Bearer token-of-${name}` }));
let node = null;

const open = async (sql, numRows = 2) =>
  (await node.broker(`POST /query?getCursor=true&numRows=${numRows}`, { sql }, ann)).body;
const ask = (request, user = ann) => node.broker(request, undefined, user);
const deleteAll = () => ask(`DELETE /responseStore?expiredBefore=${Number.MAX_SAFE_INTEGER}`, admin);

async function configured(key, value) {
  await deleteAll();
  await node.controller("POST /cluster/configs", { [key]: value }, admin);
  return { [Symbol.asyncDispose]: () => node.controller(`DELETE /cluster/configs/${key}`, undefined, admin) };
}

beforeAll(async () => {
  await (await startTestNode(folder)).close();
  mkdirSync(stored);
  writeFileSync(join(stored, "1"), ",[1]");
  node = await startTestNode(folder, {
    [USERS]: "admin,ann,bob",
    [`${USERS}.admin.token`]: "token-of-admin",
    [`${USERS}.ann.token`]: "token-of-ann",
    [`${USERS}.ann.permissions`]: "READ",
    [`${USERS}.bob.token`]: "token-of-bob",
    [`${USERS}.bob.permissions`]: "READ",
  });
  await node.createTable("numbers", { n: "INT" }, admin);
  await node.upload("numbers", numbersCsv(ROW_COUNT), undefined, admin);
});

afterAll(async () => {
  await node.close();
  rmSync(folder, { recursive: true });
});

test("what an earlier run left is gone", () => {
  expect(existsSync(join(stored, "1"))).toBe(false);
});

test("any page has exactly its rows, whatever brackets and quotes they hold", async () => {
  const text = '],["é\\\\"] [\\';
  const first = await open(`SELECT n, '${text}', ARRAY[n, 1] FROM numbers ORDER BY n`, 3);
  const rowsFrom = (offset, length) =>
    Array.from({ length }, (_, index) => [offset + index, text, [offset + index, 1]]);
  expect(first).toMatchObject({ offset: 0, numRows: 3, numRowsResultSet: ROW_COUNT, brokerHost: "localhost" });
  expect(first.resultTable.rows).toEqual(rowsFrom(0, 3));
  expect(first.bytesWritten).toBeGreaterThan(2 ** 20);
  expect(statSync(join(stored, first.requestId))).toMatchObject({ size: first.bytesWritten, mode: 0o100600 });
  for (const [offset, asked] of [
    [0, ROW_COUNT],
    [1, 1],
    [8191, 8194],
    [16_384, 7],
    [ROW_COUNT - 1, 5],
  ]) {
    const { body } = await ask(`GET /responseStore/${first.requestId}/results?offset=${offset}&numRows=${asked}`);
    const numRows = Math.min(asked, ROW_COUNT - offset);
    expect(body).toMatchObject({ offset, numRows, exceptions: [] });
    expect(body.resultTable.rows).toEqual(rowsFrom(offset, numRows));
  }
  expect((await ask(`GET /responseStore/${first.requestId}/results?offset=${ROW_COUNT}`)).status).toBe(500);
  expect((await ask(`GET /responseStore/${first.requestId}/results?offset=-1`)).status).toBe(400);
});

test("options ask for a cursor too, and only in JSON", async () => {
  const sql = "SET getCursor=true; SET cursorNumRows=1; SELECT n FROM numbers ORDER BY n LIMIT 4";
  const { body } = await node.broker("POST /query/sql", { sql }, ann);
  expect(body).toMatchObject({ resultTable: { rows: [[0]] }, numRowsResultSet: 4 });
  expect((await node.broker("POST /query/sql", { sql }, { ...ann, accept: "text/csv" })).status).toBe(400);
});

test("an empty result has no table, and a failed query leaves nothing", async () => {
  await deleteAll();
  const empty = await open("SELECT n FROM numbers WHERE n < 0");
  expect(empty).not.toHaveProperty("resultTable");
  expect((await ask(`GET /responseStore/${empty.requestId}/results?offset=0`)).body.numRows).toBe(0);
  const failed = await open("SELECT CAST(concat('x', CAST(n AS VARCHAR)) AS INT) FROM numbers");
  expect(failed.exceptions).toHaveLength(1);
  expect(readdirSync(stored)).toEqual([empty.requestId]);
});

test("a cursor is for its owner and administrators, until it is deleted", async () => {
  const path = `/responseStore/${(await open("SELECT 1")).requestId}`;
  const requests = [`GET ${path}/`, `GET ${path}/results`, `DELETE ${path}`];
  for (const request of requests) expect((await ask(request, bob)).status).toBe(404);
  await ask(`DELETE /responseStore?expiredBefore=${Number.MAX_SAFE_INTEGER}`, bob);
  expect((await ask("GET /responseStore", bob)).body).toEqual([]);
  expect((await ask(`GET ${path}`, admin)).body.numRows).toBe(1);
  for (const request of requests) expect((await ask(request)).status).toBe(200);
  for (const request of requests) expect((await ask(request)).status).toBe(404);
});

test("a cursor expires, and its place is then free", async () => {
  await using _life = await configured("pinot.broker.cursor.response.store.expiration", "1s");
  await using _count = await configured("solera.cursor.max.count", "1");
  const { requestId, submissionTimeMs, expirationTimeMs } = await open("SELECT 1");
  expect(expirationTimeMs - submissionTimeMs).toBe(1000);
  await eventually(async () => (await ask(`GET /responseStore/${requestId}`)).status === 404);
  expect((await open("SELECT 2")).resultTable.rows).toEqual([[2]]);
  await eventually(() => !existsSync(join(stored, requestId)));
});

test.each([
  ["solera.cursor.max.count", "1"],
  ["solera.cursor.max.bytes", "400000"],
])("past %s a new cursor is refused, and the old one stays", async (key, value) => {
  await using _limit = await configured(key, value);
  const { requestId } = await open("SELECT n FROM numbers");
  const [refusal] = (await open("SELECT n FROM numbers")).exceptions;
  expect(refusal).toEqual({ errorCode: 245, message: expect.stringContaining(key) });
  expect(readdirSync(stored)).toEqual([requestId]);
  await ask(`DELETE /responseStore/${requestId}`);
  expect((await open("SELECT n FROM numbers")).exceptions).toEqual([]);
});
