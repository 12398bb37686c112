// Exact arithmetic on decimals of any width.
import { type Decimal, parseDecimal, unitsAt } from "../../columns/decimal.ts";
import { SoleraError } from "../../errors/errors.ts";

/** Far past any real number, and small enough that arithmetic on it stays quick. */
export const DECIMAL_DIGITS_MAX = 10_000;
/** As in IEEE 754's decimal128. */
const QUOTIENT_DIGITS = 34;
const NUMBER_TEXT = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i;

export type Rounding = "down" | "floor" | "ceiling" | "halfUp";

/** Reads digits with an optional sign, point and exponent. Nothing if `text` is anything else. */
export function readDecimal(text: string): Decimal | undefined {
  const match = NUMBER_TEXT.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = "", exponent = "0"] = match;
  checkDigits(whole.length + fraction.length + Math.abs(Number(exponent)));
  const decimal = { units: BigInt(sign + whole + fraction), scale: fraction.length - Number(exponent) };
  return decimal.scale < 0 ? { units: unitsAt(decimal, 0), scale: 0 } : decimal;
}

export function checkDigits(count: number): void {
  if (count > DECIMAL_DIGITS_MAX) {
    throw new SoleraError("resourceLimit", `A decimal may have at most ${DECIMAL_DIGITS_MAX} digits.`);
  }
}

/** The units of `decimal` at `scale`. `halfUp` takes halves away from zero. */
export function roundedUnits(decimal: Decimal, scale: number, rounding: Rounding): bigint {
  const truncated = unitsAt(decimal, scale);
  if (scale >= decimal.scale || rounding === "down") return truncated;
  const step = 10n ** BigInt(decimal.scale - scale);
  const rest = decimal.units % step;
  if (rounding === "floor") return rest < 0n ? truncated - 1n : truncated;
  if (rounding === "ceiling") return rest > 0n ? truncated + 1n : truncated;
  return truncated + (2n * rest) / step;
}

export function digitCount(units: bigint): number {
  return String(units < 0n ? -units : units).length;
}

/** Two decimals in units of the same size. */
export function aligned(leftText: string, rightText: string): { left: bigint; right: bigint; scale: number } {
  const [left, right] = [parseDecimal(leftText), parseDecimal(rightText)];
  const scale = Math.max(left.scale, right.scale);
  return { left: unitsAt(left, scale), right: unitsAt(right, scale), scale };
}

/** Rounded to 34 significant digits, or to the operands' `scale` if that keeps more. */
export function quotient(dividend: bigint, divisor: bigint, scaleMin: number): Decimal {
  const guarded = Math.max(scaleMin, QUOTIENT_DIGITS + digitCount(divisor) - digitCount(dividend)) + 1;
  const units = (dividend * 10n ** BigInt(guarded)) / divisor;
  const scale = Math.max(scaleMin, guarded - (digitCount(units) - QUOTIENT_DIGITS));
  return { units: roundedUnits({ units, scale: guarded }, scale, "halfUp"), scale };
}
