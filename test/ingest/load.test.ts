import { expect, test } from "bun:test";
import { loadFile } from "../../src/ingest/load.ts";
import { storedValues, useDataFolder } from "../support/stored.ts";

const place = useDataFolder();

/** Large enough to be shared among threads. Every record has a line break inside quotes. */
const LARGE_ROWS = 70_000;
const largeRows = () => Array.from({ length: LARGE_ROWS }, (_, row) => `${row},"${"x".repeat(250)}\n${row},"\n`);

test("a bad value names file, row and column, and leaves the table as it was", async () => {
  place.createTable({ a: "INT", b: "INT" });
  await place.load("good.csv", "a,b\n1,2\n");
  const before = place.catalog.snapshot();
  await expect(place.load("bad.csv", "a,b\n1,2\n3,x\ny,4\n")).rejects.toThrow(
    'bad.csv, row 3, column b: "x" is not an INT.',
  );
  await expect(place.load("bad.json", '{"a":1}{"a":3000000000}')).rejects.toThrow(
    "bad.json, row 2, column a: 3000000000 is outside",
  );
  await expect(place.load("other.csv", "c,d\n1,2\n")).rejects.toThrow("none of the columns");
  await expect(place.load("absent.csv")).rejects.toThrow("Cannot read absent.csv: there is no such file.");
  expect(place.catalog.snapshot()).toBe(before);
  expect(place.files()).toHaveLength(1);
});

test("a large file keeps its order across threads, and reports progress", async () => {
  place.createTable({ n: "INT", s: "STRING" });
  const reports = [];
  const file = place.file("large.csv", `n,s\n${largeRows().join("")}`);
  await loadFile(place.catalog, "t", file, { onProgress: (progress) => reports.push(progress) });
  const numbers = place.table().segments.flatMap(({ path }) => storedValues(path, "n", { name: "INT" }));
  expect(numbers).toEqual(Array.from({ length: LARGE_ROWS }, (_, row) => row));
  expect(reports.at(-1).bytesRead).toBe(reports.at(-1).bytesTotal);
});

test("a failure at the end of a large file removes the segments that were written", async () => {
  place.createTable({ n: "INT", s: "STRING" });
  const loading = place.load("large.csv", `n,s\n${largeRows().join("")}last,\n`);
  await expect(loading).rejects.toThrow(`row ${2 * LARGE_ROWS + 2}, column n`);
  expect(place.files()).toEqual([]);
});

test("a load that is cancelled, or whose table is dropped, leaves nothing", async () => {
  place.createTable({ n: "INT" });
  const file = place.file("f.csv", "n\n1\n");
  await expect(loadFile(place.catalog, "t", file, { signal: AbortSignal.abort() })).rejects.toThrow("cancelled");
  const loading = loadFile(place.catalog, "t", file);
  place.catalog.deleteTable("t");
  await expect(loading).rejects.toThrow("Table t not found");
  expect(place.files()).toEqual([]);
});

test("loads at the same time all arrive", async () => {
  place.createTable({ n: "INT" });
  await Promise.all([1, 2, 3, 4, 5].map((n) => place.load(`f${n}.csv`, `n\n${n}\n`)));
  place.reopen();
  expect(place.rows().flat().sort()).toEqual([1, 2, 3, 4, 5]);
});

test("continueOnError leaves out bad rows and counts them", async () => {
  place.createTable({ n: "INT", s: "STRING" }, { ingestionConfig: { continueOnError: true } });
  const csv = await place.load("f.csv", "n,s\n1,a\nx,b\n3\n4,d\n");
  const json = await place.load("f.json", '{"n": 5}\noops\n{"n": 6\n{"n": 7}\n');
  expect([csv.skippedRowCount, json.skippedRowCount]).toEqual([2, 2]);
  expect(place.rows().map(([n]) => n)).toEqual([1, 4, 5, 7]);
});

test("text is whole unless maxLength is declared", async () => {
  const strict = { dataType: "STRING", maxLength: 2, maxLengthExceedStrategy: "ERROR" };
  place.createTable({ whole: "STRING", cut: { dataType: "STRING", maxLength: 3 }, strict });
  await place.load("f.csv", `whole,cut,strict\n${"x".repeat(600_000)},éé😀,éé\n`);
  expect(place.rows()).toEqual([["x".repeat(600_000), "éé", "éé"]]);
  await expect(place.load("f.csv", "strict\nabc\n")).rejects.toThrow("longer than the maxLength of 2");
});

function createComputed(columns, transforms, filterFunction) {
  const transformConfigs = Object.entries(transforms).map(([columnName, transformFunction]) => ({
    columnName,
    transformFunction,
  }));
  place.createTable(columns, { ingestionConfig: { transformConfigs, filterConfig: { filterFunction } } });
}

test("transforms chain, read fields outside the schema, and keep a given value; the filter drops rows", async () => {
  const transforms = { twice: "next * 2", next: "k + 1", day: "fromEpochDays(days)" };
  createComputed({ k: "INT", twice: "INT", day: "TIMESTAMP" }, transforms, "twice = 6");
  await place.load("f.csv", "k,twice,days\n1,,1\n2,,2\n3,99,\n");
  await place.load("f.json", '{"k": 4, "days": 2}');
  await place.load("f.json", '{"k": null}');
  expect(place.rows()).toEqual([
    [1, 4, 86_400_000n],
    [3, 99, null],
    [4, 10, 172_800_000n],
    [null, null, null],
  ]);
});

test("a transform that fails names its row", async () => {
  createComputed({ n: "INT" }, { n: "cast(raw AS INT)" });
  await expect(place.load("f.csv", "raw\n1\n2\nx\n4\n")).rejects.toThrow(
    "f.csv, row 4, column n: cast(raw AS INT) failed",
  );
});

test.each([
  [{ n: "m + 1", m: "n + 1" }, "depends on its own result"],
  [{ n: "noSuchFunction(k)" }, "noSuchFunction(k) is not valid"],
])("the transforms %j are refused", async (transforms, message) => {
  createComputed({ n: "INT" }, transforms);
  await expect(place.load("f.csv", "k\n1\n")).rejects.toThrow(message);
});
