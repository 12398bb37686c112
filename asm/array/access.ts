// Lengths of arrays, and finding elements in them.
import { get, isValid, put } from "../common/vector";
import { INLINE_BYTES_MAX, lengthOf } from "../common/view";
import {
  arrayAt,
  bitsOf,
  clearSlot,
  compareElements,
  compareToSlot,
  copyToSlot,
  countOf,
  elementAt,
  firstElement,
  isBytes,
  isPresent,
  keyOf,
  presenceAt,
  presentCount,
  STRIDE,
  sizeOf,
  slotOf,
} from "./layout";

const LESS = 1;
const EQUAL = 2;
const GREATER = 4;

/** A NULL array has length 0. Gives the total. */
export function arrayLengths(views: usize, validity: usize, rowCount: usize, out: usize): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const length = isValid(validity, row) ? <u64>countOf(arrayAt(views, row)) : 0;
    put<u64>(out, row, length);
    total += length;
  }
  return <f64>total;
}

export function presentCounts(views: usize, validity: usize, rowCount: usize, out: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    put<i64>(out, row, isValid(validity, row) ? <i64>presentCount(arrayAt(views, row)) : 0);
  }
}

/** Positions start at 1. One that is out of range gives NULL. */
export function item<T>(
  views: usize,
  validity: usize,
  rowCount: usize,
  positions: usize,
  out: usize,
  outValidity: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const array = arrayAt(views, row);
    const index = <u64>(get<i64>(positions, row) - 1);
    const isFound = isValid(validity, row) && index < <u64>countOf(array) && isPresent(array, <usize>index);
    put<bool>(outValidity, row, isFound);
    if (isFound) copyToSlot<T>(slotOf<T>(out, row), elementAt<T>(array, <usize>index));
    else clearSlot<T>(slotOf<T>(out, row));
  }
}

/**
 * The index of the first element that stands to the row's value as `orders` allows, or -1. Bits 0, 1 and 2 of
 * `orders` allow less, equal and greater. With `ceilings`, the element must also not exceed the row's ceiling.
 */
export function find<T>(
  views: usize,
  validity: usize,
  rowCount: usize,
  values: usize,
  orders: i32,
  ceilings: usize,
  out: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const ceiling: usize = ceilings === 0 ? 0 : slotOf<T>(ceilings, row);
    const array = arrayAt(views, row);
    const value = slotOf<T>(values, row);
    let index: i64;
    if (!isValid(validity, row)) index = -1;
    else if (!isBytes<T>()) index = indexOfNumber<T>(array, value, orders, ceiling);
    else if (orders === EQUAL && lengthOf(value) <= INLINE_BYTES_MAX) index = indexOfShort(array, value);
    else index = indexOf<T>(array, value, orders, ceiling);
    put<i64>(out, row, index);
  }
}

/** `hits` has a byte for each element of the stride at `index`. */
// @inline
function firstHit(hits: u32, index: usize): i64 {
  return select<i64>(-1, <i64>(index + (ctz(hits) >> 3)), hits === 0);
}

/** Any test of order passes either a range of keys, or all but one. */
// @inline
function indexOfNumber<T>(array: usize, value: usize, orders: i32, ceiling: usize): i64 {
  const isNegated = (orders & EQUAL) === 0;
  const within = select<i32>(~orders, orders, isNegated);
  const low = (within & LESS) !== 0 ? i64.MIN_VALUE : keyOf<T>(value);
  let high = (within & GREATER) !== 0 ? i64.MAX_VALUE : keyOf<T>(value);
  if (ceiling !== 0) high = keyOf<T>(ceiling);
  if (high < low) return -1;
  let index: usize = 0;
  let hits: u32 = 0;
  for (; ; index += STRIDE) {
    const elements = firstElement(array) + index * sizeof<T>();
    for (let lane: usize = 0; lane < STRIDE; lane++) {
      hits |= u32(<u64>(keyOf<T>(elements + lane * sizeof<T>()) - low) <= <u64>(high - low)) << (8 * <u32>lane);
    }
    hits = select<u32>(~hits, hits, isNegated) & presenceAt(array, index);
    if (select<usize>(0, countOf(array), hits !== 0) <= index + STRIDE) break;
  }
  return firstHit(hits, index);
}

