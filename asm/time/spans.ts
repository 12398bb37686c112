// Units of time that are always the same length.
import { get, put } from "../common/vector";

/** For a positive divisor. Inverting the bits of a negative number turns truncation into rounding down. */
// @inline
export function floorDivide(dividend: i64, divisor: i64): i64 {
  const sign = dividend >> 63;
  return <i64>(<u64>(dividend ^ sign) / <u64>divisor) ^ sign;
}

export function floorQuotient(rowCount: usize, result: usize, times: usize, unit: i64): void {
  for (let row: usize = 0; row < rowCount; row++) {
    put<i64>(result, row, floorDivide(get<i64>(times, row), unit));
  }
}

/** The number of whole units since a cycle of `count` of them last began. */
export function positionInCycle(rowCount: usize, result: usize, times: usize, unit: i64, count: i64): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const units = floorDivide(get<i64>(times, row), unit);
    put<i64>(result, row, units - floorDivide(units, count) * count);
  }
}
