// Rewritten queries must give DuckDB's rows, with the optimizer on and off.
import { afterAll, expect, test } from "bun:test";
import { describeDifference } from "../../bench/answers/compare.ts";
import { connectToDuckDb, duckDbType, quoteText, rowsOf } from "../../bench/answers/duckdb.ts";
import { TestDatabase } from "../support/database.ts";
import { QueryMaker, tables } from "./random-queries.ts";

/** Past 600, check a difference by hand: DuckDB gets a few deeply nested lateral joins wrong (seeds 661 and 1301). */
const QUERY_COUNT = Number(process.env.QUERY_COUNT ?? 100);

const moreTables = {
  // Large enough for the rules that weigh costs.
  big: {
    columns: "k INT, v INT, w LONG",
    rows: Array.from({ length: 1200 }, (_, n) => [n % 11 === 0 ? null : n % 4, n % 7 === 0 ? null : n % 5, n]),
  },
  signs: {
    columns: "k INT, z DOUBLE",
    rows: Array.from({ length: 6000 }, (_, n) => [n % 4, [0, -0, 1][n % 3]]),
  },
  notes: {
    columns: "k INT, body STRING, price BIG_DECIMAL(6, 2), weight DOUBLE, tags INT ARRAY",
    rows: [
      [1, "12", "1.50", 0.5, [1, 2]],
      [2, "3", "2.00", 2, [3]],
      [9, "none", null, null, [2, 2, 5]],
      [null, null, "3.00", 1, [4]],
    ],
  },
};

const database = new TestDatabase();
const reference = await connectToDuckDb();
// DuckDB divides ahead of some guards. Solera has no such setting, so it must keep to them.
await reference.run("SET error_on_division_by_zero = false");
const textOf = (cell) => (Object.is(cell, -0) ? "-0.0" : String(cell));
const written = (cell) => (Array.isArray(cell) ? `[${cell}]` : cell === null ? "NULL" : quoteText(textOf(cell)));
for (const [name, { columns, rows }] of Object.entries({ ...tables, ...moreTables })) {
  database.addTable(name, columns, rows);
  await reference.run(`CREATE TABLE ${name} (${duckDbType(columns)})`);
  if (rows.length > 0) await reference.run(`INSERT INTO ${name} VALUES ${rows.map((row) => `(${row.map(written)})`)}`);
}

afterAll(() => database.close());

async function expectSameRows(sql, referenceSql = sql) {
  const expected = await rowsOf(await reference.run(referenceSql));
  for (const useOptimizer of [true, false]) {
    const { rows } = await database.query(sql, { useOptimizer });
    const difference = describeDifference(rows, { rows: expected, orderedColumns: [] });
    expect(difference, `useOptimizer=${useOptimizer}: ${sql}`).toBeUndefined();
  }
}

test("random nested queries", { timeout: 3_600_000 }, async () => {
  for (let seed = 0; seed < QUERY_COUNT; seed++) await expectSameRows(new QueryMaker(seed).query(1 + (seed % 2)));
});

