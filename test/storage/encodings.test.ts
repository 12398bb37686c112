import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { formatDecimal } from "../../src/columns/decimal.ts";
import * as types from "../../src/columns/types.ts";
import { createTableFromValues } from "../../src/ingest/from-values.ts";
import { openSegment } from "../../src/storage/segment.ts";
import { SegmentWriter } from "../../src/storage/writer.ts";
import { blockEntries, storedValues, useDataFolder } from "../support/stored.ts";

const place = useDataFolder();
let writtenCount = 0;

function written(type, values) {
  const writer = new SegmentWriter(place.root, `s${writtenCount++}`, [{ name: "c", type }]);
  for (const value of values) writer.buffers[0].append(value);
  writer.flush();
  const path = `${place.root}/${writer.written[0].fileName}`;
  return { values: storedValues(path, "c", type), column: openSegment(path).column("c") };
}

const range = (length, valueAt) => Array.from({ length }, (_, row) => valueAt(row));
const longs = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
const decimals = (digits, scale) =>
  fc
    .record({
      units: fc.bigInt({ min: -(10n ** digits), max: 10n ** digits }),
      scale: fc.integer({ min: 0, max: scale }),
    })
    .map(formatDecimal);
const text = fc.string({ unit: "binary", maxLength: 60 });

test.each([
  ["booleans", types.BOOLEAN, fc.boolean()],
  ["ints", types.INT, fc.integer()],
  ["longs", types.LONG, longs],
  ["longs with a huge step", types.LONG, fc.bigInt({ min: -8n, max: 7n }).map((units) => units * 2n ** 60n + 5n)],
  ["longs near the largest", types.LONG, fc.bigInt({ min: 2n ** 63n - 70_000n, max: 2n ** 63n - 1n })],
  ["doubles", types.DOUBLE, fc.double()],
  ["floats", types.FLOAT, fc.float({ min: 0 })],
  ["doubles of few digits", types.DOUBLE, decimals(11n, 4).map(Number)],
  ["short decimals", types.WIDE_DECIMAL, decimals(9n, 8)],
  ["decimals of 18 digits", types.WIDE_DECIMAL, decimals(17n, 1)],
  ["wide decimals", types.WIDE_DECIMAL, fc.oneof(decimals(40n, 30), decimals(3n, 12))],
  ["strings", types.STRING, text],
  ["bytes", types.BYTES, fc.uint8Array()],
  ["arrays", types.arrayOf(types.STRING), fc.array(fc.option(text))],
])("%s come back as they were written", async (_name, type, values) => {
  const columns = fc.array(fc.option(values), { minLength: 1, maxLength: 300 });
  await fc.assert(
    fc.property(columns, (column) => void expect(written(type, column).values).toEqual(column)),
    { seed: 7, numRuns: 40 },
  );
});

test("days in milliseconds take two bytes, and each block has its own bounds", () => {
  const values = range(9000, (row) => BigInt(9000 + (row % 3000)) * 86_400_000n);
  const { column, values: read } = written(types.TIMESTAMP, values);
  expect(read).toEqual(values);
  expect(blockEntries(column)).toMatchObject([
    { min: values[0], max: values[2999], step: 86_400_000n, width: 2 },
    { min: values[8192], max: values[8999], step: 86_400_000n, width: 2 },
  ]);
});

test("a constant block and a block of NULLs take no room", () => {
  const { column } = written(
    types.INT,
    range(8200, (row) => (row < 8192 ? 7 : null)),
  );
  expect(blockEntries(column)).toMatchObject([
    { min: 7n, width: 0, nullCount: 0 },
    { min: 0n, max: 0n, width: 0, nullCount: 8 },
  ]);
});

test("doubles are scaled only where that keeps their bits", () => {
  expect(written(types.DOUBLE, [0.07, 21168.23, -3]).column.encoding).toEqual({ kind: "scaledDoubles", scale: 2 });
  for (const spoiler of [-0, 0.1 + 0.2, Number.NaN, Number.POSITIVE_INFINITY, 2 ** 50]) {
    const { column, values } = written(types.DOUBLE, [0.25, spoiler]);
    expect(column.encoding.kind).toBe("doubles");
    expect(values).toEqual([0.25, spoiler]);
  }
});

test("text has a dictionary, in byte order, while at most half of it is distinct", () => {
  const encodingOf = (distinctCount) => {
    const values = range(10_000, (row) =>
      row === 3 ? null : `${"é".repeat(row % distinctCount === 0 ? 200 : 1)}${row % distinctCount}`,
    );
    const { column, values: read } = written(types.STRING, values);
    expect(read).toEqual(values);
    return column.encoding;
  };
  expect(encodingOf(5000)).toEqual({ kind: "dictionary", count: 5000 });
  expect(encodingOf(5001)).toEqual({ kind: "bytes" });
  const dictionary = Buffer.from(written(types.STRING, ["😀", "b", "\uffff", "", "ab", "a"]).column.dictionary());
  expect(dictionary.subarray(4 * 7).toString()).toBe("aabb\uffff😀");
});

test.each([10, 3000, 12_000, 150_000])("%d distinct values are counted to within 5%% across segments", (count) => {
  const keys = range(2 * count, (row) => row % count);
  const columns = [
    { name: "number", type: types.LONG, values: keys.map((key) => BigInt(key) * 1000n) },
    { name: "price", type: types.DOUBLE, values: keys.map((key) => key / 100) },
    { name: "text", type: types.STRING, values: keys.map((key) => `Customer#${String(key).padStart(9, "0")}`) },
  ];
  createTableFromValues(place.catalog, "t", columns, { segmentRows: Math.ceil(count / 1.5) });
  for (const { statistics } of place.table().columns) {
    expect(Math.abs(statistics.distinctCount / count - 1)).toBeLessThan(0.05);
  }
});

test("text that starts out distinct and then repeats still gets a dictionary", async () => {
  place.createTable({ s: "STRING", x: "DOUBLE" });
  const rows = Array.from({ length: 150_000 }, (_, row) => [
    row % 99 ? `v${row % 40_000}` : null,
    row % 3 ? 0.5 : null,
  ]);
  // The second load fills the arrays that the first one left, whose values must not show.
  await place.load("first.csv", `s,x\n${rows.map((_, row) => `w${row},${row / 7}`).join("\n")}`);
  await place.load("f.csv", `s,x\n${rows.join("\n")}`.replaceAll(/^,$/gm, "z,"));
  const segment = openSegment(place.table().segments[1].path);
  expect([segment.column("s").encoding.kind, segment.column("x").encoding.kind]).toEqual([
    "dictionary",
    "scaledDoubles",
  ]);
  expect(place.rows().slice(150_000)).toEqual(rows.map(([s, x]) => [s ?? (x ? null : "z"), x]));
});
