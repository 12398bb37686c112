// Random nested queries must give DuckDB's rows, with the optimizer on and off.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { describeDifference } from "../../bench/answers/compare.ts";
import { connectToDuckDb, duckDbType, rowsOf } from "../../bench/answers/duckdb.ts";
import { TestDatabase } from "../support/database.ts";
import { QueryMaker, tables } from "./random-queries.ts";

const QUERY_COUNT = Number(process.env.QUERY_COUNT ?? 200);

const database = new TestDatabase();
const reference = await connectToDuckDb();

beforeAll(async () => {
  for (const [name, { columns, rows }] of Object.entries(tables)) {
    database.addTable(name, columns, rows);
    await reference.run(`CREATE TABLE ${name} (${duckDbType(columns)})`);
    for (const row of rows) await reference.run(`INSERT INTO ${name} VALUES (${row.map(String)})`);
  }
});

afterAll(() => database.close());

test("random queries give DuckDB's rows", { timeout: 600_000 }, async () => {
  const failures = [];
  let comparedCount = 0;
  for (let seed = 0; seed < QUERY_COUNT; seed++) {
    const sql = new QueryMaker(seed).query(1 + (seed % 2));
    // DuckDB refuses some correlated outer joins.
    const expected = await reference.run(sql).then(rowsOf, () => undefined);
    if (!expected) continue;
    comparedCount++;
    for (const useOptimizer of [true, false]) {
      const { rows } = await database.query(sql, { useOptimizer });
      const difference = describeDifference(rows, { rows: expected, orderedColumns: [] });
      if (difference) failures.push({ seed, useOptimizer, sql, difference });
    }
  }
  expect(failures).toEqual([]);
  expect(comparedCount).toBeGreaterThan(0.8 * QUERY_COUNT);
});
