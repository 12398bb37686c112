// Replies in Arrow and CSV, read back by apache-arrow and Papa Parse.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { tableFromIPC } from "apache-arrow";
import papa from "papaparse";
import { arrowFailure, arrowSchema } from "../../src/results/arrow.ts";
import { csvFailure } from "../../src/results/csv.ts";
import { guardFormula } from "../../src/results/formulas.ts";
import { numbersCsv, startTestNode, temporaryFolder } from "../support/client.ts";

const ARROW = "application/vnd.apache.arrow.stream";
const CSV = "text/csv";
const ROW_COUNT = 5000;

const folder = temporaryFolder();
const node = await startTestNode(folder);

beforeAll(async () => {
  await node.createTable("numbers", { n: "INT" });
  await node.upload("numbers", numbersCsv(ROW_COUNT));
});

afterAll(async () => {
  await node.close();
  rmSync(folder, { recursive: true });
});

function ask(accept, sql, queryOptions = "") {
  const body = JSON.stringify({ sql: `SET useMultistageEngine = true; ${sql}`, queryOptions });
  return fetch(`${node.brokerUrl}/query/sql`, { method: "POST", headers: { accept }, body });
}

const arrowOf = async (sql) => tableFromIPC(await (await ask(ARROW, sql)).bytes());
const csvOf = async (sql, queryOptions) => (await ask(CSV, sql, queryOptions)).text();

function plain(value) {
  if (value instanceof Uint8Array || typeof value !== "object" || value === null) return value;
  return Array.isArray(value) || "numChildren" in value ? [...value].map(plain) : value.toJSON();
}

describe("Arrow", () => {
  const text = (n) => `row ${n} é${"x".repeat(n % 20)}`;
  const TEXT = "'row ' || CAST(n AS VARCHAR) || ' é' || repeat('x', n % 20)";
  test.each([
    ["n % 2 = 0", "Bool", (n) => n % 2 === 0],
    ["n - 9", "Int32", (n) => n - 9],
    ["CAST(n AS BIGINT) + 9007199254740993", "Int64", (n) => BigInt(n) + 9007199254740993n],
    ["CAST(n / 4.0 AS FLOAT)", "Float32", (n) => n / 4],
    ["n * 0.1", "Float64", (n) => n * 0.1],
    ["CAST(CAST(n AS BIGINT) AS TIMESTAMP)", "Timestamp<MILLISECOND, UTC>", (n) => n],
    ["CAST(n AS BIG_DECIMAL)", "Utf8", String],
    [TEXT, "Utf8", text],
    [`toUtf8(${TEXT})`, "Binary", (n) => new TextEncoder().encode(text(n))],
    ["ARRAY[n, nullif(n % 2, 0)]", "List<Int32>", (n) => [n, n % 2 || null]],
    ["ARRAY[n > 3]", "List<Bool>", (n) => [n > 3]],
    [`ARRAY[${TEXT}, '']`, "List<Utf8>", (n) => [text(n), ""]],
    ["ARRAY[ARRAY[n], ARRAY[1, 2]]", "List<List<Int32>>", (n) => [[n], [1, 2]]],
  ])("has %s as %s", async (expression, type, expected) => {
    const table = await arrowOf(
      `SELECT ${expression} AS a, CASE WHEN n % 3 > 0 THEN ${expression} END AS b FROM numbers ORDER BY n`,
    );
    const numbers = Array.from({ length: ROW_COUNT }, (_, n) => n);
    expect(String(table.schema.fields[0].type)).toBe(type);
    expect([...table.getChild("a")].map(plain)).toEqual(numbers.map(expected));
    expect([...table.getChild("b")].map(plain)).toEqual(numbers.map((n) => (n % 3 > 0 ? expected(n) : null)));
  });

  test("has fixed-point decimals", async () => {
    await node.createTable("prices", { price: "BIG_DECIMAL" });
    await node.upload("prices", "price\n-1.25\n300.5\n");
    const prices = (await arrowOf("SELECT price FROM prices")).getChild("price");
    expect([prices.type.scale, ...[...prices].map(String)]).toEqual([2, "-125", "30050"]);
  });

  test("has maps", async () => {
    const childFieldSpecs = { key: { name: "key", dataType: "STRING" }, value: { name: "value", dataType: "INT" } };
    const complexFieldSpecs = [{ name: "m", dataType: "MAP", childFieldSpecs }];
    await node.controller("POST /schemas", { schemaName: "maps", complexFieldSpecs });
    await node.controller("POST /tables", { tableName: "maps", tableType: "OFFLINE" });
    const maps = [{ a: 1, "a rather long key": 2 }, {}, { b: 3 }];
    await node.upload("maps", maps.map((m) => JSON.stringify({ m })).join("\n"), { inputFormat: "json" });
    expect([...(await arrowOf("SELECT m FROM maps")).getChild("m")].map(plain)).toEqual(maps);
  });

  test("has a schema for no rows, and a type for NULL", async () => {
    const empty = await arrowOf("SELECT n FROM numbers WHERE n < 0");
    expect([empty.numRows, empty.schema.fields[0].metadata.get("solera.type")]).toEqual([0, "INT"]);
    expect((await arrowOf("SELECT NULL AS a, 1 AS b")).get(0).toJSON()).toEqual({ a: null, b: 1 });
  });

  test("holds nothing under a NULL", async () => {
    const table = await arrowOf("SELECT nullif(n, 7) AS n FROM numbers WHERE n = 7");
    expect(table.getChild("n").data[0].values[0]).toBe(0);
  });
});

