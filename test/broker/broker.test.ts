// The broker's endpoints, over real sockets and the real engine.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect } from "node:net";
import { eventually, numbersCsv, startTestNode, temporaryFolder } from "../support/client.ts";

const folder = temporaryFolder();
const node = await startTestNode(folder, { "solera.http.max.body.bytes": "4096" });

/** Far more work than any test waits for. */
const ENDLESS = "SELECT max(a.n * b.n + c.n) FROM numbers a, numbers b, numbers c";
const PATIENT = "timeoutMs=600000";

beforeAll(async () => {
  await node.createTable("numbers", { n: "INT" });
  await node.upload("numbers", numbersCsv(20_000));
});

afterAll(async () => {
  await node.close();
  rmSync(folder, { recursive: true });
});

const activeIds = async () => Object.keys((await node.broker("GET /queries")).body);
const untilIdle = () => eventually(async () => (await activeIds()).length === 0);
const untilBusy = () => eventually(async () => (await activeIds())[0]);

describe("a reply", () => {
  test("has Pinot's shape and true counters", async () => {
    const sql = "SELECT n FROM numbers WHERE n < 2 ORDER BY n";
    const { status, headers, body } = await node.broker("POST /query/sql", {
      sql,
      queryOptions: ";clientQueryId=mine",
    });
    expect([status, headers.get("x-pinot-error-code")]).toEqual([200, "-1"]);
    expect(body).toMatchObject({
      resultTable: { dataSchema: { columnNames: ["n"], columnDataTypes: ["INT"] }, rows: [[0], [1]] },
      numRowsResultSet: 2,
      partialResult: false,
      exceptions: [],
      requestId: expect.stringMatching(/^\d+$/),
      clientRequestId: "mine",
      numDocsScanned: 2,
      totalDocs: 20_000,
      numServersQueried: 1,
      numServersResponded: 1,
      numSegmentsQueried: 1,
      tablesQueried: ["numbers"],
    });
  });

  test("with no rows still has its columns", async () => {
    const { body } = await node.broker("POST /query", { sql: "SELECT n FROM numbers WHERE n < 0" });
    expect(body.resultTable).toEqual({ dataSchema: { columnNames: ["n"], columnDataTypes: ["INT"] }, rows: [] });
  });

  test("keeps all 64 bits", async () => {
    const { text } = await node.broker("POST /query", { sql: "SELECT 9007199254740992 + n FROM numbers WHERE n = 1" });
    expect(text).toContain('"rows":[[9007199254740993]]');
  });

  test.each([
    { sql: "SELECT n FROM numbers", queryOptions: "dropResults=true" },
    { sql: "SET dropResults=true; SELECT n FROM numbers" },
  ])("has no rows for %j", async (request) => {
    const { body } = await node.broker("POST /query", request);
    expect([body.resultTable, body.numRowsResultSet]).toEqual([undefined, 20_000]);
  });
});

describe("the dialect", () => {
  const sql = "SELECT n FROM numbers";
  test.each([
    ["POST /query/sql", { sql }, 10],
    ["POST /query/sql/", { sql, queryOptions: "useMultistageEngine=true" }, 20_000],
    ["POST /query/sql", { sql: `${sql}; SET useMultistageEngine=true;` }, 20_000],
    ["POST /query", { sql }, 20_000],
    ["POST /query", { sql, queryOptions: "useMultistageEngine=false" }, 10],
    ["GET /query/sql?sql=SELECT+n+FROM+numbers", undefined, 10],
    ["GET /query?sql=SELECT+n+FROM+numbers", undefined, 20_000],
  ])("of %s with %j gives %d rows", async (request, body, rowCount) => {
    expect((await node.broker(request, body)).body.resultTable.rows).toHaveLength(rowCount);
  });
});

