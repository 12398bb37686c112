// Copies between vectors and one slot of stored rows. `rows` is always a list of u32 addresses.
import { stateOf } from "../common/states";
import { get, isValid, orderedBits, put } from "../common/vector";
import { bytesOf, copyLongBytes, INLINE_BYTES_MAX, lengthOf, viewAt, viewsEqual } from "../common/view";

function write<Value, Stored>(source: usize, rows: usize, offset: usize, count: usize): void {
  for (let row: usize = 0; row < count; row++) {
    store<Stored>(stateOf(rows, row, offset), <Stored>get<Value>(source, row));
  }
}

/** A slot of four bytes holds an integer that fits in them. */
export function writeSlot(width: u32, source: usize, rows: usize, offset: usize, count: usize): void {
  if (width === 1) write<u8, u8>(source, rows, offset, count);
  else if (width === 4) write<i64, i32>(source, rows, offset, count);
  else if (width === 8) write<i64, i64>(source, rows, offset, count);
  else write<v128, v128>(source, rows, offset, count);
}

export function writeWords(words: usize, rows: usize, offset: usize, count: usize): void {
  write<u32, u32>(words, rows, offset, count);
}

function read<Value, Stored>(rows: usize, offset: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) {
    put<Value>(target, row, <Value>load<Stored>(stateOf(rows, row, offset)));
  }
}

export function readSlot(width: u32, rows: usize, offset: usize, count: usize, target: usize): void {
  if (width === 1) read<u8, u8>(rows, offset, count, target);
  else if (width === 4) read<i64, i32>(rows, offset, count, target);
  else if (width === 8) read<i64, i64>(rows, offset, count, target);
  else read<v128, v128>(rows, offset, count, target);
}

/** Sets a byte of each row. Threads share these rows, and reading first keeps their cache lines shared too. */
export function setSharedFlags(rows: usize, offset: usize, count: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const flag = stateOf(rows, row, offset);
    if (load<u8>(flag) === 0) store<u8>(flag, 1);
  }
}

/** Sets a byte of each row that the mask selects; with no mask, of every row. */
export function setFlags(rows: usize, offset: usize, mask: usize, count: usize): void {
  if (mask === 0) {
    for (let row: usize = 0; row < count; row++) store<u8>(stateOf(rows, row, offset), 1);
    return;
  }
  for (let row: usize = 0; row < count; row++) {
    const flag = stateOf(rows, row, offset);
    store<u8>(flag, load<u8>(flag) | get<u8>(mask, row));
  }
}

/** How many bytes the views point at outside themselves. A double, as repeats may add up past 32 bits. */
export function outsideBytes(views: usize, count: usize): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < count; row++) {
    const length = lengthOf(viewAt(views, row));
    total += select<u32>(length, 0, length > INLINE_BYTES_MAX);
  }
  return <f64>total;
}

/** Stores views, with copies in `room` of the bytes that they point at. */
export function writeOwnedViews(views: usize, rows: usize, offset: usize, count: usize, room: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const view = viewAt(views, row);
    const slot = stateOf(rows, row, offset);
    const length = lengthOf(view);
    v128.store(slot, v128.load(view));
    if (length > INLINE_BYTES_MAX) {
      copyLongBytes(room, bytesOf(view), length);
      store<u32>(slot, room, 8);
      room += length;
    }
  }
}

// @inline
function slotEquals<Stored>(values: usize, row: usize, slot: usize): bool {
  if (isVector<Stored>()) return viewsEqual(viewAt(values, row), slot);
  else if (isFloat<Stored>()) return orderedBits(get<f64>(values, row)) === orderedBits(load<f64>(slot));
  else if (sizeof<Stored>() === 1) return get<u8>(values, row) === load<u8>(slot);
  else return get<i64>(values, row) === <i64>load<Stored>(slot);
}

function match<Stored>(
  values: usize,
  validity: usize,
  rows: usize,
  offset: usize,
  validityOffset: i32,
  count: usize,
  matches: usize,
): u32 {
  let misses: u32 = 0;
  if (validity === 0 && validityOffset < 0) {
    for (let row: usize = 0; row < count; row++) {
      if (slotEquals<Stored>(values, row, stateOf(rows, row, offset))) continue;
      put<u8>(matches, row, 0);
      misses++;
    }
    return misses;
  }
  for (let row: usize = 0; row < count; row++) {
    const hasValue = isValid(validity, row);
    const storesValue = validityOffset < 0 || load<u8>(stateOf(rows, row, validityOffset)) !== 0;
    if (hasValue === storesValue && (!hasValue || slotEquals<Stored>(values, row, stateOf(rows, row, offset))))
      continue;
    put<u8>(matches, row, 0);
    misses++;
  }
  return misses;
}

/**
 * Clears `matches` where a value differs from its row's slot, and says how many did. NULL equals NULL.
 * `validityOffset` is negative for a slot that is never NULL.
 */
export function matchSlot(
  width: u32,
  isDouble: bool,
  values: usize,
  validity: usize,
  rows: usize,
  offset: usize,
  validityOffset: i32,
  count: usize,
  matches: usize,
): u32 {
  if (isDouble) return match<f64>(values, validity, rows, offset, validityOffset, count, matches);
  if (width === 1) return match<u8>(values, validity, rows, offset, validityOffset, count, matches);
  if (width === 4) return match<i32>(values, validity, rows, offset, validityOffset, count, matches);
  if (width === 8) return match<i64>(values, validity, rows, offset, validityOffset, count, matches);
  return match<v128>(values, validity, rows, offset, validityOffset, count, matches);
}
