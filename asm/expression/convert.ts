// Conversions among booleans, integers and doubles, and the range of a vector.
import { get, isValid, put } from "../common/vector";

const TWO_TO_THE_63: f64 = 9223372036854775808.0;

function widen<From, To>(source: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) put<To>(target, row, <To>get<From>(source, row));
}

function isNonZero<From>(source: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) put<u8>(target, row, get<From>(source, row) !== 0);
}

export function booleansToIntegers(source: usize, count: usize, target: usize): void {
  widen<u8, i64>(source, count, target);
}

export function booleansToDoubles(source: usize, count: usize, target: usize): void {
  widen<u8, f64>(source, count, target);
}

export function integersToDoubles(source: usize, count: usize, target: usize): void {
  widen<i64, f64>(source, count, target);
}

export function integersToBooleans(source: usize, count: usize, target: usize): void {
  isNonZero<i64>(source, count, target);
}

export function doublesToBooleans(source: usize, count: usize, target: usize): void {
  isNonZero<f64>(source, count, target);
}

export function roundToFloats(source: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) put<f64>(target, row, <f64>(<f32>get<f64>(source, row)));
}

/** Returns the first row that has no 64-bit integer part, or -1. */
export function doublesToIntegers(source: usize, validity: usize, count: usize, target: usize): i32 {
  for (let row: usize = 0; row < count; row++) {
    const value = get<f64>(source, row);
    if (value >= -TWO_TO_THE_63 && value < TWO_TO_THE_63) put<i64>(target, row, <i64>value);
    else if (isValid(validity, row)) return row;
  }
  return -1;
}

/** Returns the first row outside the range, or -1. */
export function findOutside(values: usize, validity: usize, count: usize, low: i64, high: i64): i32 {
  for (let row: usize = 0; row < count; row++) {
    const value = get<i64>(values, row);
    if ((value < low || value > high) && isValid(validity, row)) return row;
  }
  return -1;
}

/** Widens the two i64 at `bounds`, a least and a greatest value, to take in the vector. */
export function widenBounds(values: usize, validity: usize, count: usize, bounds: usize): void {
  let least = load<i64>(bounds);
  let greatest = load<i64>(bounds, 8);
  for (let row: usize = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    least = min(least, get<i64>(values, row));
    greatest = max(greatest, get<i64>(values, row));
  }
  store<i64>(bounds, least);
  store<i64>(bounds, greatest, 8);
}
