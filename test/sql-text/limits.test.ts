// Long queries stay flat, and those past a limit are refused.
import { expect, test } from "bun:test";
import { CALLS_MAX, NESTING_MAX, SQL_LENGTH_MAX } from "../../src/sql/limits.ts";
import { bound, messageFor } from "./binding.ts";

const repeated = (count, write, separator) => Array.from({ length: count }, (_, index) => write(index)).join(separator);

test("an IN list of 100,000 values is one array", () => {
  const { condition } = bound(`SELECT id FROM pets WHERE id IN (${repeated(100_000, String, ", ")})`).plan.input;
  expect(condition.inputs[1].value).toHaveLength(100_000);
});

test("a chain of ORs is one call", () => {
  const { condition } = bound(`SELECT id FROM pets WHERE ${repeated(5000, (n) => `id > ${n}`, " OR ")}`).plan.input;
  expect(condition.inputs).toHaveLength(5000);
});

test("a chain of UNION ALL is one node", () => {
  expect(bound(repeated(5000, (n) => `SELECT ${n}`, " UNION ALL ")).plan.branches).toHaveLength(5000);
});

const nestings = {
  parentheses: (depth) => `SELECT ${"(".repeat(depth)}1${")".repeat(depth)}`,
  sums: (depth) => `SELECT id${" + id".repeat(depth)} FROM pets`,
  negations: (depth) => `SELECT ${"NOT ".repeat(depth)}id = 1 FROM pets`,
  joins: (depth) => `SELECT 1 FROM ${repeated(depth, (n) => `pets p${n}`, ", ")}`,
  subqueries: (depth) => `${"SELECT * FROM (".repeat(depth / 3)}SELECT 1${")".repeat(depth / 3)}`,
  definitions: (depth) =>
    `WITH w0 AS (SELECT 1), ${repeated(depth, (n) => `w${n + 1} AS (SELECT * FROM w${n})`, ", ")} SELECT 1`,
};

test.each(Object.keys(nestings))("%s may nest up to the limit, and no further", (kind) => {
  expect(messageFor(nestings[kind](NESTING_MAX - 10))).toBeUndefined();
  expect(messageFor(nestings[kind](NESTING_MAX * 30))).toContain(`more than ${NESTING_MAX} levels`);
});

test("chains inside chains count together", () => {
  const chain = " + 1".repeat(NESTING_MAX / 2);
  expect(messageFor(`SELECT ((1${chain})${chain})${chain}`)).toContain("levels deep");
});

test.each(["id + 1", "abs(id)"])("too many of %s are refused before the rest is read", (term) => {
  const unfinished = `SELECT 1 FROM pets WHERE id IN (${repeated(CALLS_MAX + 1, () => term, ", ")}, FROM`;
  expect(messageFor(unfinished)).toContain(`more than ${CALLS_MAX} operators`);
});

test("literals with signs and casts are not counted as operators", () => {
  const literals = repeated(CALLS_MAX + 1, (n) => `-${n}, '${n}'::INT`, ", ");
  expect(messageFor(`SELECT 1 FROM pets WHERE id IN (${literals})`)).toBeUndefined();
});

test("text past the length limit is refused", () => {
  expect(messageFor(`SELECT 1${" ".repeat(SQL_LENGTH_MAX)}`)).toContain(`the limit is ${SQL_LENGTH_MAX}`);
});

test.each([
  ["aliases", `SELECT id AS a0, ${repeated(60, (n) => `a${n} + a${n} AS a${n + 1}`, ", ")} FROM pets`],
  ["BETWEEN", `SELECT id = 1${" IS TRUE BETWEEN FALSE AND TRUE".repeat(60)} FROM pets`],
])("a short query cannot double without end through %s", (_, sql) => {
  expect(messageFor(sql)).toContain("written out");
});

test("a CUBE is refused before its sets are listed", () => {
  expect(messageFor(`SELECT 1 FROM pets GROUP BY CUBE (${repeated(40, (n) => `id + ${n}`, ", ")})`)).toContain(
    "4096 grouping sets",
  );
});

test("stars cannot double the columns without end", () => {
  expect(messageFor(`${"SELECT *, * FROM (".repeat(60)}SELECT 1${")".repeat(60)}`)).toContain("at most 10000 columns");
});
