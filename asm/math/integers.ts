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

export function bitAnd(rowCount: usize, result: usize, left: usize, right: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, get<i64>(left, row) & get<i64>(right, row));
}

export function bitOr(rowCount: usize, result: usize, left: usize, right: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, get<i64>(left, row) | get<i64>(right, row));
}

export function bitXor(rowCount: usize, result: usize, left: usize, right: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, get<i64>(left, row) ^ get<i64>(right, row));
}
