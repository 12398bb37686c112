// Functions of whole numbers.
import { get, isValid, put } from "../common/vector";

/** False if a result is above `largest`. */
export function absIntegers(rowCount: usize, result: usize, values: usize, validity: usize, largest: i64): bool {
  for (let row: usize = 0; row < rowCount; row++) {
    const magnitude = <u64>abs(get<i64>(values, row));
    if (magnitude > <u64>largest && isValid(validity, row)) return false;
    put<u64>(result, row, magnitude);
  }
  return true;
}

/** Adds to each magnitude, by the number's sign, and then divides toward zero. */
export function roundedQuotient(
  rowCount: usize,
  result: usize,
  values: usize,
  step: i64,
  ifPositive: i64,
  ifNegative: i64,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const value = get<i64>(values, row);
    put<i64>(result, row, (value + select<i64>(-ifNegative, ifPositive, value < 0)) / step);
  }
}

export function bitAnd(rowCount: usize, result: usize, left: usize, right: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, get<i64>(left, row) & get<i64>(right, row));
}

export function bitOr(rowCount: usize, result: usize, left: usize, right: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, get<i64>(left, row) | get<i64>(right, row));
}

export function bitXor(rowCount: usize, result: usize, left: usize, right: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, get<i64>(left, row) ^ get<i64>(right, row));
}

// Below, `width` is 32 or 64. A 32-bit number is moved to the top of the word and back, which extends its sign.

export function shiftLeft(rowCount: usize, result: usize, values: usize, counts: usize, width: i32): void {
  const spare = <i64>(64 - width);
  for (let row: usize = 0; row < rowCount; row++) {
    put<i64>(result, row, ((get<i64>(values, row) << spare) << (get<i64>(counts, row) & (width - 1))) >> spare);
  }
}

export function shiftRight(rowCount: usize, result: usize, values: usize, counts: usize, width: i32): void {
  for (let row: usize = 0; row < rowCount; row++) {
    put<i64>(result, row, get<i64>(values, row) >> (get<i64>(counts, row) & (width - 1)));
  }
}

export function shiftRightUnsigned(rowCount: usize, result: usize, values: usize, counts: usize, width: i32): void {
  const spare = <i64>(64 - width);
  for (let row: usize = 0; row < rowCount; row++) {
    put<i64>(result, row, ((get<i64>(values, row) << spare) >>> (get<i64>(counts, row) & (width - 1))) >> spare);
  }
}

export function countBits(rowCount: usize, result: usize, values: usize, width: i32): void {
  const spare = <i64>(64 - width);
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, popcnt(get<i64>(values, row) << spare));
}

export function swapBytes(rowCount: usize, result: usize, values: usize, width: i32): void {
  const spare = <i64>(64 - width);
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, bswap(get<i64>(values, row)) >> spare);
}