/** A short string's view is its length and then its bytes, and so is an element. */
// @inline
function indexOfShort(array: usize, view: usize): i64 {
  const positions = i8x16(-4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
  const used = i8x16.lt_s(positions, i8x16.splat(<i8>lengthOf(view)));
  const lowMask = i64x2.extract_lane(used, 0);
  const highMask = i64x2.extract_lane(used, 1);
  const count = countOf(array);
  let element = firstElement(array);
  let index: usize = 0;
  let hits: u32 = 0;
  for (; ; index += STRIDE) {
    for (let lane: usize = 0; lane < STRIDE; lane++) {
      const low = (load<i64>(element) ^ load<i64>(view)) & lowMask;
      const high = (load<i64>(element, 8) ^ load<i64>(view, 8)) & highMask;
      hits |= u32((low | high) === 0) << (8 * <u32>lane);
      element += select<usize>(sizeOf<u32>(element), 0, index + lane < count);
    }
    hits &= presenceAt(array, index);
    if (select<usize>(0, count, hits !== 0) <= index + STRIDE) break;
  }
  return firstHit(hits, index);
}

// @inline
function indexOf<T>(array: usize, value: usize, orders: i32, ceiling: usize): i64 {
  const count = countOf(array);
  let element = firstElement(array);
  for (let index: usize = 0; index < count; index++) {
    const isAllowed = ((orders >> (compareToSlot<T>(element, value) + 1)) & 1) !== 0;
    if (isAllowed && isPresent(array, index) && (ceiling === 0 || compareToSlot<T>(element, ceiling) <= 0))
      return <i64>index;
    element += sizeOf<T>(element);
  }
  return -1;
}

/** `direction` is -1 for the smallest element and 1 for the largest. NULL if there is none. */
export function extreme<T>(
  views: usize,
  validity: usize,
  rowCount: usize,
  direction: i32,
  out: usize,
  outValidity: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    if (sizeof<T>() === 8) {
      put<bool>(
        outValidity,
        row,
        isValid(validity, row) && storeExtremeNumber<T>(arrayAt(views, row), direction, slotOf<T>(out, row)),
      );
      continue;
    }
    const best = isValid(validity, row) ? extremeElement<T>(arrayAt(views, row), direction) : 0;
    put<bool>(outValidity, row, best !== 0);
    if (best !== 0) copyToSlot<T>(slotOf<T>(out, row), best);
    else clearSlot<T>(slotOf<T>(out, row));
  }
}

// @inline
function extremeElement<T>(array: usize, direction: i32): usize {
  const count = countOf(array);
  let best: usize = 0;
  let element = firstElement(array);
  for (let index: usize = 0; index < count; index++) {
    if (isPresent(array, index) && (best === 0 || compareElements<T>(element, best) === direction)) best = element;
    element += sizeOf<T>(element);
  }
  return best;
}

/** False if there is none. Inverting the keys turns the smallest into the largest. */
// @inline
function storeExtremeNumber<T>(array: usize, direction: i32, slot: usize): bool {
  const inverted = <i64>(direction >> 1);
  let best = i64.MIN_VALUE;
  let seen: u32 = 0;
  for (let index: usize = 0; index < countOf(array); index += STRIDE) {
    const presence = presenceAt(array, index);
    for (let lane: usize = 0; lane < STRIDE; lane++) {
      const key = keyOf<T>(firstElement(array) + (index + lane) * sizeof<T>()) ^ inverted;
      best = max(best, select<i64>(key, i64.MIN_VALUE, ((presence >> (8 * <u32>lane)) & 1) !== 0));
    }
    seen |= presence;
  }
  store<i64>(slot, bitsOf<T>(best ^ inverted));
  return seen !== 0;
}
