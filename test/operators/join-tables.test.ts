// Each kind of join table is chosen where it should be, and finds the rows that have a probe's keys.
import { expect, test } from "bun:test";
import { shapeOf } from "../../src/columns/bounds.ts";
import { LONG } from "../../src/columns/types.ts";
import { Batch } from "../../src/expressions/batch.ts";
import { heap } from "../../src/memory/arena.ts";
import { valuesOf, vectorOf } from "../../src/memory/values.ts";
import { batchOfMatches, findChains, indexBuild } from "../../src/operators/join/table.ts";
import { make } from "../../src/operators/operator.ts";
import { layOut, RowStore } from "../../src/operators/rows.ts";
import { testScratch } from "../support/arena.ts";

const scratch = testScratch();
const thread = { batchRowsMax: 8192, scratch: testScratch, lasting: testScratch, shouldPause: () => false };
const execution = {
  threadCount: 1,
  lasting: () => scratch,
  *run(recipe, unitCount) {
    const job = make(recipe, thread);
    for (let unit = 0; unit < unitCount; unit++) yield* job.run(unit) ?? [];
    return [job.finish()];
  },
};

const fieldOf = (id, bounds) => ({ ...shapeOf(LONG, false, bounds), id });
function boundsOf(values) {
  const sorted = BigInt64Array.from(values).sort();
  return { min: sorted[0], max: sorted.at(-1) };
}

/** The payload of a row is its number. */
function tableOf(columns, probing) {
  const rowCount = columns[0].length;
  const numbers = Array.from({ length: rowCount }, (_, row) => BigInt(row));
  const payload = fieldOf(columns.length, boundsOf(numbers));
  const keys = columns.map((values, id) => ({
    field: fieldOf(id),
    nullsEqual: false,
    nullCount: 0,
    bounds: boundsOf(values),
  }));
  const store = new RowStore(layOut([...keys.map(({ field }) => field), payload], 5), scratch);
  store.append(
    Batch.of(
      rowCount,
      scratch,
      [...columns, numbers].map((values, id) => [id, vectorOf(LONG, values, scratch)]),
    ),
  );
  const build = { layout: store.layout, blocks: store.blocks, rowCount, keys };
  const steps = indexBuild(
    build,
    { filteredKeys: [], rowCount: 1e7, payload: [payload], asks: "rows", ...probing },
    execution,
  );
  let step = steps.next();
  while (!step.done) step = steps.next();
  return { table: step.value, payload };
}

const counted = (count, keyOf) => Array.from({ length: count }, (_, row) => BigInt(keyOf(row)));
const scattered = (row) => BigInt.asIntN(64, BigInt(row) * 0x9e3779b97f4a7c15n);

test.each([
  ["unique keys without gaps", "placed", [counted(300, (row) => 299 - row)], {}],
  ["unique keys with gaps", "placed", [counted(70_000, (row) => 7 * row - 50)], {}],
  [
    "two keys of small ranges",
    "placed",
    [counted(600, (row) => row % 20), counted(600, (row) => Math.floor(row / 20))],
    {},
  ],
  ["unique keys that are seldom probed", "dense", [counted(300, (row) => row)], { rowCount: 400 }],
  ["rows that are flagged", "dense", [counted(300, (row) => row)], { asks: "flags" }],
  ["two keys of wide ranges", "hashed", [counted(600, (row) => row * 1e4), counted(600, (row) => row * 1e3)], {}],
  ["few scattered keys", "hashed", [counted(300, scattered)], {}],
  ["many scattered keys", "screened", [counted(70_000, scattered)], {}],
  ["many scattered keys that are seldom probed", "hashed", [counted(70_000, scattered)], { rowCount: 1000 }],
])("%s get a %s table", (_, kind, columns, probing) => {
  const { table, payload } = tableOf(columns, probing);
  expect(table.index.screen ? "screened" : table.index.kind).toBe(kind);

  const wanted = [0, 17, 299];
  // The last probe is past the end of its last key, which must not carry into the key before.
  const probes = columns.map((values, index) => [
    ...wanted.map((row) => values[row]),
    index === columns.length - 1 ? boundsOf(values).max + 1n : values[0],
  ]);
  const chains = findChains(
    table,
    probes.map((values) => vectorOf(LONG, values, scratch)),
    { rowCount: 4, scratch },
  );
  const found = batchOfMatches(table, chains, wanted.length, scratch).column(payload);
  expect(valuesOf(LONG, found, wanted.length).map(Number)).toEqual(wanted);
  expect(heap.words[chains / 4 + wanted.length]).toBe(0);
});

test("a screened table finds its keys among probes that mostly miss", () => {
  const { table, payload } = tableOf([counted(70_000, scattered)], {});
  const probes = counted(1000, (row) => scattered(row < 3 ? row : 100_000 + row));
  const chains = findChains(table, [vectorOf(LONG, probes, scratch)], { rowCount: probes.length, scratch });
  expect(valuesOf(LONG, batchOfMatches(table, chains, 3, scratch).column(payload), 3)).toEqual([0n, 1n, 2n]);
  expect(heap.words.subarray(chains / 4, chains / 4 + probes.length).findLastIndex(Boolean)).toBe(2);
});

test("repeated keys get chains, unless only their existence counts", () => {
  const columns = [counted(300, (row) => row % 40)];
  expect(tableOf(columns, {}).table).toMatchObject({ index: { kind: "dense" }, hasChains: true });
  expect(tableOf(columns, { asks: "any" }).table).toMatchObject({ index: { kind: "placed" }, hasChains: false });
});
