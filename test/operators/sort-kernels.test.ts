import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { around, shapeOf } from "../../src/columns/bounds.ts";
import { BOOLEAN, BYTES, DOUBLE, INT, LONG } from "../../src/columns/types.ts";
import { Batch } from "../../src/expressions/batch.ts";
import { valuesOf, vectorOf } from "../../src/memory/values.ts";
import { RowStore, readSlot, slotOf } from "../../src/operators/rows.ts";
import { planOrdering, sortRows, writeKeys } from "../../src/operators/sort/keys.ts";
import { testScratch } from "../support/arena.ts";

const bytesAfter = (prefixLength) =>
  fc
    .array(fc.constantFrom(0, 1, 97, 255), { maxLength: 16 })
    .map((tail) => Uint8Array.from([...Array(prefixLength).fill(120), ...tail]));

const domains = [
  [BOOLEAN, fc.boolean()],
  [LONG, fc.constant(7n)],
  [LONG, fc.bigInt({ min: -3n, max: 3n })],
  [LONG, fc.bigInt({ min: 0n, max: 2n ** 40n })],
  [LONG, fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n })],
  [DOUBLE, fc.double()],
  [DOUBLE, fc.constantFrom(0, -0, Number.NaN, Infinity, -Infinity, 1, 1 + 2 ** -52)],
  [BYTES, bytesAfter(0)],
  [BYTES, fc.oneof(bytesAfter(6), bytesAfter(30))],
];

const keyOfRows = (rowCount) =>
  fc.tuple(fc.constantFrom(...domains), fc.boolean()).chain(([[type, value], nullable]) =>
    fc.record({
      type: fc.constant(type),
      values: fc.array(nullable ? fc.option(value) : value, { minLength: rowCount, maxLength: rowCount }),
      descending: fc.boolean(),
      nullsFirst: fc.boolean(),
    }),
  );

const tables = fc
  .oneof(fc.integer({ min: 1, max: 80 }), fc.constantFrom(300, 2500))
  .chain((rowCount) => fc.array(keyOfRows(rowCount), { minLength: 1, maxLength: 4 }));

function compareValues(left, right) {
  if (left instanceof Uint8Array) return Buffer.compare(left, right);
  if (Number.isNaN(left) || Number.isNaN(right)) return Number.isNaN(left) - Number.isNaN(right);
  return (left > right) - (left < right);
}

function compareRows(keys, left, right) {
  for (const { values, descending, nullsFirst } of keys) {
    const nulls = (values[left] === null) - (values[right] === null);
    if (nulls !== 0) return nullsFirst ? -nulls : nulls;
    const order = values[left] === null ? 0 : compareValues(values[left], values[right]);
    if (order !== 0) return descending ? -order : order;
  }
  return 0;
}

function sortedByKernels(keys, numbers, scratch) {
  const fields = keys.map(({ type, values }, id) => {
    const integers = values.filter((value) => typeof value === "bigint");
    return { ...shapeOf(type, values.includes(null), integers.length > 0 ? around(integers) : undefined), id };
  });
  const number = { ...shapeOf(INT, false), id: keys.length };
  const orderKeys = keys.map((key, index) => ({ ...key, field: fields[index] }));
  const ordering = planOrdering([], orderKeys, [number], scratch);
  const vectors = [...keys, { type: INT, values: numbers }].map(({ type, values }) => vectorOf(type, values, scratch));
  const batch = Batch.of(numbers.length, scratch, vectors.entries());
  const rows = new RowStore(ordering.layout, scratch).append(batch);
  writeKeys(ordering, batch, rows);
  sortRows(ordering, rows, numbers.length, scratch);
  return valuesOf(INT, readSlot(slotOf(ordering.layout, number.id), rows, numbers.length, scratch), numbers.length);
}

test("rows sort as a stable comparison sort has them, whatever their keys", async () => {
  const scratch = testScratch();
  const property = fc.property(tables, (keys) => {
    scratch.reset();
    const numbers = keys[0].values.map((_, row) => row);
    const expected = numbers.toSorted((left, right) => compareRows(keys, left, right));
    expect(sortedByKernels(keys, numbers, scratch)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 200, endOnFailure: true });
});

test("strings that each extend the one before do not exhaust the stack", () => {
  const numbers = Array.from({ length: 3000 }, (_, row) => row);
  const values = numbers.map((row) => new Uint8Array(8 * (numbers.length - row)).fill(97));
  const keys = [{ type: BYTES, values, descending: false, nullsFirst: false }];
  expect(sortedByKernels(keys, numbers, testScratch())).toEqual(numbers.toReversed());
});
