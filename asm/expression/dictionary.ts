// Makes and searches dictionaries: views of distinct values in byte order.
import { mixView } from "../common/hash";
import { after, hashIn, homeOf, slotOf, touch } from "../common/slots";
import { get, put } from "../common/vector";
import { compareViews, VIEW_BYTES, viewAt, viewsEqual } from "../common/view";

function precedes(views: usize, left: u32, right: u32): bool {
  return compareViews(viewAt(views, left), viewAt(views, right)) <= 0;
}

/** Merges the sorted runs `start..middle` and `middle..end` of `order` into `merged`. */
function mergeRuns(views: usize, order: usize, start: usize, middle: usize, end: usize, merged: usize): void {
  let left = start;
  let right = middle;
  for (let position = start; position < end; position++) {
    const takesLeft =
      right === end || (left < middle && precedes(views, get<u32>(order, left), get<u32>(order, right)));
    put<u32>(merged, position, get<u32>(order, takesLeft ? left++ : right++));
  }
}

/** A merge sort that starts from the runs already there, since its input is mostly sorted dictionaries in a row. */
function sortOrder(views: usize, count: usize, work: usize): usize {
  let order = work;
  let merged = work + 4 * count;
  const starts = work + 8 * count;
  let runCount: usize = 0;
  for (let row: usize = 0; row < count; row++) {
    put<u32>(order, row, row);
    if (row === 0 || !precedes(views, row - 1, row)) put<u32>(starts, runCount++, row);
  }
  while (runCount > 1) {
    for (let run: usize = 0; run < runCount; run += 2) {
      const middle = run + 1 < runCount ? get<u32>(starts, run + 1) : count;
      const end = run + 2 < runCount ? get<u32>(starts, run + 2) : count;
      mergeRuns(views, order, get<u32>(starts, run), middle, end, merged);
      put<u32>(starts, run / 2, get<u32>(starts, run));
    }
    runCount = (runCount + 1) / 2;
    const emptied = order;
    order = merged;
    merged = emptied;
  }
  return order;
}

/** Writes the distinct views to `dictionary` and each view's i64 code to `codes`. `work` has 12 bytes a view. */
export function makeDictionary(views: usize, count: usize, work: usize, dictionary: usize, codes: usize): u32 {
  const order = sortOrder(views, count, work);
  let size: usize = 0;
  for (let position: usize = 0; position < count; position++) {
    const row = get<u32>(order, position);
    if (size === 0 || !viewsEqual(viewAt(views, row), viewAt(dictionary, size - 1))) {
      v128.store(dictionary + VIEW_BYTES * size++, v128.load(viewAt(views, row)));
    }
    put<i64>(codes, row, size - 1);
  }
  return size;
}

export function countRuns(views: usize, count: usize): u32 {
  let runCount: u32 = 1;
  for (let row: u32 = 1; row < count; row++) runCount += u32(!precedes(views, row - 1, row));
  return runCount;
}

/**
 * Writes each view's i64 index in `distinct`, to which it adds those that are new, and gives that list's length.
 * A slot holds an index plus one. `work` has 8 bytes a view.
 */
export function numberViews(
  views: usize,
  count: usize,
  slots: usize,
  bits: u32,
  distinct: usize,
  distinctCount: u32,
  work: usize,
  numbers: usize,
): u32 {
  for (let row: usize = 0; row < count; row++) put<u32>(work, row, <u32>(mixView(0, viewAt(views, row)) >>> 32));
  touch(slots, bits, 0, work, 0, count, work + 4 * count);
  for (let row: usize = 0; row < count; row++) {
    const view = viewAt(views, row);
    const hash = get<u32>(work, row);
    let position = homeOf(hash, bits);
    let slot = get<u64>(slots, position);
    while (slot !== 0 && !(hashIn(slot) === hash && viewsEqual(view, viewAt(distinct, <u32>slot - 1)))) {
      position = after(position, bits);
      slot = get<u64>(slots, position);
    }
    if (slot === 0) {
      put<v128>(distinct, distinctCount++, v128.load(view));
      slot = slotOf(hash, distinctCount);
      put<u64>(slots, position, slot);
    }
    put<i64>(numbers, row, <u32>slot - 1);
  }
  return distinctCount;
}

export function moveSlots(slots: usize, bits: u32, larger: usize, largerBits: u32): void {
  for (let index: usize = 0; index < (<usize>1) << bits; index++) {
    const slot = get<u64>(slots, index);
    if (slot === 0) continue;
    let position = homeOf(hashIn(slot), largerBits);
    while (get<u64>(larger, position) !== 0) position = after(position, largerBits);
    put<u64>(larger, position, slot);
  }
}

/** How many of the dictionary's values are less than the view, or with `orEqual`, not greater. */
export function countBelow(dictionary: usize, count: u32, view: usize, orEqual: bool): u32 {
  let low: u32 = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) / 2;
    if (compareViews(viewAt(dictionary, middle), view) < <i32>orEqual) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Writes each view's code, or `size` if the dictionary lacks it. `guesses` has for each view the code, plus one,
 * of some value with the same hash, or 0.
 */
export function settleCodes(
  dictionary: usize,
  size: u32,
  views: usize,
  guesses: usize,
  count: usize,
  codes: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    const view = viewAt(views, row);
    let code = min(get<u32>(guesses, row) - 1, size);
    if (code < size && !viewsEqual(viewAt(dictionary, code), view)) {
      code = countBelow(dictionary, size, view, false);
      if (!viewsEqual(viewAt(dictionary, code), view)) code = size;
    }
    put<u64>(codes, row, code);
  }
}
