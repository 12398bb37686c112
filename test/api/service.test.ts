// The public query service over each protocol, through the typed client and real sockets.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { Code } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { tableFromIPC } from "apache-arrow";
import { Client, decimal, failureOf } from "../../src/client/client.ts";
import { eventually, numbersCsv, startTestNode, temporaryFolder } from "../support/client.ts";

const ENDLESS = "SELECT a.n, b.n AS m FROM numbers a, numbers b, numbers c";
const PATIENT = { options: { timeoutMs: 600_000 } };

const folders = [temporaryFolder(), temporaryFolder()];
const node = await startTestNode(folders[0], { "solera.broker.grpc.port": "0" });
const sessions = [];

function grpcTo(baseUrl, interceptors) {
  sessions.push(new Http2SessionManager(baseUrl));
  return createGrpcTransport({ baseUrl, sessionManager: sessions.at(-1), interceptors });
}

beforeAll(async () => {
  await node.createTable("numbers", { n: "INT" });
  await node.upload("numbers", numbersCsv(20_000));
});

afterAll(async () => {
  for (const session of sessions) session.abort();
  await node.close();
  for (const folder of folders) rmSync(folder, { recursive: true });
});

const thrownBy = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

describe.each([
  ["Connect", { url: node.brokerUrl }],
  ["Connect in JSON, on the controller", { transport: createConnectTransport({ baseUrl: node.controllerUrl }) }],
  ["gRPC-Web", { transport: createGrpcWebTransport({ baseUrl: node.brokerUrl }) }],
  ["gRPC", { transport: grpcTo(node.grpcUrl) }],
])("%s", (_, options) => {
  const client = new Client(options);
  const running = async () => (await client.service.listQueries({})).queries;
  const untilIdle = () => eventually(async () => (await running()).length === 0);

  test("answers with rows and stats", async () => {
    const { columns, rows, stats } = await client.query("SELECT n FROM numbers WHERE n < ? ORDER BY n", {
      parameters: [2],
    });
    expect([columns, rows]).toEqual([[{ name: "n", type: "INT" }], [{ n: 0 }, { n: 1 }]]);
    expect(stats).toMatchObject({ rowCount: 2n, rowsTotal: 20_000n, partial: false });
    expect(stats.stages[0].operators.at(-1)).toMatchObject({ kind: "scan", table: "numbers", rowCount: 2n });
  });

  test("streams Arrow that another library reads", async () => {
    const stream = await client.stream("SELECT a.n FROM numbers a, numbers b WHERE b.n < 10");
    const batches = await Array.fromAsync(stream, ({ ipc }) => ipc);
    const values = tableFromIPC(Buffer.concat([stream.schema, ...batches]))
      .getChild("n")
      .toArray();
    expect(batches.length).toBeGreaterThan(1);
    expect(values.reduce((sum, n) => sum + n)).toBe((10 * 19_999 * 20_000) / 2);
  });

  test("decodes a result of many batches", async () => {
    const { rows } = await client.query("SELECT CAST(a.n AS BIGINT) AS n FROM numbers a, numbers b WHERE b.n < 5");
    expect(rows.reduce((sum, { n }) => sum + n, 0n)).toBe((5n * 19_999n * 20_000n) / 2n);
  });

  test("streams rows as JSON", async () => {
    const parts = await Array.fromAsync(client.service.query({ sql: "SELECT 1, 'é'" }), ({ part }) => part);
    expect(parts.map((part) => part.case)).toEqual(["header", "rows", "stats"]);
    expect(JSON.parse(parts[1].value.json)).toEqual([[1, "é"]]);
  });

  test("says where an error is", async () => {
    const error = await thrownBy(client.query("SELECT nn FROM numbers"));
    expect(error.code).toBe(Code.InvalidArgument);
    expect(failureOf(error)).toMatchObject({ kind: "unknownColumn", pinotCode: 710, span: { start: 7, end: 9 } });
  });

  test("stops a query whose reader leaves", async () => {
    for await (const batch of await client.stream(ENDLESS, PATIENT)) if (batch.rowCount > 0) break;
    await untilIdle();
  });

  test("stops a query that has sent no rows, by its signal", async () => {
    const stop = new AbortController();
    const sql = "SELECT max(a.n * b.n + c.n) FROM numbers a, numbers b, numbers c";
    const failure = thrownBy(client.query(sql, { ...PATIENT, signal: stop.signal }));
    await eventually(async () => (await running())[0]?.sql === sql);
    stop.abort();
    expect((await failure).code).toBe(Code.Canceled);
    await untilIdle();
  });

  test("fails a stream whose query is cancelled by its id", async () => {
    const stream = await client.stream(ENDLESS, PATIENT);
    const failure = thrownBy(Array.fromAsync(stream, () => 0));
    await client.service.cancel({ queryId: stream.queryId });
    expect(failureOf(await failure).kind).toBe("cancelled");
    expect((await thrownBy(client.service.cancel({ queryId: stream.queryId }))).code).toBe(Code.NotFound);
  });

  test("explains, and lists tables and functions", async () => {
    for (const useMultistageEngine of [true, false]) {
      const options = { parameters: [7], options: { useMultistageEngine } };
      expect(await client.explain("SET timeoutMs = 9000; SELECT n FROM numbers WHERE n = $1", options)).toMatch(
        /\n +.*numbers/,
      );
    }
    expect(await client.tables()).toMatchObject([{ name: "numbers", columns: [{ name: "n", type: "INT" }] }]);
    const { scalars, aggregates, windows } = await client.service.listFunctions({});
    expect([...scalars, ...aggregates, ...windows]).toEqual(expect.arrayContaining(["upper", "sum", "rank"]));
  });
});

