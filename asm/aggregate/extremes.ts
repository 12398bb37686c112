// Least and greatest values. A number's state is its bits, changed so that the wanted end is the greatest without
// sign. The zeros that a state starts as then lose to everything, and one loop serves both ends.
import { stateOf } from "../common/states";
import { get, isValid, orderedBits, put } from "../common/vector";
import { compareViews, INLINE_BYTES_MAX, lengthOf, viewAt } from "../common/view";

// @inline
function flipFor(isLeast: bool): u64 {
  return isLeast ? <u64>i64.MAX_VALUE : <u64>i64.MIN_VALUE;
}

// @inline
function rankOf<T>(values: usize, validity: usize, row: usize, flip: u64): u64 {
  const ordered = isFloat<T>() ? orderedBits(get<f64>(values, row)) : <i64>get<T>(values, row);
  return select<u64>(<u64>ordered ^ flip, 0, isValid(validity, row));
}

function keep<T>(groups: usize, offset: usize, values: usize, validity: usize, count: usize, flip: u64): void {
  if (groups === 0) {
    let best = load<u64>(offset);
    for (let row: usize = 0; row < count; row++) best = max(best, rankOf<T>(values, validity, row, flip));
    store<u64>(offset, best);
    return;
  }
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(groups, row, offset);
    store<u64>(state, max(load<u64>(state), rankOf<T>(values, validity, row, flip)));
  }
}

/** With no `groups`, every row goes to the one state at `offset`. */
export function keepExtremes(
  width: u32,
  isDouble: bool,
  isLeast: bool,
  groups: usize,
  offset: usize,
  values: usize,
  validity: usize,
  count: usize,
): void {
  if (isDouble) keep<f64>(groups, offset, values, validity, count, flipFor(isLeast));
  else if (width === 1) keep<u8>(groups, offset, values, validity, count, flipFor(isLeast));
  else keep<i64>(groups, offset, values, validity, count, flipFor(isLeast));
}

/** A state that has seen no value, by `validity`, gives 0: a dictionary code must be safe even then. */
export function readExtremes(
  width: u32,
  isDouble: bool,
  isLeast: bool,
  groups: usize,
  offset: usize,
  validity: usize,
  count: usize,
  target: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    const ordered = select<i64>(load<u64>(stateOf(groups, row, offset)) ^ flipFor(isLeast), 0, isValid(validity, row));
    if (width === 1) put<u8>(target, row, <u8>ordered);
    else put<i64>(target, row, isDouble ? ordered ^ ((ordered >> 63) >>> 1) : ordered);
  }
}

/** A state of bytes is a view, then a byte that says that it holds one. The views are not copied here. */
export function keepExtremeViews(
  isLeast: bool,
  groups: usize,
  offset: usize,
  views: usize,
  validity: usize,
  count: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const state = stateOf(groups, row, offset);
    const order = compareViews(viewAt(views, row), state);
    if (load<u8>(state, 16) !== 0 && (isLeast ? order >= 0 : order <= 0)) continue;
    v128.store(state, v128.load(viewAt(views, row)));
    store<u8>(state, 1, 16);
  }
}

/** Lists the rows whose state now points at the row's own bytes, which the caller has to copy. */
export function listBorrowed(groups: usize, offset: usize, views: usize, count: usize, rows: usize): u32 {
  let borrowed: u32 = 0;
  for (let row: usize = 0; row < count; row++) {
    const view = viewAt(views, row);
    const isSame = i8x16.all_true(i8x16.eq(v128.load(view), v128.load(stateOf(groups, row, offset))));
    if (isSame && lengthOf(view) > INLINE_BYTES_MAX) put<u32>(rows, borrowed++, row);
  }
  return borrowed;
}
