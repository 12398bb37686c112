// What the scan's shortcuts must leave exactly as it is.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { Random } from "../../bench/workloads/generate.ts";
import { Selection } from "../../src/expressions/batch.ts";
import { heap } from "../../src/memory/arena.ts";
import { testScratch } from "../support/arena.ts";
import { TestDatabase } from "../support/database.ts";

test("doubles that are stored as integers come back with the same bits, whether multiplied or divided", async () => {
  const random = new Random("scaled");
  const scales = [1, 2, 3, 4, 5, 6, 7];
  // The first block is within 32 bits, up to its very ends. The second is past them.
  const integers = [2 ** 32 - 1, 1 - 2 ** 32, 0, 1, -1];
  while (integers.length < 8192)
    integers.push((random.below(2 ** 32) >>> random.below(28)) * random.pick([1, -1]) || 0);
  while (integers.length < 9000) integers.push(random.below(2 ** 32) * 4099);
  const rows = integers.map((integer, id) => [id, ...scales.map((scale) => Number(`${integer}e-${scale}`))]);
  const names = scales.map((scale) => `d${scale}`);
  const database = new TestDatabase();
  database.addTable("t", `id INT, ${names.map((name) => `${name} DOUBLE`).join()}`, rows);
  const answer = await database.query(`SELECT id, ${names.join()} FROM t ORDER BY id`);
  database.close();
  expect(answer.rows.map((row) => row.map(Number))).toEqual(rows);
});

test("a mask is listed alike however many of its rows are set", () => {
  const scratch = testScratch();
  const property = fc.property(fc.nat(1100), fc.constantFrom(0, 0.01, 0.12, 0.5, 1), fc.nat(), (count, part, seed) => {
    const random = new Random(String(seed));
    const flags = Uint8Array.from({ length: count }, () => Number(random.fraction() < part));
    const { rows, count: listed } = Selection.where(scratch.copyOf(flags), count, scratch);
    expect([...heap.words.subarray(rows / 4, rows / 4 + listed)]).toEqual(
      [...flags.keys()].filter((row) => flags[row]),
    );
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});

test.each([
  ["in order", 1, 1],
  ["nearly in order", 3, 40],
  ["on the edge of what one load covers", 7, 20],
  ["in order, with gaps too wide for two bytes", 6, 1, 70_000],
  ["out of order", 1, 5000],
])("a join's keys are found in a column that is %s", async (name, step, jitter, gap = 0) => {
  const random = new Random(name);
  const keyAt = (row) => step * row + random.below(jitter) + gap * Math.floor(row / 3000) - 500;
  const rows = Array.from({ length: 20_000 }, (_, row) => [row, keyAt(row)]);
  // The column goes past both ends of the set.
  const wanted = new Set(rows.slice(1000, 19_000).flatMap(([, key]) => (random.below(9) === 0 ? [key] : [])));
  const database = new TestDatabase();
  database.addTable("t", "id INT, k LONG", rows);
  database.addTable(
    "wanted",
    "k LONG",
    Array.from(wanted, (key) => [key]),
  );
  const answer = await database.query("SELECT id FROM t WHERE k IN (SELECT k FROM wanted) ORDER BY id");
  database.close();
  expect(answer.rows.map(([id]) => Number(id))).toEqual(rows.filter(([, key]) => wanted.has(key)).map(([id]) => id));
});
