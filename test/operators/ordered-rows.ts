// One seeded table in both Solera and DuckDB, with keys that are unique, repeated, skewed, constant and NULL.
import { expect } from "bun:test";
import { describeDifference } from "../../bench/answers/compare.ts";
import { connectToDuckDb, duckDbType, quoteText, rowsOf } from "../../bench/answers/duckdb.ts";
import { Random, scramble } from "../../bench/workloads/generate.ts";
import { TestDatabase } from "../support/database.ts";

// Pieces have four batches, so small batches make many pieces of few rows. The optimizer turns some windows into joins.
const VARIANTS = [{}, { batchRows: 40, useOptimizer: false }, { batchRows: 3 }];

const COLOURS = ["", "red", "ultramarine with a hint of grey", "ultramarine with a hint of gold", "青"];

/** Most share a prefix, and a few leave it early, to either side. */
function label(random) {
  const usual = `a label with a long prefix ${random.below(1e6)}`;
  return random.below(20) > 0 ? usual : usual.slice(0, random.below(30)) + random.pick(["", "!", "~"]);
}

// The doubles are quarters, so their sums do not depend on order.
const COLUMNS = {
  id: ["INT", (_, row) => row],
  few: ["INT", (random) => random.orNull(0.1, random.below(5) - 2)],
  skewed: ["INT", (random) => (random.below(2) === 0 ? 70 : random.orNull(0.05, random.skewed(200)))],
  same: ["INT", () => 4],
  missing: ["INT", () => null],
  wide: ["LONG", (random) => random.orNull(0.05, (BigInt(scramble(random.below(500))) << 32n) - 2n ** 63n)],
  amount: ["DOUBLE", (random) => random.orNull(0.1, (random.below(400) - 100) / 4)],
  price: ["BIG_DECIMAL(9, 2)", (random) => random.orNull(0.1, random.below(1000) / 100)],
  flag: ["BOOLEAN", (random) => random.orNull(0.2, random.below(3) === 0)],
  colour: ["STRING", (random) => random.orNull(0.1, random.pick(COLOURS))],
  label: ["STRING", (random) => random.orNull(0.05, label(random))],
};

export class EvenRandom extends Random {
  override pick(choices) {
    return choices[this.below(choices.length)];
  }
}

export async function openOrderedRows(rowCount) {
  const random = new EvenRandom("rows");
  const columns = Object.entries(COLUMNS);
  const rows = Array.from({ length: rowCount }, (_, row) => columns.map(([, [, make]]) => make(random, row)));
  const declare = (typeOf) => columns.map(([name, [type]]) => `${name} ${typeOf(type)}`).join(", ");
  const database = new TestDatabase();
  database.addTable("t", declare(String), rows, { segmentRows: Math.ceil(rowCount / 3) });
  const duckDb = await connectToDuckDb();
  const cellText = (cell) => (cell === null ? "NULL" : quoteText(String(cell)));
  await duckDb.run(`CREATE TABLE t (${declare(duckDbType)})`);
  await duckDb.run(`INSERT INTO t VALUES ${rows.map((row) => `(${row.map(cellText)})`)}`);

  /** Compares rows in order. */
  async function expectSameRows(sql, { duckDbSql = sql } = {}) {
    const expected = await rowsOf(await duckDb.run(duckDbSql));
    for (const options of VARIANTS) {
      const { names, rows: actual } = await database.query(sql, options);
      const difference = describeDifference(actual, { rows: expected, orderedColumns: [...names.keys()] });
      expect(difference, `${sql} with ${JSON.stringify(options)}`).toBeUndefined();
    }
  }
  return { database, expectSameRows };
}
