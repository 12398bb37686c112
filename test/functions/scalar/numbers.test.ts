// Numeric functions, casts and comparisons against BigInt, Math and Intl.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { DOUBLE, decimalOf, FLOAT, INT, LONG, STRING, TIMESTAMP, WIDE_DECIMAL } from "../../../src/columns/types.ts";
import { bindOver, resultOf, rowsOf, typeOf } from "./evaluate.ts";
import { expectLike } from "./property.ts";

const i = [INT, fc.integer()];
const l = [LONG, fc.bigInt(-(2n ** 63n) + 1n, 2n ** 63n - 1n)];
const count = [INT, fc.integer({ min: -70, max: 70 })];
const d = [
  DOUBLE,
  fc
    .tuple(fc.oneof(fc.integer(), fc.integer({ min: -2000, max: 2000 })), fc.nat(5))
    .map(([units, scale]) => units / 10 ** scale),
];
const places = [INT, fc.nat(4)];

/** Intl rounds decimal text exactly. */
function rounded(number, maximumFractionDigits, roundingMode) {
  const options = { maximumFractionDigits, roundingMode, useGrouping: false, signDisplay: "negative" };
  return new Intl.NumberFormat("en", options).format(String(number));
}

const decimal = (units, scale) => rounded(`${units}e-${scale}`, scale, "trunc");
const unitsOf = (text, scale) => BigInt(rounded(`${text}e${scale}`, 0, "trunc"));

function decimals(precision, scale) {
  const largest = 10n ** BigInt(precision) - 1n;
  return [decimalOf(precision, scale), fc.bigInt(-largest, largest).map((units) => decimal(units, scale))];
}

const signed = (word) => BigInt.asIntN(64, word);

test.each([
  ["floor(d)", { d }, (x) => Math.floor(x)],
  ["ceil(d)", { d }, (x) => Math.ceil(x) + 0],
  ["round(d)", { d }, (x) => Number(rounded(x, 0, "halfExpand"))],
  ["roundDecimal(d)", { d }, (x) => Math.round(x) + 0],
  ["roundDecimal(d, n)", { d, n: places }, (x, digits) => Number(rounded(x, digits, "halfExpand"))],
  ["truncate(d, n)", { d, n: places }, (x, digits) => Number(rounded(x, digits, "trunc"))],
  ["roundDecimal(i, -2)", { i }, (x) => 100 * Number(rounded(`${x}e-2`, 0, "halfExpand"))],
  ["CAST(d AS DECIMAL(14, 2))", { d }, (x) => rounded(x, 2, "halfExpand")],
  ["CAST(d AS DECIMAL(38, 3))", { d }, (x) => rounded(x, 3, "halfExpand")],
  ["sqrt(abs(d))", { d }, (x) => Math.sqrt(Math.abs(x))],
  ["sign(d)", { d }, Math.sign],
  ["abs(l)", { l }, (x) => (x < 0n ? -x : x)],
  ["intDiv(l, 7)", { l }, (x) => (x - (((x % 7n) + 7n) % 7n)) / 7n],
  ["bitXor(l, i)", { l, i }, (a, b) => a ^ BigInt(b)],
  ["bitShiftLeft(i, n)", { i, n: count }, (a, b) => a << b],
  ["bitShiftRight(i, n)", { i, n: count }, (a, b) => a >> b],
  ["bitShiftRightUnsigned(i, n)", { i, n: count }, (a, b) => (a >>> b) | 0],
  ["bitShiftLeft(l, n)", { l, n: count }, (a, b) => signed(a << BigInt(b & 63))],
  ["bitCount(i)", { i }, (a) => (a >>> 0).toString(2).replaceAll("0", "").length],
  ["CAST(CAST(d AS VARCHAR) AS DOUBLE)", { d: [DOUBLE, fc.double().map((x) => x + 0)] }, (x) => x],
  ["CAST(CAST(f AS VARCHAR) AS FLOAT)", { f: [FLOAT, fc.float().map((x) => x + 0)] }, (x) => x],
])("%s", (sql, columns, reference) => expectLike(sql, columns, reference, 1000));

