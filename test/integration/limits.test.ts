// The limits of docs/limits.md on a real process: just below each the input works, and past it the refusal is cheap.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { once } from "node:events";
import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { startCappedNode } from "../limits/capped-node.ts";
import { eventually, schemaOf } from "../support/client.ts";

const MIB = 2 ** 20;
/** Work that grew with the square of any input here would take many times these. */
const CAPS = { bytesMax: 2048 * MIB, processorMsMax: 20_000 };
const REQUESTS_MAX = 20;

let node = null;
beforeAll(async () => {
  node = await startCappedNode(
    "pinot.broker.timeoutMs=100000",
    `solera.http.max.requests=${REQUESTS_MAX}`,
    "solera.cursor.max.count=2",
    `solera.http.max.upload.bytes=${80 * MIB}`,
  );
  await node.createTable("t", { n: "LONG", s: "STRING" });
  await node.upload("t", "n,s\n1,a\n2,b\n");
});
afterAll(() => node[Symbol.asyncDispose]());

const capped = async (work) => (await node.within(CAPS, work)).result;
const ask = async (sql, queryOptions) => (await capped(() => node.broker("POST /query", { sql, queryOptions }))).body;
const listed = (count, write, separator = ", ") => Array.from({ length: count }, (_, at) => write(at)).join(separator);
const wrapped = (count, wrap) => Array.from({ length: count }).reduce(wrap, "s || '\"'");

/** The name, the query of a size, a size that works, one that is refused, and the refusal. */
const QUERIES = [
  ["length", (size) => `SELECT n FROM t WHERE n IN (${"1234567,".repeat(size)}1)`, 1e6, 1.1e6, "the limit is 8388608"],
  ["tokens", (size) => `SELECT n FROM t WHERE n IN (${"1,".repeat(size)}1)`, 1e6, 4e6, "more than 3000000 words"],
  ["nesting", (size) => `SELECT n${" + n".repeat(size)} FROM t`, 990, 1e6, "more than 1000 levels"],
  [
    "calls",
    (size) => `SELECT n FROM t WHERE ${listed(size, (at) => `n+${at}=7`, " OR ")}`,
    49e3,
    4e5,
    "100000 operators",
  ],
  ["SELECTs", (size) => listed(size, (at) => `SELECT ${at} FROM t`, " UNION ALL "), 4990, 2e5, "5000 SELECTs"],
  ["columns", (size) => `SELECT ${listed(size, (at) => `n + ${at}`)} FROM t`, 10_000, 10_001, "at most 10000 columns"],
  ["digits", (size) => `SELECT ${"7".repeat(size)}`, 2000, 8e6, "2000"],
  [
    "groupings",
    (size) => `SELECT 1 FROM t GROUP BY CUBE (${listed(size, (at) => `n + ${at}`)})`,
    12,
    60,
    "4096 grouping",
  ],
  ["text by a kernel", (size) => `SELECT length(repeat(s, ${size})) FROM t`, 16 * MIB, 2e9, "more than 16777216 bytes"],
  [
    "text by a function",
    (size) => `SELECT length(${wrapped(size, (inner) => `bytesToHex(toUtf8(${inner}))`)}) FROM t`,
    23,
    60,
    "more than 16777216 bytes",
  ],
  [
    "text as JSON",
    (size) => `SELECT length(${wrapped(size, (inner) => `jsonFormat(ARRAY[${inner}])`)}) FROM t`,
    20,
    60,
    "more than 16777216 bytes",
  ],
  [
    "joined text",
    (size) => `SELECT length(arrayToString(split(repeat('a,', ${size}), ','), repeat(s, 10000))) FROM t`,
    1600,
    1e5,
    "more than 16777216 bytes",
  ],
  ["elements", (size) => `SELECT cardinality(generateIntArray(1, ${size}, 1))`, 1e6, 2e9, "at most 10000000 elements"],
];

test.each(QUERIES)("the limit on a query's %s", async (_, sqlOf, allowed, refused, message) => {
  expect((await ask(sqlOf(allowed))).exceptions).toEqual([]);
  expect((await ask(sqlOf(refused))).exceptions[0].message).toContain(message);
});

test("an error does not repeat a huge name", async () => {
  const { message } = (await ask(`SELECT ${"a".repeat(8e6)} FROM t`)).exceptions[0];
  expect(message).toMatch(/^There is no column a{100,2000}….*\(line 1, column 8\)\.$/);
});

test("the limit on a request's body", async () => {
  const send = (size) => capped(() => node.broker("POST /query", `{"sql": "SELECT 1"${" ".repeat(size)}}`));
  expect((await send(31 * MIB)).body.resultTable.rows).toEqual([[1]]);
  expect((await send(33 * MIB)).status).toBe(413);
});

test("the limit on a table's columns", async () => {
  const columns = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`c${at}`, "INT"]));
  await capped(() => node.createTable("wide", columns(10_000)));
  await capped(() => node.upload("wide", `${listed(10_000, (at) => `c${at}`, ",")}\n${listed(10_000, String, ",")}\n`));
  expect((await ask("SELECT * FROM wide")).resultTable.rows[0].toSorted((a, b) => a - b).at(-1)).toBe(9999);
  expect((await capped(() => node.controller("POST /schemas", schemaOf("wider", columns(10_001))))).text).toContain(
    "10000",
  );
});

test("the limits on a row, an upload and what it unpacks to", async () => {
  await node.createTable("cells", { n: "LONG", s: "STRING" });
  const upload = (content) => capped(() => node.upload("cells", content));
  const fileOf = (size) => `n,s\n1,a\n2,${"x".repeat(size)}\n`;
  expect((await upload(fileOf(63 * MIB))).status).toBe(200);
  expect((await ask("SELECT max(length(s)) FROM cells")).resultTable.rows).toEqual([[63 * MIB]]);
  expect((await upload(fileOf(65 * MIB))).body.error).toContain("row 3: the row is longer than 64 MiB");
  expect((await upload(fileOf(81 * MIB))).status).toBe(413);
  const packed = gzipSync(Buffer.alloc(16 * MIB, "\n"));
  expect((await upload(Buffer.concat(new Array(66).fill(packed)))).body.error).toContain("Unpack it first");
});

test("the limit on cursors", async () => {
  const open = async () => (await ask("SELECT n FROM t", "getCursor=true")).exceptions;
  expect([await open(), await open()]).toEqual([[], []]);
  expect((await open())[0].message).toContain("solera.cursor.max.count");
});

test("idle connections cost little, and requests past their limit are refused until others end", async () => {
  const { port } = new URL(node.brokerUrl);
  const sockets = [];
  const status = async () => (await node.broker("POST /query", { sql: "SELECT 1" })).status;
  await capped(async () => {
    while (sockets.length < 900) {
      sockets.push(connect(Number(port), "127.0.0.1"));
      await once(sockets.at(-1), "connect");
    }
    expect(await status()).toBe(200);
    for (const socket of sockets.slice(0, REQUESTS_MAX)) {
      socket.write(`POST /query HTTP/1.1\r\nHost: localhost:${port}\r\nContent-Length: 9\r\n\r\n{`);
    }
    await eventually(async () => (await status()) === 503);
    for (const socket of sockets) socket.destroy();
    await eventually(async () => (await status()) === 200);
  });
});
