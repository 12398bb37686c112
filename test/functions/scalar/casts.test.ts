// A cast gives the same value whether a kernel does a column or TypeScript does a literal.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { isFloating } from "../../../src/columns/classes.ts";
import { formatDecimal } from "../../../src/columns/decimal.ts";
import { DOUBLE, decimalOf, FLOAT, INT, LONG, STRING, TIMESTAMP, typeText } from "../../../src/columns/types.ts";
import { castValue } from "../../../src/functions/casts/value.ts";
import { rowsOf } from "./evaluate.ts";
import { sample, textOf } from "./property.ts";

const twoDigits = (max) => fc.nat(max).map((number) => String(number).padStart(2, "0"));
const timestampText = fc
  .tuple(
    fc.integer({ min: 1000, max: 9999 }),
    twoDigits(13),
    twoDigits(32),
    twoDigits(24),
    twoDigits(60),
    fc.constantFrom("", ".5", ".25", ".125", ".0625", "Z"),
  )
  .map(([year, month, day, hour, minute, rest]) => `${year}-${month}-${day} ${hour}:${minute}:07${rest}`);
const fewDigits = fc.tuple(fc.integer(), fc.nat(6)).map(([units, scale]) => units / 10 ** scale);

const SOURCES = [
  [INT, fc.integer()],
  [LONG, fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-999n, 999n))],
  [DOUBLE, fc.oneof(fc.double(), fewDigits)],
  [FLOAT, fewDigits.map(Math.fround)],
  [TIMESTAMP, fc.bigInt(-(10n ** 15n), 10n ** 15n)],
  [decimalOf(12, 4), fc.bigInt(1n - 10n ** 12n, 10n ** 12n - 1n).map((units) => formatDecimal({ units, scale: 4 }))],
  [STRING, fc.oneof(textOf("0123456789", 20), textOf("-.019 e", 6), fewDigits.map(String), timestampText)],
];
const TARGETS = [INT, LONG, DOUBLE, TIMESTAMP, STRING, decimalOf(9, 2), decimalOf(18, 6)];

function attempt(compute) {
  try {
    return compute();
  } catch (error) {
    return { failed: error.code };
  }
}

for (const [from, arbitrary] of SOURCES) {
  test.each(TARGETS.map((to) => [typeText(to), to]))(`${typeText(from)} to %s`, async (name, to) => {
    for (const value of await sample(arbitrary, 150)) {
      const byKernel = attempt(() => rowsOf(`CAST(x AS ${name})`, { x: [from, [value]] })[0]);
      // A float may have two shortest texts, so any that reads back is right.
      if (isFloating(from) && to === STRING) expect(castValue(byKernel, to, from)).toBe(value);
      else expect([value, byKernel]).toEqual([value, attempt(() => castValue(value, from, to))]);
    }
  });
}

test("usual and unusual texts mix in one batch", () => {
  const x = [STRING, ["12", " 13", null, "-14", "1.5e1"]];
  expect(rowsOf("CAST(x AS INT)", { x })).toEqual([12, 13, null, -14, 15]);
});