const MATH_NAMES = "exp log2 log10 log1p cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh".split(" ");

test.each(MATH_NAMES)("%s is close to Math's", (name) => {
  const inputs = Array.from({ length: 200 }, (_, index) => 0.37 * (index + 1) - 0.7).filter(
    (x) => !Number.isNaN(Math[name](x)),
  );
  const results = rowsOf(`${name}(x)`, { x: [DOUBLE, inputs] });
  for (const [row, x] of inputs.entries()) expect(results[row] / Math[name](x)).toBeCloseTo(1, 13);
});

test("rand gives SplitMix64's first output for a seed, and otherwise new fractions each time", () => {
  expect(resultOf("rand(0)")).toBe(Number(0xe220a8397b1dcdafn >> 11n) / 2 ** 53);
  const draw = () => rowsOf("rand() + x", { x: [DOUBLE, Array(5000).fill(0)] });
  const fractions = [...draw(), ...draw()];
  expect(new Set(fractions).size).toBe(10_000);
  expect(new Set(fractions.map((fraction) => Math.floor(10 * fraction))).size).toBe(10);
});

test.each([
  [7, 9],
  [18, 18],
  [30, 5],
])("arithmetic on decimals of %d and %d digits is exact", async (leftDigits, rightDigits) => {
  const columns = { a: decimals(leftDigits, 2), b: decimals(rightDigits, 4) };
  await expectLike("a + b", columns, (a, b) => decimal(unitsOf(a, 4) + unitsOf(b, 4), 4), 200);
  await expectLike("a * b - 0.1", columns, (a, b) => decimal(unitsOf(a, 2) * unitsOf(b, 4) - 100_000n, 6), 200);
  await expectLike("a < b", columns, (a, b) => unitsOf(a, 4) < unitsOf(b, 4), 200);
  await expectLike("a % 0.7", { a: columns.a }, (a) => decimal(unitsOf(a, 2) % 70n, 2), 200);
  await expectLike("floor(a)", { a: columns.a }, (a) => rounded(a, 0, "floor"), 200);
  await expectLike("roundDecimal(b, 1)", { b: columns.b }, (b) => rounded(b, 1, "halfExpand"), 200);
  await expectLike("truncate(b, 3)", { b: columns.b }, (b) => rounded(b, 3, "trunc"), 200);
  await expectLike("CAST(b AS BIGINT)", { b: columns.b }, (b) => unitsOf(b, 0), 200);
});

test("a constant of another type compares exactly, and leaves the column bare", () => {
  const holds = {
    "=": (a, b) => a === b,
    "<>": (a, b) => a !== b,
    "<": (a, b) => a < b,
    "<=": (a, b) => a <= b,
    ">": (a, b) => a > b,
    ">=": (a, b) => a >= b,
  };
  const columns = [
    [INT, [-(2 ** 31), -3, -2, 2, 3, 2 ** 31 - 1, null]],
    [LONG, [-3n, 2n, 3n, 2n ** 53n + 1n, null]],
    [decimalOf(3, 1), ["-99.9", "-2.5", "2.5", "2.6", "99.9", null]],
  ];
  for (const [type, rows] of columns) {
    for (const constant of ["2", "2.0", "2.5", "-2.5", "2.55", "3000000000", "-1e30", "9007199254740992"]) {
      for (const [symbol, reference] of Object.entries(holds)) {
        const exact = (text) =>
          BigInt(rounded(text, 2, "trunc").replace(/(\.(\d*))?$/, (_, __, digits = "") => digits.padEnd(2, "0")));
        const expected = rows.map((row) => (row === null ? null : reference(exact(row), exact(constant))));
        expect([symbol, constant, rowsOf(`x ${symbol} ${constant}`, { x: [type, rows] })]).toEqual([
          symbol,
          constant,
          expected,
        ]);
      }
      expect(bindOver(`x < ${constant}`, { x: [type, rows] }).inputs.map(({ kind }) => kind)).toEqual([
        "column",
        "literal",
      ]);
    }
  }
});

