// Lengths of arrays, and finding elements in them.
import { get, isValid, put } from "../common/vector";
import {
  arrayAt,
  clearSlot,
  compareElements,
  compareToSlot,
  copyToSlot,
  countOf,
  elementAt,
  firstElement,
  isPresent,
  presentCount,
  sizeOf,
  slotOf,
} from "./layout";

/** A NULL array has length 0. */
export function arrayLengths(views: usize, validity: usize, rowCount: usize, out: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    put<i64>(out, row, isValid(validity, row) ? <i64>countOf(arrayAt(views, row)) : 0);
  }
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
    const ceiling = ceilings === 0 ? 0 : slotOf<T>(ceilings, row);
    put<i64>(
      out,
      row,
      isValid(validity, row) ? indexOf<T>(arrayAt(views, row), slotOf<T>(values, row), orders, ceiling) : -1,
    );
  }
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
