// Least and greatest values. A number's state is its bits, changed so that the wanted end is the greatest without
// sign. The zeros that a state starts as then lose to everything, and one loop serves both ends.
import { stateOf } from "../common/states";
import { get, isValid, orderedBits, orderedPair, put, validPair } from "../common/vector";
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

/** The ranks of two rows, with the top bit turned over so that they compare as signed numbers. */
// @inline
function signedRanksOf<T>(values: usize, validity: usize, row: usize, flips: v128): v128 {
  const pair = v128.load(values + 8 * row);
  const ranks = v128.xor(isFloat<T>() ? orderedPair(pair) : pair, flips);
  return v128.xor(validity === 0 ? ranks : v128.and(ranks, validPair(validity + row)), i64x2.splat(i64.MIN_VALUE));
}

// @inline
function greater(left: v128, right: v128): v128 {
  return v128.bitselect(left, right, i64x2.gt_s(left, right));
}

function bestOf<T>(values: usize, validity: usize, count: usize, flip: u64): u64 {
  const flips = i64x2.splat(flip);
  let lanes = i64x2.splat(i64.MIN_VALUE);
  let row: usize = 0;
  for (; sizeof<T>() === 8 && row + 4 <= count; row += 4) {
    const four = greater(
      signedRanksOf<T>(values, validity, row, flips),
      signedRanksOf<T>(values, validity, row + 2, flips),
    );
    lanes = greater(lanes, four);
  }
  let best = <u64>(max(i64x2.extract_lane(lanes, 0), i64x2.extract_lane(lanes, 1)) ^ i64.MIN_VALUE);
  for (; row < count; row++) best = max(best, rankOf<T>(values, validity, row, flip));
  return best;
}

// @inline
function keepEach<T>(groups: usize, offset: usize, values: usize, validity: usize, count: usize, flip: u64): void {
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(groups, row, offset);
    store<u64>(state, max(load<u64>(state), rankOf<T>(values, validity, row, flip)));
  }
}

function keep<T>(groups: usize, offset: usize, values: usize, validity: usize, count: usize, flip: u64): void {
  if (groups === 0) store<u64>(offset, max(load<u64>(offset), bestOf<T>(values, validity, count, flip)));
  else if (validity === 0) keepEach<T>(groups, offset, values, 0, count, flip);
  else keepEach<T>(groups, offset, values, validity, count, flip);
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

/** Where no value can rank as 0, a state that is not 0 has seen one. */
export function readSeen(groups: usize, offset: usize, count: usize, validity: usize): void {
  for (let row: usize = 0; row < count; row++) put<bool>(validity, row, load<u64>(stateOf(groups, row, offset)) !== 0);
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
