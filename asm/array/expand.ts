// Turns arrays into one row for each element, and arrays of arrays into flat ones.
import { get, isValid, put } from "../common/vector";
import { copyBytes, lengthOf, viewAt, writeView } from "../common/view";
import {
  arrayAt,
  clearSlot,
  copyToSlot,
  countOf,
  firstElement,
  isBytes,
  isPresent,
  LENGTH_BYTES,
  sizeOf,
  slotOf,
  validityOf,
} from "./layout";

/** Raises each u32 of `lengths` to the length of the row's array. */
export function raiseLengths(views: usize, validity: usize, rowCount: usize, lengths: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    if (isValid(validity, row)) put<u32>(lengths, row, max(get<u32>(lengths, row), <u32>countOf(arrayAt(views, row))));
  }
}

export function longestArray(views: usize, validity: usize, rowCount: usize): usize {
  let longest: usize = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    if (isValid(validity, row)) longest = max(longest, countOf(arrayAt(views, row)));
  }
  return longest;
}

/** A double, because rows may share their bytes and so add up to more than memory holds. */
export function totalBytes(views: usize, validity: usize, rowCount: usize): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    if (isValid(validity, row)) total += <u64>lengthOf(viewAt(views, row));
  }
  return <f64>total;
}

/**
 * Lists up to `capacity` pairs of a u32 row and an i64 position from 1, and gives how many. With `keepsEmpty`, a row
 * of length 0 is listed once, at position 0. `cursor` is two u32s, zero at first: the row and position reached.
 */
export function listPositions(
  lengths: usize,
  rowCount: usize,
  keepsEmpty: bool,
  cursor: usize,
  capacity: usize,
  rows: usize,
  positions: usize,
): usize {
  let row = <usize>load<u32>(cursor);
  let position = load<u32>(cursor, 4);
  let listed: usize = 0;
  while (row < rowCount && listed < capacity) {
    // Eight places are written whether or not they are needed, which for most rows leaves no branch to predict.
    const length = get<u32>(lengths, row);
    const first = i64x2.splat(position + u32(length > 0));
    v128.store(rows + 4 * listed, i32x4.splat(<u32>row));
    v128.store(rows + 4 * listed, i32x4.splat(<u32>row), 16);
    v128.store(positions + 8 * listed, i64x2.add(first, i64x2(0, 1)));
    v128.store(positions + 8 * listed, i64x2.add(first, i64x2(2, 3)), 16);
    v128.store(positions + 8 * listed, i64x2.add(first, i64x2(4, 5)), 32);
    v128.store(positions + 8 * listed, i64x2.add(first, i64x2(6, 7)), 48);
    const left = max<u32>(length, u32(keepsEmpty)) - position;
    if (left <= min<usize>(8, capacity - listed)) {
      listed += left;
      position = 0;
      row++;
    } else {
      position += <u32>min<usize>(8, capacity - listed);
      listed += min<usize>(8, capacity - listed);
    }
  }
  store<u32>(cursor, <u32>row);
  store<u32>(cursor, position, 4);
  return listed;
}

/** Which positions belong to an element. */
export function positionValidity(positions: usize, count: usize, out: usize): void {
  for (let index: usize = 0; index < count; index++) put<bool>(out, index, get<i64>(positions, index) > 0);
}

/**
 * Copies the elements that `listPositions` listed; one past its array's end is NULL. Elements of bytes can only be
 * walked in order, so this gives the next one, to be passed as `element` along with the next list.
 */
export function gatherElements<T>(
  views: usize,
  validity: usize,
  rows: usize,
  positions: usize,
  count: usize,
  element: usize,
  out: usize,
  outValidity: usize,
): usize {
  for (let place: usize = 0; place < count; place++) {
    const row = <usize>get<u32>(rows, place);
    const array = arrayAt(views, row);
    const index = <usize>get<i64>(positions, place) - 1;
    if (isValid(validity, row) && index < countOf(array)) {
      if (!isBytes<T>()) element = firstElement(array) + index * sizeof<T>();
      else element = select<usize>(firstElement(array), element, index === 0);
      put<bool>(outValidity, place, isPresent(array, index));
      copyToSlot<T>(slotOf<T>(out, place), element);
      element += sizeOf<T>(element);
    } else {
      put<bool>(outValidity, place, false);
      clearSlot<T>(slotOf<T>(out, place));
    }
  }
  return element;
}

/** Joins each row's inner arrays, skipping NULL ones. `target` needs as many bytes as the arrays have. */
export function flatten(views: usize, validity: usize, rowCount: usize, target: usize, out: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const size = isValid(validity, row) ? flattenOne(arrayAt(views, row), target) : 0;
    writeView(viewAt(out, row), target, <u32>size);
    target += size;
  }
}

function flattenOne(outer: usize, target: usize): usize {
  const innerCount = countOf(outer);
  // All validity bytes are written before any element, since a copy may run over into what follows it.
  let end = validityOf(target);
  for (let index: usize = 0, element = firstElement(outer); index < innerCount; index++) {
    const inner = element + LENGTH_BYTES;
    if (isPresent(outer, index)) end = append(end, validityOf(inner), firstElement(inner));
    element += sizeOf<u32>(element);
  }
  store<u32>(target, <u32>(end - validityOf(target)));
  for (let index: usize = 0, element = firstElement(outer); index < innerCount; index++) {
    const next = element + sizeOf<u32>(element);
    if (isPresent(outer, index)) end = append(end, firstElement(element + LENGTH_BYTES), next);
    element = next;
  }
  return end - target;
}

// @inline
function append(target: usize, start: usize, end: usize): usize {
  copyBytes(target, start, end - start);
  return target + (end - start);
}
