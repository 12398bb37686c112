// Statements that a SQL file cannot hold: very long ones, and those whose answer is prose.
import { afterAll, expect, test } from "bun:test";
import { TestDatabase } from "../support/database.ts";

const ROW_COUNT = 300;
const database = new TestDatabase();
const numbers = (count) => Array.from({ length: count }, (_, index) => index);
database.addTable(
  "numbers",
  "n INT, word STRING",
  numbers(ROW_COUNT).map((n) => [n, `w${n}`]),
);
afterAll(() => database.close());

async function countOf(rest) {
  return (await database.query(`SELECT count(*) FROM ${rest}`)).rows[0][0];
}

test("an IN list of 100,000 values", async () => {
  expect(await countOf(`numbers WHERE n IN (${numbers(100_000).map((n) => n * 3)})`)).toBe(ROW_COUNT / 3);
  expect(await countOf(`numbers WHERE word NOT IN (${numbers(100_000).map((n) => `'w${n * 2}'`)})`)).toBe(
    ROW_COUNT / 2,
  );
});

test("2,000 ORs", async () => {
  const terms = numbers(2000).map((n) => `(n = ${n * 2} AND word <> 'w${n * 4}')`);
  expect(await countOf(`numbers WHERE ${terms.join(" OR ")}`)).toBe(ROW_COUNT / 2 - 1);
});

test("a join of 30 tables, in a chain and in a star", async () => {
  const tables = numbers(30).map((index) => `numbers t${index}`);
  const chain = numbers(29).map((index) => `t${index}.n + 1 = t${index + 1}.n`);
  const star = numbers(29).map((index) => `t0.word = t${index + 1}.word`);
  expect(await countOf(`${tables} WHERE ${chain.join(" AND ")}`)).toBe(ROW_COUNT - 29);
  expect(await countOf(`${tables} WHERE ${star.join(" AND ")}`)).toBe(ROW_COUNT);
});

test("a UNION ALL of 500 selects, and a CASE of 1,000 branches", async () => {
  const selects = numbers(500).map((n) => `SELECT n FROM numbers WHERE n = ${n}`);
  expect(await countOf(`(${selects.join(" UNION ALL ")}) AS t`)).toBe(ROW_COUNT);
  const branches = numbers(1000).map((n) => `WHEN n = ${n} THEN ${n % 2}`);
  expect(await countOf(`numbers WHERE CASE ${branches.join(" ")} END = 1`)).toBe(ROW_COUNT / 2);
});

test("stacked subqueries that each use a column twice do not double the work", async () => {
  const stacked = numbers(60).reduce((inner) => `(SELECT (n + n) / 2 AS n FROM ${inner}) AS t`, "numbers");
  expect(await countOf(`${stacked} WHERE n < 10`)).toBe(10);
});

test("deep nesting runs, and endless nesting is refused", async () => {
  const nested = (depth) => `numbers WHERE ${"abs(".repeat(depth)}n${")".repeat(depth)} < 10`;
  expect(await countOf(nested(200))).toBe(10);
  await expect(countOf(nested(100_000))).rejects.toThrow(/nest/);
});

test("DESCRIBE lists a table's columns with their types", async () => {
  const { rows } = await database.query("DESCRIBE numbers");
  expect(rows.map((row) => row.slice(0, 2))).toEqual([
    ["n", "INT"],
    ["word", "STRING"],
  ]);
});

test.each(["EXPLAIN PLAN FOR", "EXPLAIN IMPLEMENTATION PLAN FOR", "EXPLAIN ANALYZE"])(
  "%s shows the plan",
  async (prefix) => {
    const { names, rows } = await database.query(
      `${prefix} SELECT count(*) FROM numbers a JOIN numbers b ON a.n = b.n`,
    );
    expect(names.slice(0, 2)).toEqual(["SQL", "PLAN"]);
    expect(rows[0][1]).toMatch(/join.*scan.*numbers/is);
  },
);
