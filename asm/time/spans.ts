// Units of time that are always the same length.
import { get, put } from "../common/vector";

const EXACT_BITS: i64 = 50;

/**
 * For a positive divisor, and `inverse` its reciprocal. Multiplying is several times faster than dividing, and exact
 * for 35,000 years around 1970: the added half keeps the product clear of every whole number.
 */
// @inline
function floorDivideBy(dividend: i64, divisor: i64, inverse: f64): i64 {
  const sign = dividend >> 63;
  if ((dividend ^ sign) >> EXACT_BITS === 0) return <i64>floor((<f64>dividend + 0.5) * inverse);
  // Inverting the bits of a negative number turns truncation into rounding down.
  return ((dividend ^ sign) / divisor) ^ sign;
}

/** For a constant divisor. */
// @inline
export function floorDivide(dividend: i64, divisor: i64): i64 {
  return floorDivideBy(dividend, divisor, 1 / <f64>divisor);
}

export function floorQuotient(rowCount: usize, result: usize, times: usize, unit: i64): void {
  const inverse = 1 / <f64>unit;
  for (let row: usize = 0; row < rowCount; row++) {
    put<i64>(result, row, floorDivideBy(get<i64>(times, row), unit, inverse));
  }
}

/** The number of whole units since a cycle of `count` of them last began. */
export function positionInCycle(rowCount: usize, result: usize, times: usize, unit: i64, count: i64): void {
  const cycle = unit * count;
  const unitInverse = 1 / <f64>unit;
  const cycleInverse = 1 / <f64>cycle;
  for (let row: usize = 0; row < rowCount; row++) {
    const time = get<i64>(times, row);
    put<i64>(result, row, floorDivideBy(time, unit, unitInverse) - count * floorDivideBy(time, cycle, cycleInverse));
  }
}

/** Undoes `floorQuotient`, with the earliest time that there is in each unit. */
export function timeInUnit(rowCount: usize, result: usize, quotients: usize, unit: i64): void {
  const least = i64.MIN_VALUE / unit;
  for (let row: usize = 0; row < rowCount; row++) {
    const quotient = get<i64>(quotients, row);
    put<i64>(result, row, select<i64>(i64.MIN_VALUE, quotient * unit, quotient < least));
  }
}
