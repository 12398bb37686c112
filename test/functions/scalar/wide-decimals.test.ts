// Arithmetic on wide decimals agrees with BigInt's, on both sides of the length that the kernels take.
import { test } from "bun:test";
import * as fc from "fast-check";
import { formatDecimal, parseDecimal } from "../../../src/columns/decimal.ts";
import { decimalOf, INT, LONG, WIDE_DECIMAL } from "../../../src/columns/types.ts";
import { expectLike, textOf } from "./property.ts";

/** Every reference works in units of 10^-SCALE. */
const SCALE = 300;
const ONE = 10n ** BigInt(SCALE);

const digits = fc.oneof(
  textOf("0123456789", 19),
  textOf("0123456789", 3),
  textOf("0999995", 40),
  textOf("0123456789", 100),
);
const decimals = fc
  .tuple(fc.boolean(), digits, fc.integer({ min: -12, max: 45 }))
  .map(([isNegative, text, scale]) => formatDecimal({ units: BigInt(text) * (isNegative ? -1n : 1n), scale }));
const wide = [WIDE_DECIMAL, decimals];
const fixed = [
  decimalOf(18, 4),
  fc.bigInt(1n - 10n ** 18n, 10n ** 18n - 1n).map((units) => formatDecimal({ units, scale: 4 })),
];

const placesOf = (text) => parseDecimal(String(text)).scale;
const unitsOf = (text) => parseDecimal(String(text)).units * 10n ** BigInt(SCALE - placesOf(text));
const textOfUnits = (units) => formatDecimal({ units, scale: SCALE });

function rounded(units, places) {
  const step = 10n ** BigInt(SCALE - places);
  return textOfUnits(((units + (units < 0n ? -step : step) / 2n) / step) * step);
}

function quotient(left, right) {
  const units = (unitsOf(left) * ONE) / unitsOf(right);
  const wholeDigits = String(units).replace("-", "").length - SCALE;
  return units === 0n ? "0" : rounded(units, Math.max(34 - wholeDigits, placesOf(left), placesOf(right)));
}

const nonZero = ([type, values]) => [type, values.filter((value) => Number(value) !== 0)];

test.each([
  ["a + b", { a: wide, b: wide }, (a, b) => textOfUnits(unitsOf(a) + unitsOf(b))],
  ["a - b", { a: wide, b: fixed }, (a, b) => textOfUnits(unitsOf(a) - unitsOf(b))],
  ["a - a", { a: wide }, () => "0"],
  ["a * b", { a: wide, b: wide }, (a, b) => textOfUnits((unitsOf(a) * unitsOf(b)) / ONE)],
  ["a / b", { a: wide, b: nonZero(wide) }, quotient],
  ["a / b", { a: fixed, b: nonZero(fixed) }, quotient],
  ["a / b", { a: fixed, b: [INT, fc.integer({ min: 1, max: 70 })] }, quotient],
  ["a % b", { a: wide, b: nonZero(wide) }, (a, b) => textOfUnits(unitsOf(a) % unitsOf(b))],
  ["roundDecimal(a, n)", { a: wide, n: [INT, fc.integer({ min: -20, max: 40 })] }, (a, n) => rounded(unitsOf(a), n)],
  ["CAST(a AS DECIMAL) = b", { a: fixed, b: wide }, (a, b) => a === b],
  [
    "CAST(a AS DECIMAL) + 0.5",
    { a: [LONG, fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)] },
    (a) => textOfUnits(unitsOf(a) + ONE / 2n),
  ],
])("%s, case %#", (sql, columns, reference) => expectLike(sql, columns, reference));
