// The embedded engine, as a program uses it.
import { afterAll, expect, test } from "bun:test";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tableFromArrays } from "apache-arrow";
import { decimal, open, SoleraError } from "solera";
import { numbersCsv, temporaryFolder } from "../support/client.ts";

const ENDLESS = "SELECT count(*) FROM numbers a, numbers b, numbers c WHERE a.n + b.n <> c.n";

const folder = temporaryFolder();
const database = await open({ threads: 2 });
await database.load("numbers", Buffer.from(numbersCsv(100_000)));
afterAll(async () => {
  await database.close();
  rmSync(folder, { recursive: true });
});

function write(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const rowsOf = async (sql, options) => (await database.query(sql, options)).rows;

test("rows are typed and exact, and parameters stay values", async () => {
  const parameters = [2n ** 63n - 1n, decimal("0.1234567890123456789012"), new Date(5), "'; --", null, [1, 2]];
  const sql = "SELECT ? AS big, ? AS exact, ? AS moment, ? AS words, ? AS nothing, ? AS list";
  expect(await rowsOf(sql, { parameters })).toEqual([
    {
      big: 9223372036854775807n,
      exact: "0.1234567890123456789012",
      moment: new Date(5),
      words: "'; --",
      nothing: null,
      list: [1, 2],
    },
  ]);
});

test("a file is loaded once, unless it is appended or replaces the rows", async () => {
  const path = write("zips.csv", "zip;people\n1001;5\n");
  const options = { types: { zip: "STRING" }, reader: { delimiter: ";" } };
  const counts = [];
  for (const mode of [undefined, undefined, "append", "replace"]) {
    await database.load("zips", path, { ...options, mode });
    counts.push((await rowsOf("SELECT * FROM zips")).length);
  }
  expect(counts).toEqual([1, 1, 2, 1]);
  expect(await rowsOf("SELECT zip FROM zips")).toEqual([{ zip: "1001" }]);
  database.drop("zips");
  await expect(rowsOf("SELECT * FROM zips")).rejects.toMatchObject({ code: "unknownTable" });
});

test("a folder is one table, and a load that fails leaves none", async () => {
  mkdirSync(join(folder, "parts"));
  write("parts/1.csv", "a\n1\n");
  write("parts/2.csv", "a\nx\n");
  await expect(database.load("parts", join(folder, "parts"), { types: { a: "INT" } })).rejects.toThrow(SoleraError);
  expect((await database.load("parts", join(folder, "parts"))).rowCount).toBe(2);
  expect(await rowsOf("SELECT a FROM parts ORDER BY a")).toEqual([{ a: "1" }, { a: "x" }]);
});

test("Arrow goes in and comes out, from loads that race", async () => {
  const table = tableFromArrays({ id: BigInt64Array.of(2n ** 53n + 1n, 2n), name: ["ß", null] });
  await Promise.all([database.load("people", table), database.load("people", table)]);
  const result = await database.arrow("SELECT sum(id) AS total, name FROM people GROUP BY name ORDER BY total");
  expect(result.toArray().map((row) => row.toJSON())).toEqual([
    { total: 4n, name: null },
    { total: 2n ** 54n + 2n, name: "ß" },
  ]);
  expect((await database.arrow("SELECT * FROM people WHERE id = 0")).schema.names).toEqual(["id", "name"]);
});

test("a stream comes in batches, and can be left", async () => {
  const stream = await database.stream("SELECT n FROM numbers");
  const counts = await Array.fromAsync(stream, (batch) => batch.rowCount);
  expect(counts.reduce((sum, count) => sum + count)).toBe(100_000);
  expect(stream.stats.rowCount).toBe(100_000n);
  for await (const batch of await database.stream("SELECT a.n FROM numbers a, numbers b")) {
    expect(batch.rowCount).toBeGreaterThan(0);
    break;
  }
});

test("a signal or a timeout stops a query", async () => {
  await expect(rowsOf(ENDLESS, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({ name: "TimeoutError" });
  await expect(rowsOf("SELECT 1", { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: "AbortError" });
  await expect(rowsOf(ENDLESS, { options: { timeoutMs: 50 } })).rejects.toMatchObject({ code: "timeout" });
});

test("mistakes are named", async () => {
  await expect(rowsOf("SELECT m FROM numbers")).rejects.toMatchObject({ code: "unknownColumn" });
  await expect(database.load("t", [{ a: 1 }])).rejects.toThrow("an Arrow table");
  await expect(database.load("t", join(folder, "missing.csv"))).rejects.toThrow("There is no file");
  await expect(open({ threads: -1 })).rejects.toThrow("threads");
});

test("a data folder keeps its tables and has one user, and closing stops queries", async () => {
  const dataFolder = join(folder, "data");
  const first = await open({ dataFolder, threads: 1, memoryBytesMax: 2 ** 30 });
  await first.load("numbers", Buffer.from(numbersCsv(10_000)));
  await expect(open(dataFolder)).rejects.toThrow(SoleraError);
  const stalled = await first.stream("SELECT a.n FROM numbers a, numbers b");
  const stopped = first.query(ENDLESS).catch((error) => error.message);
  await first.close();
  expect(await stopped).toBe("The database is closed.");
  await expect(stalled.all()).rejects.toThrow("closed");
  await expect(first.query("SELECT 1")).rejects.toThrow("closed");
  await using second = await open({ dataFolder, threads: 1, memoryBytesMax: 2 ** 30 });
  expect((await second.query("SELECT count(*) AS n FROM numbers")).rows).toEqual([{ n: 10_000n }]);
});