describe("a failure", () => {
  test.each([
    [{ sql: "SELEC 1" }, 150, 400],
    [{ sql: "SELECT * FROM nope" }, 190, 404],
    [{ sql: "SELECT nope FROM numbers" }, 710, 400],
    [{ sql: "SELECT nope(n) FROM numbers" }, 700, 400],
    [{ sql: "SELECT n % (n - 19999) FROM numbers" }, 200, 500],
    [{ sql: ENDLESS, queryOptions: "timeoutMs=50" }, 250, 408],
    [{ sql: "SELECT 1", queryOptions: "a=b=c" }, 150, 400],
    [{ sql: "SELECT 1", queryOptions: "a=1;a=2" }, 150, 400],
    [{ sql: "SELECT 1", queryOptions: "timeoutMs=soon" }, 700, 400],
  ])("of %j is code %d, and status %d on request", async (request, errorCode, optInStatus) => {
    const { status, headers, body } = await node.broker("POST /query", request);
    expect([status, headers.get("x-pinot-error-code")]).toEqual([200, String(errorCode)]);
    expect(body).toMatchObject({ exceptions: [{ errorCode }], partialResult: true, numRowsResultSet: 0 });
    expect(body).not.toHaveProperty("resultTable");
    const optedIn = await node.broker("POST /query", request, { "Pinot-Use-Http-Status-For-Errors": "true" });
    expect(optedIn.status).toBe(optInStatus);
  });

  test.each(["{bad", "[]", "null", "{}", '{"sql":1}', '{"sql":"","queryOptions":{}}'])("to read %s", async (body) => {
    expect(await node.broker("POST /query", body)).toMatchObject({ status: 400, body: { code: 400 } });
    const relayed = await node.controller("POST /sql", body);
    expect(relayed).toMatchObject({ status: 200, body: { exceptions: [{ errorCode: 100 }] } });
  });

  test("of a body past the limit names the setting, whether or not its length was declared", async () => {
    const body = JSON.stringify({ sql: `SELECT 1${" ".repeat(5000)}` });
    for (const sent of [body, new Response(body).body.pipeThrough(new TransformStream())]) {
      const reply = await node.broker("POST /query", sent);
      expect([reply.status, reply.body.error]).toEqual([413, expect.stringContaining("solera.http.max.body.bytes")]);
    }
  });
});

describe("a large reply", () => {
  test("arrives whole", async () => {
    const rows = await node.rows("SELECT a.n * 50 + b.n FROM numbers a, numbers b WHERE b.n < 50");
    expect(rows).toHaveLength(1_000_000);
    expect(new Set(rows.flat()).size).toBe(1_000_000);
  });

  test("that fails half way closes its rows and says so", async () => {
    const sql = "SELECT a.n, b.n FROM numbers a, numbers b";
    const body = JSON.stringify({ sql, queryOptions: PATIENT });
    const response = await fetch(`${node.brokerUrl}/query`, { method: "POST", body });
    await node.broker(`DELETE /query/${await untilBusy()}`);
    const reply = await response.json();
    expect(reply).toMatchObject({ partialResult: true, exceptions: [{ errorCode: 503 }] });
    expect(reply.resultTable.rows).toHaveLength(reply.numRowsResultSet);
  });

  test("waits for a client that stops reading, and ends when it leaves", async () => {
    const sql = encodeURIComponent("SELECT a.n, b.n FROM numbers a, numbers b");
    const socket = connect(Number(new URL(node.brokerUrl).port), "127.0.0.1");
    socket.write(`GET /query?sql=${sql}&queryOptions=${PATIENT} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
    await once(socket, "readable");
    const bytesBefore = process.memoryUsage.rss();
    await Bun.sleep(1500);
    // The whole reply is over 5 GB.
    expect(process.memoryUsage.rss() - bytesBefore).toBeLessThan(100 * 2 ** 20);
    expect(await node.rows("SELECT count(*) FROM numbers")).toEqual([[20_000]]);
    expect(await activeIds()).toHaveLength(1);
    socket.destroy();
    await untilIdle();
  });
});

describe("a query under way", () => {
  const request = { sql: ENDLESS, queryOptions: `${PATIENT};clientQueryId=slow` };

  test("ends when its client leaves", async () => {
    const leave = new AbortController();
    const options = { method: "POST", body: JSON.stringify(request), signal: leave.signal };
    const reply = fetch(`${node.brokerUrl}/query`, options).catch((error) => error.name);
    const id = await untilBusy();
    expect(Object.values((await node.controller("GET /queries")).body)).toEqual([{ [id]: ENDLESS }]);
    leave.abort();
    expect(await reply).toBe("AbortError");
    await untilIdle();
  });

  test.each([
    ["broker", "DELETE /query/slow?client=true"],
    ["controller", "DELETE /clientQuery/slow"],
  ])("is cancelled through the %s's %s", async (role, cancellation) => {
    const reply = node.broker("POST /query", request);
    await untilBusy();
    expect((await node[role](cancellation)).body).toBe("Cancelled client query: slow");
    expect((await reply).body).toMatchObject({ exceptions: [{ errorCode: 503 }], clientRequestId: "slow" });
    expect((await node[role](cancellation)).status).toBe(404);
  });
});
