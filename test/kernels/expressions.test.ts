// Comparisons, arithmetic, sets and logic against BigInt and plain JavaScript.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { arrayOf, BOOLEAN, BYTES, DOUBLE, INT, LONG } from "../../src/columns/types.ts";
import { evaluateRows } from "../../src/expressions/evaluate-rows.ts";
import { call, literal, reference } from "../../src/plan/expression.ts";
import { testScratch } from "../support/arena.ts";

const RUNS = { seed: 3, numRuns: 60 };
const longs = fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-3n, 3n), fc.bigInt(-(2n ** 33n), 2n ** 33n));
const doubles = fc.oneof(fc.double(), fc.constantFrom(0, -0, 1, Number.NaN));
// A long shared start makes comparisons look past the prefix in the view.
const bytes = fc
  .tuple(fc.constantFrom(0, 3, 12, 20), fc.uint8Array({ maxLength: 3, max: 2 }))
  .map(([shared, tail]) => Uint8Array.from([...new Array(shared).fill(200), ...tail]));

const order = (left, right) => Number(left > right) - Number(left < right);
const orderOfDoubles = (left, right) => order(Number.isNaN(left), Number.isNaN(right)) || order(left, right);
const KINDS = [
  ["integers", LONG, longs, order],
  ["doubles", DOUBLE, doubles, orderOfDoubles],
  ["bytes", BYTES, bytes, Buffer.compare],
  ["booleans", BOOLEAN, fc.boolean(), order],
];
const COMPARISONS = {
  equals: (sign) => sign === 0,
  notEquals: (sign) => sign !== 0,
  less: (sign) => sign < 0,
  lessOrEqual: (sign) => sign <= 0,
  greater: (sign) => sign > 0,
  greaterOrEqual: (sign) => sign >= 0,
};

const column = (id, type) => reference({ id, type, name: "c" });
const pairsOf = (values) => fc.array(fc.tuple(fc.option(values), fc.option(values)), { minLength: 1, size: "medium" });
const strictly = (apply) => (pair) => (pair.includes(null) ? null : apply(...pair));

function run(expression, pairs) {
  const columns = new Map([0, 1].map((id) => [id, pairs.map((pair) => pair[id])]));
  return evaluateRows(expression, columns, pairs.length, testScratch().budget);
}

test.each(KINDS)("%s compare with each other and with literals", async (_, type, values, compare) => {
  const property = fc.property(pairsOf(values), values, (pairs, bound) => {
    for (const [name, holds] of Object.entries(COMPARISONS)) {
      const expected = strictly((left, right) => holds(compare(left, right)));
      expect(run(call(name, BOOLEAN, [column(0, type), column(1, type)]), pairs)).toEqual(pairs.map(expected));
      expect(run(call(name, BOOLEAN, [literal(type, bound), column(0, type)]), pairs)).toEqual(
        pairs.map(([value]) => expected([bound, value])),
      );
    }
  });
  await fc.assert(property, RUNS);
});

test.each(KINDS)(
  "%s are found in a list, and a NULL in it leaves the rest unknown",
  async (_, type, values, compare) => {
    const property = fc.property(pairsOf(values), (pairs) => {
      const list = pairs.map(([, listed]) => listed);
      const isListed = (value) => list.some((listed) => listed !== null && compare(listed, value) === 0);
      const expected = pairs.map(([value]) =>
        value === null ? null : isListed(value) || (list.includes(null) ? null : false),
      );
      expect(run(call("in", BOOLEAN, [column(0, type), literal(arrayOf(type), list)]), pairs)).toEqual(expected);
    });
    await fc.assert(property, RUNS);
  },
);

const ARITHMETIC = {
  plus: (left, right) => left + right,
  minus: (left, right) => left - right,
  times: (left, right) => left * right,
  divide: (left, right) => left / right,
  mod: (left, right) => left % right,
};

test.each(Object.keys(ARITHMETIC))("%s of integers is exact, or fails", async (name) => {
  const check = (type, bits, pair) => {
    const compute = () => run(call(name, type, [column(0, type), column(1, type)]), [pair, [null, pair[1]]]);
    const isUndefined = BigInt(pair[1]) === 0n && (name === "divide" || name === "mod");
    const exact = isUndefined ? undefined : ARITHMETIC[name](...pair.map(BigInt));
    if (isUndefined || BigInt.asIntN(bits, exact) !== exact) expect(compute).toThrow(/overflow|by zero/i);
    else expect(compute()).toEqual([bits === 32 ? Number(exact) : exact, null]);
  };
  const many = { ...RUNS, numRuns: 400 };
  await fc.assert(
    fc.property(fc.tuple(longs, longs), (pair) => check(LONG, 64, pair)),
    many,
  );
  await fc.assert(
    fc.property(fc.tuple(fc.integer(), fc.integer()), (pair) => check(INT, 32, pair)),
    many,
  );
});

test.each(Object.keys(ARITHMETIC))("%s of doubles is IEEE's", async (name) => {
  const property = fc.property(pairsOf(fc.oneof(doubles, fc.integer())), (pairs) => {
    const results = run(call(name, DOUBLE, [column(0, DOUBLE), column(1, DOUBLE)]), pairs);
    expect(results).toEqual(pairs.map(strictly(ARITHMETIC[name])));
  });
  await fc.assert(property, RUNS);
});

test("AND, OR, CASE and COALESCE follow three-valued logic", async () => {
  const inputs = [column(0, BOOLEAN), column(1, BOOLEAN)];
  const decidedBy = (winner) => (pair) => (pair.includes(winner) ? winner : pair.includes(null) ? null : !winner);
  const property = fc.property(pairsOf(fc.boolean()), (pairs) => {
    expect(run(call("and", BOOLEAN, inputs), pairs)).toEqual(pairs.map(decidedBy(false)));
    expect(run(call("or", BOOLEAN, inputs), pairs)).toEqual(pairs.map(decidedBy(true)));
    expect(run(call("coalesce", BOOLEAN, inputs), pairs)).toEqual(pairs.map(([left, right]) => left ?? right));
    const choice = call("case", INT, [inputs[0], literal(INT, 1), inputs[1], literal(INT, 2), literal(INT, null)]);
    expect(run(choice, pairs)).toEqual(pairs.map(([left, right]) => (left ? 1 : right ? 2 : null)));
  });
  await fc.assert(property, RUNS);
});
