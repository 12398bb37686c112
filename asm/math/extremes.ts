// The lesser or greater of two vectors, row by row. A NULL loses to any value.
import { get, isValid, orderedBits, put } from "../common/vector";
import { compareViews, viewAt } from "../common/view";

enum Kind {
  Integer,
  Double,
  Bytes,
}

// @inline
function isLess(kind: Kind, left: usize, right: usize, row: usize): bool {
  if (kind === Kind.Integer) return get<i64>(left, row) < get<i64>(right, row);
  if (kind === Kind.Double) return orderedBits(get<f64>(left, row)) < orderedBits(get<f64>(right, row));
  return compareViews(viewAt(left, row), viewAt(right, row)) < 0;
}

export function extreme(
  rowCount: usize,
  result: usize,
  kind: Kind,
  left: usize,
  leftValidity: usize,
  right: usize,
  rightValidity: usize,
  wantsLeast: bool,
): void {
  const hasNulls = (leftValidity | rightValidity) !== 0;
  for (let row: usize = 0; row < rowCount; row++) {
    let takesLeft = isLess(kind, left, right, row) === wantsLeast;
    if (hasNulls) takesLeft = !isValid(rightValidity, row) || (takesLeft && isValid(leftValidity, row));
    const source = select<usize>(left, right, takesLeft);
    if (kind === Kind.Bytes) put<v128>(result, row, get<v128>(source, row));
    else put<u64>(result, row, get<u64>(source, row));
  }
}

export function eitherValid(rowCount: usize, result: usize, left: usize, right: usize): void {
  for (let row: usize = 0; row < rowCount; row += 16) {
    v128.store(result + row, v128.or(v128.load(left + row), v128.load(right + row)));
  }
}
