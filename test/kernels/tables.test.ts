// Scans, joins and groups over random tables against plain JavaScript. The keys' spread decides how a block is
// stored and which kind of table a join or group gets, so each spread reaches other kernels.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { TestDatabase } from "../support/database.ts";

const RUNS = { seed: 11, numRuns: 6 };
const ROW_COUNT = 20_000;
const OPTIONS = { segmentRows: 12_000 };

/** How the small number behind each key is spelled. */
const SPREADS = {
  "one byte": ["LONG", (number) => BigInt(number % 200)],
  "two bytes": ["LONG", (number) => BigInt(number - 3000)],
  "steps of a day": ["LONG", (number) => BigInt(number) * 86_400_000n],
  "four bytes": ["LONG", (number) => BigInt((number * 40_503) % 999_983)],
  "all 64 bits": ["LONG", (number) => BigInt.asIntN(64, BigInt(number) * 0x9e3779b97f4a7c15n)],
  cents: ["DOUBLE", (number) => (number - 500) / 100],
  "any doubles": ["DOUBLE", (number) => Math.sqrt(number) - 20],
  "repeated text": ["STRING", (number) => `a fairly long key ${number % 300}`],
  "distinct text": ["STRING", (number) => `key ${number * 7919}`],
};

const spelled = (key) => (typeof key === "string" ? `'${key}'` : typeof key === "number" ? key.toExponential() : key);
const sumOf = (rows) => rows.reduce((total, [id]) => total + id, 0);

function tableOf(rowCount, seed, keyOf) {
  // A key's number wanders with its row, so that blocks have different ranges.
  const numberAt = (row) => (row + ((Math.imul(row + seed, 2_654_435_761) >>> 8) % 9000)) % 25_000;
  return Array.from({ length: rowCount }, (_, row) => [row, numberAt(row) % 17 === 0 ? null : keyOf(numberAt(row))]);
}

test.each(Object.keys(SPREADS))("keys of %s", async (spread) => {
  const [type, keyOf] = SPREADS[spread];
  const property = fc.asyncProperty(fc.nat(), fc.constantFrom(5, 300, 9000), async (seed, smallRowCount) => {
    const large = tableOf(ROW_COUNT, seed, keyOf);
    const small = tableOf(smallRowCount, seed + 1, keyOf);
    const keys = small.map(([, key]) => key).filter((key) => key !== null);
    fc.pre(keys.length >= 2);
    const database = new TestDatabase();
    database.addTable("large", `id INT, k ${type}`, large, OPTIONS);
    database.addTable("small", `id INT, k ${type}`, small, OPTIONS);
    const numbersOf = async (sql) => (await database.query(sql)).rows[0].map(Number);
    const expectRows = async (condition, passes) => {
      const rows = large.filter(([, key]) => key !== null && passes(key));
      expect(await numbersOf(`SELECT count(*), sum(id) FROM large WHERE ${condition}`)).toEqual([
        rows.length,
        sumOf(rows),
      ]);
    };

    const [low, high] = keys;
    const listed = keys.slice(0, 20);
    const counts = Map.groupBy(keys, (key) => key);
    await expectRows(`k >= ${spelled(low)} AND k < ${spelled(high)}`, (key) => key >= low && key < high);
    await expectRows(`k <> ${spelled(low)}`, (key) => key !== low);
    await expectRows(`k IN (${listed.map(spelled).join()})`, (key) => listed.includes(key));
    await expectRows("k IN (SELECT k FROM small)", (key) => counts.has(key));
    await expectRows(
      "k IS NOT NULL AND NOT EXISTS (SELECT 1 FROM small WHERE small.k = large.k)",
      (key) => !counts.has(key),
    );

    const pairCount = large.reduce((total, [, key]) => total + (counts.get(key)?.length ?? 1), 0);
    expect(await numbersOf("SELECT count(large.id) FROM large LEFT JOIN small ON large.k = small.k")).toEqual([
      pairCount,
    ]);

    const groups = [...Map.groupBy(large, ([, key]) => key).values()];
    const weighted = groups.reduce((total, rows) => total + sumOf(rows) * rows.length + rows[0][0], 0);
    const grouped = "SELECT sum(id) * count(*) + min(id) AS weight FROM large GROUP BY k";
    expect(await numbersOf(`SELECT count(*), sum(weight) FROM (${grouped}) AS g`)).toEqual([groups.length, weighted]);
    database.close();
  });
  await fc.assert(property, RUNS);
});

test("keys whose 32-bit hashes collide stay apart", async () => {
  // Among this many keys, about ten pairs share a hash.
  const keyCount = 300_000;
  // Half of them come again at once and half much later, which a group table finds in different ways.
  const numberAt = (row) => (row < keyCount ? row >> 1 : keyCount / 2 + (row % (keyCount / 2)));
  const rows = Array.from({ length: 2 * keyCount }, (_, row) => [SPREADS["all 64 bits"][1](numberAt(row))]);
  const database = new TestDatabase();
  database.addTable("twice", "k LONG", rows, { segmentRows: 100_000 });
  const groups = await database.query(
    "SELECT n, count(*) FROM (SELECT count(*) AS n FROM twice GROUP BY k) AS g GROUP BY n",
  );
  expect(groups.rows.map((row) => row.map(Number))).toEqual([[2, keyCount]]);
  const pairs = await database.query("SELECT count(*) FROM twice a JOIN twice b ON a.k = b.k", { useOptimizer: false });
  expect(Number(pairs.rows[0][0])).toBe(4 * keyCount);
  database.close();
});
