// Membership in sets: the lists of IN, and the bitmaps of runtime filters.
import { mix, mixView } from "../common/hash";
import { get, orderedBits, put } from "../common/vector";
import { viewAt, viewsEqual } from "../common/view";

// @inline
function wordAt<T>(values: usize, row: usize): i64 {
  if (isFloat<T>()) return orderedBits(get<f64>(values, row));
  else return get<i64>(values, row);
}

/** The slot that holds the value, or the empty one where it belongs. A slot is a member's number plus one. */
// @inline
function findSlot<T>(slots: usize, bits: u32, members: usize, values: usize, row: usize): usize {
  const hash = isVector<T>() ? mixView(0, viewAt(values, row)) : mix(0, wordAt<T>(values, row));
  let position = <usize>(hash >>> (64 - bits));
  for (let member = get<u32>(slots, position); member !== 0; member = get<u32>(slots, position)) {
    const found = isVector<T>()
      ? viewsEqual(viewAt(members, member - 1), viewAt(values, row))
      : wordAt<T>(members, member - 1) === wordAt<T>(values, row);
    if (found) break;
    position = (position + 1) & ((1 << bits) - 1);
  }
  return position;
}

function probe<T>(slots: usize, bits: u32, members: usize, values: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const position = findSlot<T>(slots, bits, members, values, row);
    if (target === 0) put<u32>(slots, position, row + 1);
    else put<u8>(target, row, get<u32>(slots, position) !== 0);
  }
}

/** Tests values against a set of `2 ** bits` slots. With no target, `values` are the members, and it adds them. */
export function probeSet(
  width: u32,
  isDouble: bool,
  slots: usize,
  bits: u32,
  members: usize,
  values: usize,
  count: usize,
  target: usize,
): void {
  if (isDouble) probe<f64>(slots, bits, members, values, count, target);
  else if (width === 8) probe<i64>(slots, bits, members, values, count, target);
  else probe<v128>(slots, bits, members, values, count, target);
}

/** Whether each `value - first` is a set bit. The bit at `bitCount` is clear, and stands for all others. */
export function inBitmap(bitmap: usize, first: i64, bitCount: u32, values: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const bit = <u32>min<u64>(get<i64>(values, row) - first, bitCount);
    put<u8>(target, row, <u8>((get<u32>(bitmap, bit >>> 5) >>> bit) & 1));
  }
}
