// What a soak's clients do. Each activity checks its outcome, and the tables stay the same size.
import { expect } from "bun:test";
import { once } from "node:events";
import { connect } from "node:net";
import { BATCH_COLUMNS, rowsOfBatch } from "../chaos/ledger.ts";
import { anyQuestion, csvOf, SHUFFLED } from "../chaos/questions.ts";
import { any } from "../sql/fuzz/tables.ts";
import { eventually, ingestionPath } from "../support/client.ts";

const [EXECUTION, RESOURCE_LIMIT, TIMEOUT, CANCELLED] = [200, 245, 250, 503];
/** Works for minutes before its first row. */
const ENDLESS = "SELECT count(*) FROM orders a JOIN orders b ON mod(a.id + b.id, 7) = mod(a.id * 1.5, b.id + 1)";
/** Gives gigabytes at once. */
const FLOOD = `SELECT ${SHUFFLED} a.note, b.note FROM orders a JOIN orders b ON a.shop = b.shop LIMIT 100000000`;
/** The machine may stall. */
const PATIENT = "timeoutMs=120000";

const anyBatch = (random) => rowsOfBatch(random.below(1000));

async function ask(client, sql, options = PATIENT, path = "/query") {
  return (await client.broker(`POST ${path}`, { sql, queryOptions: options })).body;
}

async function expectError(replying, errorCode) {
  expect((await replying).exceptions).toMatchObject([{ errorCode }]);
}

async function expectSuccess(replying) {
  const { status, text } = await replying;
  expect(status, text).toBe(200);
}

async function query(client, random) {
  const [sql, rows] = anyQuestion(random);
  const { exceptions, resultTable } = await ask(client, sql);
  expect(exceptions).toEqual([]);
  expect(Bun.deepEquals(resultTable.rows, rows), sql).toBe(true);
}

async function queryChangingTable(client, random) {
  const table = any(random, ["appended", "replaced", "streamed"]);
  const reply = await ask(client, `SELECT label, count(*) FROM ${table} WHERE n < ${random.below(200)} GROUP BY label`);
  expect(reply.exceptions).toEqual([]);
}

function fail(client, random) {
  const n = 1 + random.below(1e6);
  const [sql, errorCode, options = ""] = any(random, [
    [`SELECT FROM ${n}`, 150],
    [`SELECT * FROM missing_${n}`, 190],
    [`SELECT missing_${n} FROM orders`, 710],
    [`SELECT ${SHUFFLED} max(a.amount * ${n} * 9000000000000000000) FROM orders a JOIN orders b USING (id)`, EXECUTION],
    ["SELECT count(*) FROM orders a JOIN orders b ON a.id = b.id + 1", RESOURCE_LIMIT, "maxRowsInJoin=10"],
  ]);
  return expectError(ask(client, sql, `${PATIENT};${options}`), errorCode);
}

function timeOut(client, random) {
  return expectError(ask(client, ENDLESS, `timeoutMs=${1 + random.below(20)}`), TIMEOUT);
}

async function cancel(client) {
  const id = crypto.randomUUID();
  const replying = ask(client, ENDLESS, `${PATIENT};clientQueryId=${id}`);
  await eventually(async () => (await client.broker(`DELETE /query/${id}?client=true`)).status === 200);
  await expectError(replying, CANCELLED);
}

/** Some are read and deleted, and the others left to expire. */
async function useCursor(client, random) {
  const sql = "SELECT id FROM orders ORDER BY id LIMIT 3000";
  const { requestId, resultTable } = await ask(client, sql, PATIENT, "/query?getCursor=true&numRows=100");
  expect(resultTable.rows).toHaveLength(100);
  if (random.below(2) === 0) return;
  const { status, body } = await client.broker(`GET /responseStore/${requestId}/results?offset=2999`);
  if (status !== 404) expect(body.resultTable.rows).toEqual([[2999]]);
  await client.broker(`DELETE /responseStore/${requestId}`);
}

/** Before the reply, in the middle of it, or in the middle of its own request. */
async function hangUp(client, random) {
  const get = (sql) => `GET /query?sql=${encodeURIComponent(sql)} HTTP/1.1\r\nHost: localhost\r\n\r\n`;
  const post = (path) => `POST ${path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n\r\nbatch,n\n1,2\n`;
  const [url, request, awaitsReply] = any(random, [
    [client.brokerUrl, get(ENDLESS)],
    [client.brokerUrl, get(FLOOD), true],
    [client.brokerUrl, post("/query")],
    [client.controllerUrl, post(ingestionPath("appended"))],
    [client.controllerUrl, post("/tables/appended/rows")],
  ]);
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  await once(socket, "connect");
  socket.write(request);
  await (awaitsReply ? once(socket, "readable") : Bun.sleep(random.below(20)));
  socket.destroy();
}

function append(client, random) {
  const headers = { "Content-Type": "text/csv" };
  return expectSuccess(client.controller("POST /tables/appended/rows", csvOf(anyBatch(random)), headers));
}

function replace(client, random) {
  return expectSuccess(client.controller(`POST ${ingestionPath("replaced")}&mode=replace`, csvOf(anyBatch(random))));
}

async function loadBadly(client) {
  expect((await client.upload("appended", "batch,n,label\n1,many,x\n")).status).toBe(400);
}

function produce({ producer }, random) {
  return producer.send({
    messages: anyBatch(random).map((row) => ({ topic: "streamed", value: JSON.stringify(row) })),
  });
}

async function makeAndDropTable(client, random) {
  const table = `passing_${crypto.randomUUID().slice(0, 8)}`;
  const rows = anyBatch(random);
  await client.createTable(table, BATCH_COLUMNS);
  await expectSuccess(client.upload(table, csvOf(rows)));
  expect((await ask(client, `SELECT count(DISTINCT n) FROM ${table}`)).resultTable.rows).toEqual([[rows.length]]);
  await expectSuccess(client.controller(`DELETE /tableConfigs/${table}`));
}

/** With their weights. */
export const ACTIVITIES = new Map([
  [query, 50],
  [queryChangingTable, 10],
  [fail, 10],
  [timeOut, 5],
  [cancel, 4],
  [useCursor, 5],
  [hangUp, 6],
  [append, 3],
  [replace, 1],
  [loadBadly, 1],
  [produce, 2],
  [makeAndDropTable, 1],
]);