test.each([
  "SELECT body, a.v, sum(big.w), count(*) FROM big JOIN a ON big.k = a.k JOIN notes ON notes.k = a.v LEFT JOIN c ON c.k = notes.k GROUP BY 1, 2",
  "SELECT w, rank() OVER (PARTITION BY k ORDER BY w / 3) AS place FROM big ORDER BY place, w LIMIT 20 OFFSET 3",
  "SELECT w, rank() OVER (ORDER BY w % 50 DESC) FROM big ORDER BY w % 50 DESC, w LIMIT 30",
  "SELECT x.v, sum(y.w * z.w) FROM big x JOIN big y ON x.k = y.k JOIN big z ON y.v = z.v AND z.w < 40 GROUP BY x.v",
  "SELECT x.w, y.w FROM big x LEFT JOIN big y ON (x.w = y.w * 5 OR x.k = y.w + 2) AND y.v > 1",
  "SELECT k, price > m, price >= m, m > price, price <= m, -price > -m, -price < -m, k >= m FROM notes, (SELECT avg(price) AS m FROM notes UNION ALL SELECT avg(price) FROM notes WHERE k = 2 UNION ALL SELECT avg(price) / 1.0833 FROM notes)",
  "SELECT sum(CASE WHEN k = 1 THEN v ELSE 0 END), avg(CASE WHEN k = 2 THEN w END), count(*) FILTER (WHERE k > 9), min(CASE WHEN k IS NULL THEN w END), count(v), sum(w / v) FILTER (WHERE v > 0) FROM big",
  "SELECT w % 2, sum(CASE WHEN k = 1 THEN 1 ELSE 0 END), count(CASE WHEN k = 7 THEN v END), sum(v) FILTER (WHERE k = 8) FROM big GROUP BY 1",
  "SELECT count(*) FILTER (WHERE atan2(z, -1) > 0), count(*) FILTER (WHERE z > 0), count(*) FILTER (WHERE z = 0) FROM signs",
  "SELECT CAST(z AS VARCHAR), count(*) FROM signs JOIN a ON signs.k = a.k GROUP BY 1",
  "SELECT count(*) FROM signs GROUP BY z, atan2(z, -1)",
  "SELECT k, sum(v + 1), sum(v - 2) FILTER (WHERE w > 1198), sum(w + 3), count(*) FROM big GROUP BY k",
  "SELECT x.k, y.v, count(DISTINCT x.v), sum(y.w) FROM big x JOIN big y ON y.w < 60 GROUP BY GROUPING SETS ((x.k), (y.v), (x.k, y.v), ())",
  "SELECT big.w, abs(a.v - 2) FROM big JOIN a ON big.k = a.k WHERE big.w % 100 < abs(a.v)",
  "SELECT w, k FROM big UNION ALL SELECT v * 400, k FROM a ORDER BY 1 DESC, 2 LIMIT 9 OFFSET 2",
  "SELECT a.k, b.k, b.v FROM a LEFT JOIN b ON a.v = b.v AND b.k > 1 WHERE b.k IS NULL",
  "SELECT big.w, a.k FROM big JOIN a ON big.k = a.k AND big.w <= a.v",
  "SELECT a.k, big.w FROM a LEFT JOIN big ON big.k = a.k AND a.v > big.w",
  "SELECT k, (SELECT count(*) FROM big WHERE big.k = a.k), (SELECT max(v) FROM c), (SELECT avg(w) + a.v FROM big WHERE big.k = a.k) FROM a",
  "SELECT (SELECT sum(x.w) FROM big x JOIN a ON x.k = a.k), (SELECT count(a.v) FROM big y JOIN a ON y.k = a.k)",
  "SELECT k, sum(w) FROM big WHERE v > 0 GROUP BY k HAVING count(*) * 5 > (SELECT count(k) + min(w) FROM big WHERE v > 0)",
  "SELECT min(k), max(w), count(*), (SELECT max(k) FROM nothing), (SELECT max(price) FROM notes), (SELECT min(price) FROM notes) FROM big",
  "SELECT w, lag(w) OVER (PARTITION BY k ORDER BY v, w), rank() OVER (PARTITION BY k ORDER BY v), avg(w) OVER (PARTITION BY k) FROM big",
  "SELECT w + 1, k * 2 AS twice FROM big ORDER BY twice, w DESC LIMIT 5 OFFSET 2",
  "SELECT k, v FROM big WHERE w < 40 EXCEPT ALL SELECT k, v FROM a EXCEPT ALL SELECT v, k FROM b",
  "SELECT a.k, count(*), count(big.v), sum(big.w), min(big.w) FROM a LEFT JOIN big ON a.k = big.k GROUP BY a.k",
  "SELECT a.v, count(*), max(big.w) FILTER (WHERE big.v > 2) FROM a JOIN big ON a.k = big.k GROUP BY a.v",
  "SELECT a.v, count(*) FILTER (WHERE big.v IS NULL), sum(coalesce(big.v, 7)) FROM a LEFT JOIN big ON a.k = big.k GROUP BY a.v",
  "SELECT count(*), sum(big.w) FROM big JOIN a ON a.k = big.k AND a.v + big.v > 99",
  "SELECT k, v, v < ANY (SELECT v FROM big WHERE big.k = a.k), v <> ALL (SELECT v FROM big), v >= ALL (SELECT k FROM big) FROM a",
  "SELECT k FROM a WHERE NOT EXISTS (SELECT 1 FROM big WHERE big.k = a.k AND big.v <> a.v)",
  "SELECT k, count(DISTINCT v), sum(DISTINCT w % 3), count(DISTINCT v) FILTER (WHERE w > 1195), avg(w) FROM big GROUP BY k",
  "SELECT count(DISTINCT k), count(DISTINCT v), count(*), sum(w) FROM nothing",
  "SELECT k, sum(DISTINCT 12 / v) FILTER (WHERE v <> 0) FROM a GROUP BY k",
  "SELECT k, n FROM (SELECT k, sum(w) AS n FROM big GROUP BY k) WHERE n = (SELECT max(m) FROM (SELECT k, sum(w) AS m FROM big GROUP BY k))",
  "WITH t AS (SELECT k, v, count(*) AS n FROM big GROUP BY k, v) SELECT x.v, x.n, y.n FROM t x JOIN t y ON x.v = y.v WHERE x.k = 1 AND y.k IS NULL",
  "SELECT k FROM a WHERE v <> 0 AND 6 / v > 2",
  "SELECT a.k FROM a JOIN c ON a.k = c.k WHERE 6 / a.v > 2",
  "SELECT k, (SELECT sum(6 / a.v) FROM a WHERE a.k = c.k) FROM c",
  "SELECT k, (SELECT v FROM b WHERE b.k = a.k) FROM a WHERE k > 2",
  "SELECT k, (SELECT count(*) FROM notes WHERE price = a.k), (SELECT count(*) FROM notes WHERE weight = a.k) FROM a",
  "SELECT k, (SELECT max(body) FROM notes o WHERE o.body < n.body), (SELECT sum(price) FROM notes o WHERE o.price <= n.price) FROM notes n",
  "SELECT k FROM notes WHERE price > 1.499 AND weight < 2 AND price + 1 < 4",
  "SELECT k, (SELECT count(*) FROM notes CROSS JOIN UNNEST(tags) AS u(tag) WHERE tag = a.k OR notes.k = a.v) FROM a",
  "SELECT k, (SELECT sum(tag) FROM UNNEST(tags) AS u(tag) WHERE tag > k) FROM notes",
  "SELECT k, (SELECT count(*) FROM (SELECT b.k FROM b WHERE b.v >= a.v) l FULL JOIN c ON l.k = c.k) FROM a",
  "SELECT k, (SELECT w FROM (SELECT w FROM big ORDER BY w DESC LIMIT 9) WHERE w % 4 = a.k ORDER BY w LIMIT 1) FROM a",
  "SELECT k, (SELECT a.v + 1), (SELECT a.v WHERE a.k > 1), EXISTS (SELECT max(w) FROM b WHERE b.k = a.k) FROM a",
  "SELECT k, (SELECT count(*) FROM (SELECT v FROM b WHERE b.k = a.k GROUP BY ROLLUP (v))) FROM a WHERE k <= 2",
  "SELECT k, sum(v) FROM a GROUP BY k HAVING sum(v) > (SELECT count(*) FROM b WHERE b.k = a.k)",
  "SELECT a.k, c.k FROM a LEFT JOIN c ON c.k = (SELECT min(b.k) FROM b WHERE b.v = a.v)",
  "SELECT k, (SELECT array_agg(v ORDER BY v) FROM c WHERE c.k > a.k) FROM a",
  "SELECT x.w, y.w FROM big x JOIN big y ON (x.w = y.w + 1 OR x.k = y.w OR x.v = y.w) AND x.w + y.w < 900",
  "SELECT w, EXISTS (SELECT 1 FROM big y WHERE y.k = x.w OR (y.w = x.w * 7 AND y.v > 2)) FROM big x",
  "SELECT w FROM big x WHERE NOT EXISTS (SELECT 1 FROM big y WHERE y.k = x.v OR y.w = x.w * 2)",
])("%s", (sql) => expectSameRows(sql));

test("a cast stays behind the join that guards it", () =>
  expectSameRows(
    "SELECT c.k FROM notes JOIN c ON notes.k = c.k WHERE CAST(body AS INT) > 5",
    "SELECT c.k FROM notes JOIN c ON notes.k = c.k WHERE TRY_CAST(body AS INT) > 5",
  ));

test("IN of a row is NULL only where no part of it is FALSE", () =>
  expectSameRows(
    "SELECT k, v, (k, v) IN (SELECT k, v FROM b) FROM a",
    `SELECT k, v, (SELECT CASE WHEN bool_or(a.k = b.k AND a.v = b.v) THEN TRUE
       WHEN NOT bool_or((a.k = b.k AND a.v = b.v) IS NULL) THEN FALSE END FROM b) FROM a`,
  ));

test.each([true, false])("a scalar subquery of two rows fails (useOptimizer=%p)", async (useOptimizer) => {
  const answer = database.query("SELECT (SELECT v FROM b WHERE b.k = a.k) FROM a", { useOptimizer });
  await expect(answer).rejects.toThrow(/more than one row/);
});
