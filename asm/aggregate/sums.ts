// Counts and sums. An integer sum is 128 bits: a wrapping i64, then an i64 count of the times that it wrapped.
import { stateOf } from "../common/states";
import { get, isValid, put, validPair } from "../common/vector";
import { INLINE_BYTES_MAX, viewAt } from "../common/view";

// @inline
function orZero<T>(values: usize, validity: usize, row: usize): T {
  return select<T>(get<T>(values, row), <T>0, isValid(validity, row));
}

// @inline
function add<T>(state: usize, value: T): void {
  store<T>(state, load<T>(state) + value);
}

// The compiler unrolls nothing, and with one row a turn these loops would cost as much as their work.

export function countRows(groups: usize, offset: usize, validity: usize, count: usize): void {
  let row: usize = 0;
  for (; row + 4 <= count; row += 4) {
    const four = groups + 4 * row;
    const flags = validity === 0 ? 0x01010101 : load<u32>(validity + row);
    add<i64>(load<u32>(four) + offset, flags & 1);
    add<i64>(load<u32>(four, 4) + offset, (flags >>> 8) & 1);
    add<i64>(load<u32>(four, 8) + offset, (flags >>> 16) & 1);
    add<i64>(load<u32>(four, 12) + offset, flags >>> 24);
  }
  for (; row < count; row++) add<i64>(stateOf(groups, row, offset), <i64>isValid(validity, row));
}

/** A state with `notes` is followed by a byte that says whether it has seen a value. */
// @inline
function addTerm<T>(state: usize, term: T, notes: bool): void {
  add<T>(state, term);
  if (notes) store<u8>(state, 1, 8);
}

// @inline
function sumPresent<T>(groups: usize, offset: usize, values: usize, count: usize, notes: bool): void {
  let row: usize = 0;
  for (; row + 4 <= count; row += 4) {
    const four = groups + 4 * row;
    const terms = values + 8 * row;
    addTerm<T>(load<u32>(four) + offset, load<T>(terms), notes);
    addTerm<T>(load<u32>(four, 4) + offset, load<T>(terms, 8), notes);
    addTerm<T>(load<u32>(four, 8) + offset, load<T>(terms, 16), notes);
    addTerm<T>(load<u32>(four, 12) + offset, load<T>(terms, 24), notes);
  }
  for (; row < count; row++) addTerm<T>(stateOf(groups, row, offset), get<T>(values, row), notes);
}

function sum<T>(groups: usize, offset: usize, values: usize, validity: usize, count: usize, notes: bool): void {
  if (validity === 0) {
    if (notes) sumPresent<T>(groups, offset, values, count, true);
    else sumPresent<T>(groups, offset, values, count, false);
    return;
  }
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(groups, row, offset);
    const flag = load<u8>(validity + row);
    add<T>(state, select<T>(get<T>(values, row), <T>0, flag));
    if (notes) store<u8>(state, load<u8>(state, 8) | flag, 8);
  }
}

/** For doubles, or for integers that are too small to wrap a state of 64 bits. */
export function sumWords(
  isDouble: bool,
  groups: usize,
  offset: usize,
  values: usize,
  validity: usize,
  count: usize,
  notes: bool,
): void {
  if (isDouble) sum<f64>(groups, offset, values, validity, count, notes);
  else sum<i64>(groups, offset, values, validity, count, notes);
}

// @inline
function pairOrZeros(values: usize, validity: usize, row: usize): v128 {
  const pair = v128.load(values + 8 * row);
  return validity === 0 ? pair : v128.and(pair, validPair(validity + row));
}

// @inline
function totalOf<T>(values: usize, validity: usize, count: usize): T {
  let row: usize = 0;
  let first = i64x2.splat(0);
  let second = i64x2.splat(0);
  for (; row + 4 <= count; row += 4) {
    first = v128.add<T>(first, pairOrZeros(values, validity, row));
    second = v128.add<T>(second, pairOrZeros(values, validity, row + 2));
  }
  const lanes = v128.add<T>(first, second);
  let total = v128.extract_lane<T>(lanes, 0) + v128.extract_lane<T>(lanes, 1);
  for (; row < count; row++) total += orZero<T>(values, validity, row);
  return total;
}

export function sumDoublesOfOne(state: usize, values: usize, validity: usize, count: usize): void {
  add<f64>(state, validity === 0 ? totalOf<f64>(values, 0, count) : totalOf<f64>(values, validity, count));
}

// @inline
function addInteger(state: usize, value: i64): void {
  const before = load<i64>(state);
  const sum = before + value;
  store<i64>(state, sum);
  if (((before ^ sum) & (value ^ sum)) < 0) store<i64>(state, load<i64>(state, 8) + (value < 0 ? -1 : 1), 8);
}

export function sumIntegers(groups: usize, offset: usize, values: usize, validity: usize, count: usize): void {
  if (validity === 0) {
    for (let row: usize = 0; row < count; row++) addInteger(stateOf(groups, row, offset), get<i64>(values, row));
  } else {
    for (let row: usize = 0; row < count; row++)
      addInteger(stateOf(groups, row, offset), orZero<i64>(values, validity, row));
  }
}

/** With `isSmall`, the sum of one vector cannot wrap. */
export function sumIntegersOfOne(state: usize, values: usize, validity: usize, count: usize, isSmall: bool): void {
  if (!isSmall) for (let row: usize = 0; row < count; row++) addInteger(state, orZero<i64>(values, validity, row));
  else addInteger(state, validity === 0 ? totalOf<i64>(values, 0, count) : totalOf<i64>(values, validity, count));
}

/** Adds plain i64 states: counts, and how often sums wrapped. */
export function mergeCounts(groups: usize, sources: usize, offset: usize, count: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(groups, row, offset);
    store<i64>(state, load<i64>(state) + load<i64>(stateOf(sources, row, offset)));
  }
}

/** Writes each integer sum as a double. */
export function sumsToDoubles(groups: usize, offset: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(groups, row, offset);
    put<f64>(target, row, <f64>load<i64>(state, 8) * 18446744073709551616.0 + <f64>load<i64>(state));
  }
}

/** Writes each integer sum as 12 bytes, which fit in a view: no worker adds enough rows to wrap 2^31 times. */
export function sumsToParts(groups: usize, offset: usize, count: usize, views: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(groups, row, offset);
    const view = viewAt(views, row);
    store<u32>(view, INLINE_BYTES_MAX);
    store<i64>(view, load<i64>(state), 4);
    store<i32>(view, <i32>load<i64>(state, 8), 12);
  }
}

/** Adds what `sumsToParts` wrote. */
export function sumParts(groups: usize, offset: usize, views: usize, validity: usize, count: usize): void {
  for (let row: usize = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const state = stateOf(groups, row, offset);
    const view = viewAt(views, row);
    addInteger(state, load<i64>(view, 4));
    store<i64>(state, load<i64>(state, 8) + <i64>load<i32>(view, 12), 8);
  }
}