describe("parameters", () => {
  const client = new Client({ url: node.brokerUrl });
  const rowsOf = async (sql, ...parameters) => (await client.query(sql, { parameters })).rows;

  test.each([
    [null, "NULL"],
    [true, "BOOLEAN"],
    [-3, "INT"],
    [2n ** 60n + 1n, "LONG"],
    [0.1, "DOUBLE"],
    ["'; SELECT $1 -- ?", "STRING"],
    [new Date("2024-01-02T03:04:05.678Z"), "TIMESTAMP"],
    [Uint8Array.of(0, 255), "BYTES"],
    [[1.5, 2, null], "DOUBLE ARRAY"],
  ])("%p comes back as a %s", async (value, type) => {
    const { columns, rows } = await client.query("SELECT ? AS v", { parameters: [value] });
    expect([columns[0].type, rows]).toEqual([type, [{ v: value }]]);
  });

  test("keep a decimal's digits", async () => {
    expect(await rowsOf("SELECT ? + ? AS v", decimal("0.10"), 10n ** 20n)).toEqual([{ v: "100000000000000000000.1" }]);
  });

  test("stand wherever a literal can, but never for a position", async () => {
    const sql = "SELECT n % ? AS r, count(*) AS c FROM numbers WHERE n IN (?, ?, ?) GROUP BY n % ? ORDER BY r LIMIT ?";
    expect(await rowsOf(sql, 2, 1, 2, 4, 2, 1)).toEqual([{ r: 0, c: 2n }]);
    expect(await rowsOf("SELECT $2 AS a, $1 AS b, $2 AS c, '?' AS d", 1, 2)).toEqual([{ a: 2, b: 1, c: 2, d: "?" }]);
    expect(await rowsOf("SELECT n FROM numbers ORDER BY ?, n DESC LIMIT 1", 1)).toEqual([{ n: 19_999 }]);
    expect(await rowsOf("SELECT DISTINCT (SELECT ?) AS a, (SELECT ?) AS b", 1, 2)).toEqual([{ a: 1, b: 2 }]);
  });

  test.each([
    ["SELECT ?", [], "has 1 parameter, but the request gives 0"],
    ["SELECT 1", [1], "has 0 parameters"],
    ["SELECT ?, $2", [1, 2], "must all be ? or all be numbered"],
    ["SELECT $0", [], "numbered from $1"],
    ["SELECT ?", [decimal("1e3")], "A decimal parameter"],
    ["SELECT ?", [[1, "a"]], "both INT and STRING"],
    ["SELECT * FROM ?", ["numbers"], "Expected"],
  ])("are refused in %s with %p", async (sql, parameters, message) => {
    expect(failureOf(await thrownBy(rowsOf(sql, ...parameters))).message).toContain(message);
  });
});

test("a column may be named __proto__", async () => {
  const { rows } = await new Client({ url: node.brokerUrl }).query('SELECT 1 AS "__proto__"');
  expect(Object.entries(rows[0])).toEqual([["__proto__", 1]]);
});

test("both ports keep a user to their tables", async () => {
  const users = "controller.admin.access.control.principals";
  const guarded = await startTestNode(folders[1], {
    "solera.broker.grpc.port": "0",
    [users]: "admin,ana",
    [`${users}.admin.password`]: "a",
    [`${users}.ana.password`]: "b",
    [`${users}.ana.tables`]: "open",
  });
  try {
    for (const name of ["open", "secret"])
      await guarded.createTable(name, { n: "INT" }, { authorization: `Basic ${btoa("admin:a")}` });
    const clientsOf = (credentials) => {
      const authorization = `Basic ${btoa(credentials)}`;
      const signIn = (next) => (request) =>
        next({ ...request, header: new Headers([...request.header, ["authorization", authorization]]) });
      return [
        new Client({ url: guarded.brokerUrl, headers: { authorization } }),
        new Client({ transport: grpcTo(guarded.grpcUrl, [signIn]) }),
      ];
    };
    for (const client of clientsOf("ana:wrong"))
      expect((await thrownBy(client.tables())).code).toBe(Code.Unauthenticated);
    for (const client of clientsOf("ana:b")) {
      expect(await client.tables()).toMatchObject([{ name: "open" }]);
      expect((await thrownBy(client.query("SELECT * FROM secret"))).code).toBe(Code.PermissionDenied);
    }
  } finally {
    await guarded.close();
  }
});
