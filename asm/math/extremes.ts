// The lesser or greater of two vectors, row by row. A NULL loses to any value.
import { get, isValid, orderedBits, put } from "../common/vector";
import { compareViews, viewAt } from "../common/view";

// @inline
function isLess<T>(left: usize, right: usize, row: usize): bool {
  if (isVector<T>()) return compareViews(viewAt(left, row), viewAt(right, row)) < 0;
  if (isFloat<T>()) return orderedBits(get<f64>(left, row)) < orderedBits(get<f64>(right, row));
  return get<i64>(left, row) < get<i64>(right, row);
}

function extreme<T>(
  rowCount: usize,
  result: usize,
  left: usize,
  leftValidity: usize,
  right: usize,
  rightValidity: usize,
  wantsLeast: bool,
): void {
  const hasNulls = (leftValidity | rightValidity) !== 0;
  for (let row: usize = 0; row < rowCount; row++) {
    let takesLeft = isLess<T>(left, right, row) === wantsLeast;
    if (hasNulls) takesLeft = !isValid(rightValidity, row) || (takesLeft && isValid(leftValidity, row));
    put<T>(result, row, get<T>(select<usize>(left, right, takesLeft), row));
  }
}

export function eitherValid(rowCount: usize, result: usize, left: usize, right: usize): void {
  for (let row: usize = 0; row < rowCount; row += 16) {
    v128.store(result + row, v128.or(v128.load(left + row), v128.load(right + row)));
  }
}

export function extremeIntegers(
  rowCount: usize,
  result: usize,
  left: usize,
  leftValidity: usize,
  right: usize,
  rightValidity: usize,
  wantsLeast: bool,
): void {
  extreme<i64>(rowCount, result, left, leftValidity, right, rightValidity, wantsLeast);
}

export function extremeDoubles(
  rowCount: usize,
  result: usize,
  left: usize,
  leftValidity: usize,
  right: usize,
  rightValidity: usize,
  wantsLeast: bool,
): void {
  extreme<f64>(rowCount, result, left, leftValidity, right, rightValidity, wantsLeast);
}

export function extremeViews(
  rowCount: usize,
  result: usize,
  left: usize,
  leftValidity: usize,
  right: usize,
  rightValidity: usize,
  wantsLeast: bool,
): void {
  extreme<v128>(rowCount, result, left, leftValidity, right, rightValidity, wantsLeast);
}
