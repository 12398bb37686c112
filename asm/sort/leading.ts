// Keeps the first few rows of each group. A group's cutoff is the last row that it is known to need.
import { LEAST_MOVED_BYTE } from "../common/text-order";
import { get, isValid, put } from "../common/vector";
import { bytesOf, compareViews, lengthOf, viewAt } from "../common/view";
import { compareRows, hashRow, rowsEqual } from "./steps";

/** The least word that `limit` of the words are known not to exceed, judging by those at either end. */
export function boundByEnds(words: usize, count: usize, limit: usize, bound: u64): u64 {
  let ofFirst: u64 = 0;
  let ofLast: u64 = 0;
  for (let index: usize = 0; index < limit; index++) {
    ofFirst = max(ofFirst, get<u64>(words, index));
    ofLast = max(ofLast, get<u64>(words, count - 1 - index));
  }
  return min(bound, min(ofFirst, ofLast));
}

/** Lists the numbers of the words that do not exceed `bound`, and says how many there are. */
export function listWithin(words: usize, count: usize, bound: u64, list: usize): u32 {
  let listed: u32 = 0;
  for (let index: usize = 0; index < count; index++) {
    put<u32>(list, listed, index);
    listed += u32(get<u64>(words, index) <= bound);
  }
  return listed;
}

/** Lists the numbers of the rows that are NULL or do not come after the view `bound`, and says how many there are. */
export function listViewsWithin(
  views: usize,
  validity: usize,
  count: usize,
  bound: usize,
  descending: bool,
  list: usize,
): u32 {
  const sign = select<i32>(-1, 1, descending);
  let listed: u32 = 0;
  for (let index: usize = 0; index < count; index++) {
    put<u32>(list, listed, index);
    listed += u32(!isValid(validity, index) || sign * compareViews(viewAt(views, index), bound) <= 0);
  }
  return listed;
}

/** Whether a sort key is the same as its text, and orders other texts as their bytes do. */
export function isPlainKey(view: usize): bool {
  for (let offset: usize = 0; offset < <usize>lengthOf(view); offset++) {
    if (load<u8>(bytesOf(view) + offset) >= LEAST_MOVED_BYTE) return false;
  }
  return true;
}

/** Drops from a sorted list the rows past the first `limit` of their group, and says how many are left. */
export function keepLeading(
  groupSteps: usize,
  steps: usize,
  limit: usize,
  keepsTies: bool,
  rows: usize,
  count: usize,
): u32 {
  let kept: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const row = get<u32>(rows, index);
    const isFull = kept >= limit && rowsEqual(groupSteps, get<u32>(rows, kept - limit), row);
    if (!isFull || (keepsTies && rowsEqual(steps, get<u32>(rows, kept - 1), row))) put<u32>(rows, kept++, row);
  }
  return kept;
}

/** Where the cutoff of the row's group is in a hash table of u32 addresses, or else the zero where it would go. */
// @inline
function cutoffPlace(groupSteps: usize, row: usize, table: usize, tableBits: u32): usize {
  const mask = ((<usize>1) << tableBits) - 1;
  let slot = <usize>(hashRow(groupSteps, row) >>> (64 - tableBits));
  while (get<u32>(table, slot) !== 0 && !rowsEqual(groupSteps, get<u32>(table, slot), row)) slot = (slot + 1) & mask;
  return table + 4 * slot;
}

/** Enters the cutoffs of the groups that are full, from a list that `keepLeading` left. */
export function noteCutoffs(
  groupSteps: usize,
  limit: usize,
  rows: usize,
  count: usize,
  table: usize,
  tableBits: u32,
): void {
  for (let index = limit - 1; index < count; index++) {
    const row = get<u32>(rows, index);
    if (rowsEqual(groupSteps, get<u32>(rows, index + 1 - limit), row)) {
      store<u32>(cutoffPlace(groupSteps, row, table, tableBits), row);
    }
  }
}

/** Lists the numbers of the rows that their group's cutoff does not rule out, and says how many there are. */
export function listBeforeCutoffs(
  groupSteps: usize,
  steps: usize,
  keepsTies: bool,
  rows: usize,
  count: usize,
  table: usize,
  tableBits: u32,
  list: usize,
): u32 {
  let listed: u32 = 0;
  for (let index: usize = 0; index < count; index++) {
    const row = get<u32>(rows, index);
    const cutoff = load<u32>(cutoffPlace(groupSteps, row, table, tableBits));
    put<u32>(list, listed, index);
    listed += u32(cutoff === 0 || compareRows(steps, row, cutoff) < i32(keepsTies));
  }
  return listed;
}
