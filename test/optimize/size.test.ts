// Very large queries get plans of a sensible size. Anything exponential here would never finish.
import { expect, test } from "bun:test";
import { planOf } from "./plans.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const occurrences = (text, word) => text.split(word).length - 1;

test("100,000 IN values cross a join", () => {
  const plan = planOf(`SELECT 1 FROM sales JOIN people ON buyer = person WHERE person IN (${times(100_000, String)})`);
  expect(occurrences(plan, "and 99988 more")).toBe(2);
});

test("2,000 ORs become one IN", () => {
  expect(planOf(`SELECT 1 FROM sales WHERE ${times(2000, (n) => `item = ${n}`).join(" OR ")}`)).toMatch("1988 more");
});

test("2,000 ORs over two tables give each table a filter", () => {
  const condition = times(2000, (n) => `(item = ${n} AND home = ${n} AND buyer = person)`).join(" OR ");
  expect(occurrences(planOf(`SELECT 1 FROM sales, people WHERE ${condition}`), "1988 more")).toBe(2);
});

test.each([
  ["chain", (n) => `t${n}.home = t${n + 1}.person`],
  ["star", (n) => `t0.home + ${n} = t${n + 1}.person`],
  ["clique", (n) => `t${n}.person = t${n + 1}.person`],
])("a %s of 64 tables has only hash joins", (_, link) => {
  const plan = planOf(`SELECT 1 FROM ${times(64, (n) => `people t${n}`)} WHERE ${times(63, link).join(" AND ")}`);
  expect(occurrences(plan, "inner join [hash")).toBe(63);
});

test("30 CTEs that each use the last twice stay shared", () => {
  const steps = times(30, (n) => `c${n + 1} AS (SELECT a.x, b.y FROM c${n} a JOIN c${n} b ON a.y = b.x)`);
  const plan = planOf(`WITH c0 AS (SELECT home AS x, age AS y FROM people), ${steps} SELECT * FROM c30`);
  expect(occurrences(plan, "join")).toBe(30);
});

test("a filter does not double through 40 projections", () => {
  const steps = times(40, (n) => `c${n + 1} AS (SELECT x + x AS x FROM c${n})`);
  const plan = planOf(`WITH c0 AS (SELECT price AS x FROM products), ${steps} SELECT * FROM c40 WHERE x > 1`);
  expect(plan.length).toBeLessThan(30_000);
});

test("50 correlated subqueries side by side", () => {
  const items = times(50, (n) => `(SELECT count(*) FROM products WHERE maker < town + ${n})`);
  expect(occurrences(planOf(`SELECT ${items} FROM towns`), "scan products")).toBe(50);
});
