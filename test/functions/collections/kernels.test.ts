// The array kernels agree with JavaScript's own arrays, for every kind of element.
import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { arrayOf, BOOLEAN, DOUBLE, INT, LONG, STRING } from "../../../src/columns/types.ts";
import { rowsOf } from "../scalar/evaluate.ts";
import { expectLike, sample, textOf } from "../scalar/property.ts";

const ROW_COUNT = 400;
const KINDS = [
  ["booleans", BOOLEAN, fc.boolean()],
  ["integers", LONG, fc.oneof(fc.bigInt({ min: -4n, max: 4n }), fc.constantFrom(-(2n ** 63n), 2n ** 63n - 1n))],
  ["doubles", DOUBLE, fc.constantFrom(-Infinity, -2.5, -1e-300, 0, 0.1, 7, Infinity)],
  ["strings", STRING, fc.oneof(textOf("ab", 2), textOf("a", 20), textOf("abé", 30))],
];

const present = (array) => array.filter((element) => element !== null);
const order = (left, right) => Number(left > right) - Number(left < right);

const ORDERS = {
  less: (sign) => sign < 0,
  lessOrEqual: (sign) => sign <= 0,
  notEquals: (sign) => sign !== 0,
  greaterOrEqual: (sign) => sign >= 0,
  greater: (sign) => sign > 0,
};

describe.each(KINDS)("arrays of %s", (_, type, element) => {
  const value = [type, element];
  const array = [arrayOf(type), fc.array(fc.option(element), { maxLength: 20, size: "max" })];

  test.each([
    ["arrayLength(a)", { a: array }, (a) => a.length],
    ["a[i]", { a: array, i: [INT, fc.integer({ min: -2, max: 22 })] }, (a, i) => a[i - 1] ?? null],
    ["arrayIndexOf(a, v)", { a: array, v: value }, (a, v) => a.indexOf(v)],
    ["allElements(a, 'notEquals', v)", { a: array, v: value }, (a, v) => !a.includes(v)],
    [
      "anyElementBetween(a, v, w)",
      { a: array, v: value, w: value },
      (a, v, w) => present(a).some((e) => e >= v && e <= w),
    ],
    ...Object.entries(ORDERS).map(([name, holds]) => [
      `anyElement(a, '${name}', v)`,
      { a: array, v: value },
      (a, v) => present(a).some((e) => holds(order(e, v))),
    ]),
    ["CASE WHEN a IS NOT NULL THEN ARRAY[a[2], a[1]] END", { a: array }, (a) => [a[1] ?? null, a[0] ?? null]],
    ["arrayMin(a)", { a: array }, (a) => present(a).sort(order)[0] ?? null],
    ["arrayMax(a)", { a: array }, (a) => present(a).sort(order).at(-1) ?? null],
    ["arrayDistinct(a)", { a: array }, (a) => [...new Set(a)]],
    ["arraySort(a)", { a: array }, (a) => [...present(a).sort(order), ...a.filter((e) => e === null)]],
    ["arrayIntersect(a, b)", { a: array, b: array }, (a, b) => present(a).filter((e) => b.includes(e))],
    ["arrayExcept(a, b)", { a: array, b: array }, (a, b) => present(a).filter((e) => !b.includes(e))],
    ["arraysOverlap(a, b)", { a: array, b: array }, (a, b) => present(a).some((e) => b.includes(e))],
    ["sortKey(a) < sortKey(b)", { a: array, b: array }, isBefore],
  ])("%s", (sql, columns, reference) => expectLike(sql, columns, reference, ROW_COUNT));
});

function isBefore(left, right) {
  const index = left.findIndex((element, place) => element !== right[place]);
  if (index < 0 || index >= right.length) return left.length < right.length;
  return left[index] !== null && (right[index] === null || left[index] < right[index]);
}

test("an array with more values than the first table holds", async () => {
  const values = await sample(fc.integer({ min: 0, max: 40_000 }), 50_000);
  expect(rowsOf("arrayDistinct(a)", { a: [arrayOf(INT), [values]] })).toEqual([[...new Set(values)]]);
});

test("a sum of LONGs may pass 64 bits on the way, but not at the end", () => {
  const sumOf = (...terms) => rowsOf("arraySumLong(a)", { a: [arrayOf(LONG), [terms]] })[0];
  expect(sumOf(2n ** 62n, 2n ** 62n, 2n ** 62n, -(2n ** 63n), null)).toBe(2n ** 62n);
  expect(() => sumOf(2n ** 62n, 2n ** 62n)).toThrow("64 bits");
});

test("long arrays are sorted", () => {
  const a = [arrayOf(INT), fc.array(fc.integer({ min: -50, max: 50 }), { maxLength: 300, size: "max" })];
  return expectLike("arraySort(a)", { a }, (array) => array.toSorted(order), 100);
});

test("sums and counts", async () => {
  const a = [
    arrayOf(DOUBLE),
    fc.array(fc.option(fc.integer().map((units) => units / 8)), { maxLength: 20, size: "max" }),
  ];
  const sum = (array) => present(array).reduce((total, number) => total + number, 0);
  await expectLike("arraySum(a)", { a }, sum, ROW_COUNT);
  await expectLike(
    "arrayAverage(a)",
    { a },
    (array) => (present(array).length > 0 ? sum(array) / present(array).length : null),
    ROW_COUNT,
  );
});

test("arrayToString", async () => {
  const columns = { a: [arrayOf(STRING), fc.array(fc.option(textOf("abé", 20)))], s: [STRING, textOf("-,", 20)] };
  await expectLike("arrayToString(a, s)", columns, (array, separator) => present(array).join(separator), ROW_COUNT);
  const withMarks = (array, separator) => array.map((element) => element ?? "?").join(separator);
  await expectLike("arrayToString(a, s, '?')", columns, withMarks, ROW_COUNT);
});

test("casts apply to each element", async () => {
  const a = [arrayOf(INT), fc.array(fc.option(fc.integer()))];
  const each = (change) => (array) => array.map((element) => (element === null ? null : change(element)));
  await expectLike("CAST(a AS VARCHAR ARRAY)", { a }, each(String), ROW_COUNT);
  await expectLike("CAST(a AS BIGINT ARRAY)", { a }, each(BigInt), ROW_COUNT);
  await expectLike("CAST(a AS DOUBLE ARRAY)", { a }, each(Number), ROW_COUNT);
});
