// Counts and sums. An integer sum is 128 bits: a wrapping i64, then an i64 count of the times that it wrapped.
import { stateOf } from "../common/states";
import { get, isValid, put } from "../common/vector";
import { INLINE_BYTES_MAX, viewAt } from "../common/view";

// @inline
function orZero<T>(values: usize, validity: usize, row: usize): T {
  return select<T>(get<T>(values, row), <T>0, isValid(validity, row));
}

// @inline
function add<T>(state: usize, value: T): void {
  store<T>(state, load<T>(state) + value);
}

export function countRows(groups: usize, offset: usize, validity: usize, count: usize): void {
  let row: usize = 0;
  for (; validity === 0 && row + 4 <= count; row += 4) {
    const four = groups + 4 * row;
    add<i64>(load<u32>(four) + offset, 1);
    add<i64>(load<u32>(four, 4) + offset, 1);
    add<i64>(load<u32>(four, 8) + offset, 1);
    add<i64>(load<u32>(four, 12) + offset, 1);
  }
  for (; row < count; row++) add<i64>(stateOf(groups, row, offset), <i64>isValid(validity, row));
}

/** The compiler unrolls nothing, and with one row a turn the loop would cost as much as its work. */
function sum<T>(groups: usize, offset: usize, values: usize, validity: usize, count: usize): void {
  let row: usize = 0;
  for (; validity === 0 && row + 4 <= count; row += 4) {
    const four = groups + 4 * row;
    const terms = values + 8 * row;
    add<T>(load<u32>(four) + offset, load<T>(terms));
    add<T>(load<u32>(four, 4) + offset, load<T>(terms, 8));
    add<T>(load<u32>(four, 8) + offset, load<T>(terms, 16));
    add<T>(load<u32>(four, 12) + offset, load<T>(terms, 24));
  }
  for (; row < count; row++) add<T>(stateOf(groups, row, offset), orZero<T>(values, validity, row));
}

export function sumDoubles(groups: usize, offset: usize, values: usize, validity: usize, count: usize): void {
  sum<f64>(groups, offset, values, validity, count);
}

/** For a state of just 64 bits, which the values are too small to wrap. */
export function sumNarrowIntegers(groups: usize, offset: usize, values: usize, validity: usize, count: usize): void {
  sum<i64>(groups, offset, values, validity, count);
}

export function sumDoublesOfOne(state: usize, values: usize, validity: usize, count: usize): void {
  let row: usize = 0;
  let first = f64x2.splat(0);
  let second = f64x2.splat(0);
  for (; validity === 0 && row + 4 <= count; row += 4) {
    first = f64x2.add(first, v128.load(values + 8 * row));
    second = f64x2.add(second, v128.load(values + 8 * row, 16));
  }
  const lanes = f64x2.add(first, second);
  let total = f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
  for (; row < count; row++) total += orZero<f64>(values, validity, row);
  add<f64>(state, total);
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
  let total: i64 = 0;
  for (let row: usize = 0; row < count; row++) {
    if (isSmall) total += orZero<i64>(values, validity, row);
    else addInteger(state, orZero<i64>(values, validity, row));
  }
  addInteger(state, total);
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