describe("CSV", () => {
  const texts = ['a "b"', "a,b", "a\nb", "é".repeat(20), "=1+1", "-5", "-5.25", "-5.", "-", "+a", "@a", "\ta", "\ra"];
  const VALUES = `SELECT t AS "=t" FROM (VALUES ${texts.map((text) => `('${text}')`)}) AS v(t)`;
  const fieldsOf = (csv) => papa.parse(csv, { newline: "\n", delimiter: ",", skipEmptyLines: true }).data.flat();

  test("keeps formulas as text, unless it is told not to", async () => {
    expect(fieldsOf(await csvOf(VALUES))).toEqual(["=t", ...texts].map(guardFormula));
    expect(fieldsOf(await csvOf(VALUES, "csvVerbatim=true"))).toEqual(["=t", ...texts]);
  });

  test("shows values as JSON does, and tells NULL from empty text", async () => {
    const cells = `-1 a, 1.5 b, true c, NULL d, '' e, TIMESTAMP '2024-01-02 03:04:05' f, X'ab' g, ARRAY['x', 'y'] h`;
    expect(await csvOf(`SELECT ${cells}`)).toBe(
      'a,b,c,d,e,f,g,h\n-1,1.5,true,,"",2024-01-02 03:04:05.0,ab,"[""x"",""y""]"\n',
    );
  });
});

describe.each([ARROW, CSV])("a failure in %s", (accept) => {
  test("has an HTTP status, if it comes first", async () => {
    const response = await ask(accept, "SELECT m FROM numbers");
    expect([response.status, (await response.json()).exceptions[0].errorCode]).toEqual([400, 710]);
  });

  test("is what a result that a guard cut short becomes", async () => {
    const sql = "SELECT a.n FROM numbers a JOIN numbers b ON a.n = b.n";
    const response = await ask(accept, sql, "maxRowsInJoin=5;joinOverflowMode=BREAK");
    expect([response.status, (await response.json()).exceptions[0].errorCode]).toEqual([503, 245]);
  });

  test("breaks the connection, if it comes late", async () => {
    const response = await ask(accept, "SELECT a.n, b.n AS m FROM numbers a, numbers b", "clientQueryId=late");
    expect([response.status, response.headers.get("content-type")]).toEqual([200, accept]);
    await node.broker("DELETE /query/late?client=true");
    await expect(response.bytes()).rejects.toThrow();
  });
});

test("what is saved of a failed result cannot be read", () => {
  const schema = arrowSchema([{ name: "n", type: { name: "INT" } }]);
  expect(() => tableFromIPC(Buffer.concat([schema, arrowFailure("Too late.")]))).toThrow();
  const { errors } = papa.parse(`n\n1\n${csvFailure('Too "late".')}`, { delimiter: "," });
  expect(errors).toMatchObject([{ code: "MissingQuotes" }]);
});
