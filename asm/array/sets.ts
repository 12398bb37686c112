// Treats each row's array as a set, by tallying its elements in a hash table.
import { isValid, put } from "../common/vector";
import { copyBytes, viewAt, viewsEqual, writeView } from "../common/view";
import {
  arrayAt,
  compareElements,
  countOf,
  firstElement,
  hashElement,
  isPresent,
  LENGTH_BYTES,
  sizeOf,
  validityOf,
} from "./layout";

/** The first of each value, NULL included. */
export const KEEP_DISTINCT: i32 = 0;
/** The first of each of the most frequent values. */
export const KEEP_MODES: i32 = 1;
/** Those that the row's other array holds. */
export const KEEP_SHARED: i32 = 2;
/** Those that it does not. */
export const KEEP_UNSHARED: i32 = 3;

/** A slot points at the first element with its value, or is 0, and then has a u32 count of them. */
const SLOT_BYTES: usize = 8;
/** A long array often has few values, so its table starts at a size that stays in cache. */
const FIRST_BITS_MAX: u32 = 14;
const GROWTH_BITS: u32 = 4;

/** How big `table` must be, for arrays of up to `count` elements. */
export function tableBytes(count: usize): f64 {
  return <f64>SLOT_BYTES * <f64>((<u64>1) << (<u64>bitsFor(count)));
}

/** Writes to `target` the elements that `rule` keeps, in their order. `marks` has a byte for each element. */
export function retain<T>(
  views: usize,
  validity: usize,
  rowCount: usize,
  rule: i32,
  others: usize,
  table: usize,
  marks: usize,
  target: usize,
  out: usize,
): void {
  let talliedView: usize = 0;
  let bits: u32 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    let size: usize = 0;
    if (isValid(validity, row)) {
      const view = viewAt(rule < KEEP_SHARED ? views : others, row);
      if (rule < KEEP_SHARED) bits = tally<T>(arrayAt(views, row), table);
      else if (talliedView === 0 || !viewsEqual(view, talliedView)) bits = tally<T>(arrayAt(others, row), table);
      talliedView = view;
      const keptCount = mark<T>(arrayAt(views, row), rule, table, bits, marks);
      size = copyMarked<T>(arrayAt(views, row), marks, keptCount, target);
    }
    writeView(viewAt(out, row), target, <u32>size);
    target += size;
  }
}

/** Whether each row's two arrays share a value. A constant should be `others`, which is then tallied once. */
export function overlap<T>(
  views: usize,
  validity: usize,
  rowCount: usize,
  others: usize,
  table: usize,
  marks: usize,
  out: usize,
): void {
  let talliedView: usize = 0;
  let bits: u32 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    put<bool>(out, row, false);
    if (!isValid(validity, row)) continue;
    if (talliedView === 0 || !viewsEqual(viewAt(others, row), talliedView))
      bits = tally<T>(arrayAt(others, row), table);
    talliedView = viewAt(others, row);
    put<bool>(out, row, mark<T>(arrayAt(views, row), KEEP_SHARED, table, bits, marks) > 0);
  }
}

/** Enough for the table to stay under half full. */
// @inline
function bitsFor(count: usize): u32 {
  return 33 - clz(<u32>count);
}

/** Gives the table's size as a power of two. */
function tally<T>(array: usize, table: usize): u32 {
  const bitsMax = bitsFor(countOf(array));
  let bits = min(bitsMax, FIRST_BITS_MAX);
  while (!tallyWithin<T>(array, table, bits)) bits = min(bitsMax, bits + GROWTH_BITS);
  return bits;
}

// @inline
function tallyWithin<T>(array: usize, table: usize, bits: u32): bool {
  for (let offset: usize = 0; offset < SLOT_BYTES << bits; offset += 16) v128.store(table + offset, i64x2.splat(0));
  let room = (<usize>1) << (bits - 1);
  let element = firstElement(array);
  for (let index: usize = 0, count = countOf(array); index < count; index++) {
    if (isPresent(array, index)) {
      const slot = slotFor<T>(element, table, bits);
      if (load<u32>(slot) === 0) {
        if (--room === 0) return false;
        store<u32>(slot, <u32>element);
      }
      store<u32>(slot, load<u32>(slot, 4) + 1, 4);
    }
    element += sizeOf<T>(element);
  }
  return true;
}

/** The slot that holds the element's value, or the empty one where it would go. */
// @inline
function slotFor<T>(element: usize, table: usize, bits: u32): usize {
  const mask = ((<usize>1) << bits) - 1;
  let index = <usize>(hashElement<T>(element) >> <u64>(64 - bits));
  while (true) {
    const holder = <usize>load<u32>(table + index * SLOT_BYTES);
    if (holder === 0 || compareElements<T>(holder, element) === 0) break;
    index = (index + 1) & mask;
  }
  return table + index * SLOT_BYTES;
}

/** Gives how many elements it marked. */
function mark<T>(array: usize, rule: i32, table: usize, bits: u32, marks: usize): usize {
  const countMin = rule === KEEP_MODES ? highestCount(table, bits) : 0;
  let keepsNull = rule === KEEP_DISTINCT;
  let keptCount: usize = 0;
  let element = firstElement(array);
  for (let index: usize = 0, count = countOf(array); index < count; index++) {
    let isKept = keepsNull;
    if (isPresent(array, index)) {
      const slot = slotFor<T>(element, table, bits);
      const holder = <usize>load<u32>(slot);
      isKept =
        rule < KEEP_SHARED
          ? holder === element && load<u32>(slot, 4) >= countMin
          : (holder !== 0) === (rule === KEEP_SHARED);
    } else keepsNull = false;
    put<bool>(marks, index, isKept);
    keptCount += <usize>isKept;
    element += sizeOf<T>(element);
  }
  return keptCount;
}

function highestCount(table: usize, bits: u32): u32 {
  let highest: u32 = 0;
  for (let offset: usize = 0; offset < SLOT_BYTES << bits; offset += SLOT_BYTES) {
    highest = max(highest, load<u32>(table + offset, 4));
  }
  return highest;
}

/** Gives the size of the array that it wrote. */
function copyMarked<T>(array: usize, marks: usize, keptCount: usize, target: usize): usize {
  store<u32>(target, <u32>keptCount);
  let end = target + LENGTH_BYTES + keptCount;
  let element = firstElement(array);
  for (let index: usize = 0, kept: usize = 0; kept < keptCount; index++) {
    const size = sizeOf<T>(element);
    if (load<bool>(marks + index)) {
      put<bool>(validityOf(target), kept++, isPresent(array, index));
      copyBytes(end, element, size);
      end += size;
    }
    element += size;
  }
  return end - target;
}