test("IN takes items of mixed types", () => {
  const x = [INT, [1, 2, 3, null]];
  expect(rowsOf("x IN (1, 2.5, '3', 5000000000)", { x })).toEqual([true, false, true, null]);
  expect(rowsOf("x IN (1, NULL)", { x })).toEqual([true, null, null, null]);
  expect(rowsOf("x IN (2.5)", { x })).toEqual([false, false, false, null]);
});

test("nesting that would multiply an expression's size is refused", () => {
  const nested = `${"intDiv(".repeat(30)}l${", 2)".repeat(30)}`;
  expect(() => bindOver(nested, { l: [LONG] })).toThrow("more than 100000 terms");
});

test("least and greatest skip NULLs and keep a LONG whole", () => {
  const columns = { a: [LONG, [2n ** 60n + 1n, null, 5n, null]], b: [INT, [1, 2, null, null]] };
  expect(rowsOf("greatest(a, b)", columns)).toEqual([2n ** 60n + 1n, 2n, 5n, null]);
  expect(rowsOf("least(a, b, 3)", columns)).toEqual([1n, 2n, 3n, 3n]);
});

const COLUMNS = {
  i: [INT],
  l: [LONG],
  f: [FLOAT],
  d: [DOUBLE],
  t: [TIMESTAMP],
  s: [STRING],
  p: [decimalOf(7, 2)],
  w: [WIDE_DECIMAL],
};

test.each([
  ["i / i", "INT", "DOUBLE"],
  ["i + l", "LONG", "DOUBLE"],
  ["f * i", "FLOAT", "DOUBLE"],
  ["t - 1", "LONG", "DOUBLE"],
  ["p * 1.5", "BIG_DECIMAL(9, 3)", "BIG_DECIMAL(9, 3)"],
  ["p + l", "BIG_DECIMAL", "BIG_DECIMAL"],
  ["w + d", "DOUBLE", "BIG_DECIMAL"],
  ["abs(i)", "INT", "DOUBLE"],
  ["least(i, i)", "DOUBLE", "INT"],
  ["year(t)", "LONG", "INT"],
  ["coalesce(p, 0.125)", "BIG_DECIMAL(8, 3)", "BIG_DECIMAL(8, 3)"],
  ["coalesce(t, '2024-01-01')", "TIMESTAMP", "TIMESTAMP"],
])("%s is %s in MSE and %s in SSE", (sql, multiStage, singleStage) => {
  expect([typeOf(sql, COLUMNS, "mse"), typeOf(sql, COLUMNS, "sse")]).toEqual([multiStage, singleStage]);
});

test.each([
  ["CAST(2 AS DECIMAL) / 3", `0.${"6".repeat(33)}7`],
  ["floor(3.5) / 2", 1.5],
  ["intDiv(CAST(-1.25 AS DECIMAL), 1)", -2n],
  ["CAST(1 AS DECIMAL) / 8", "0.125"],
  ["CAST(' 1.9 ' AS INT)", 1],
  ["CAST(1e7 AS VARCHAR)", "1.0E7"],
  ["CAST(CAST(0.1 AS FLOAT) AS VARCHAR)", "0.1"],
  ["CAST(ARRAY[1, 2] AS VARCHAR ARRAY)", ["1", "2"]],
])("%s", (sql, expected) => expect(resultOf(sql)).toEqual(expected));

test.each([
  ["CAST(3000000000 AS INT)", "Cannot cast 3000000000 to INT"],
  ["CAST(repeat('a', 59) || '😀' AS INT)", `Cannot cast '${"a".repeat(59)}…' to INT`],
  ["CAST('' AS DOUBLE)", "Cannot cast '' to DOUBLE"],
  ["CAST(100 AS DECIMAL(4, 2))", "Cannot cast"],
  ["CAST('1e999999999' AS DECIMAL)", "at most 10000 digits"],
  ["CAST(1 AS DECIMAL) / 0", "Division by zero"],
  ["abs(-2147483647 - 1)", "overflowed INT"],
  ["X'00' = 1", "Cannot compare BYTES with INT"],
  ["coalesce(true, 1)", "no type in common"],
])("%s is an error", (sql, message) => expect(() => resultOf(sql)).toThrow(message));
