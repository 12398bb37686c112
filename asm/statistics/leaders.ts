// Finds the rows that hold their groups' most extreme measure so far, for argMin and argMax.
// A state starts with a u32 that is 0 until it has a row, and then has the measure.
import { stateOf } from "../common/states";
import { get, isValid, orderedBits, put } from "../common/vector";
import { compareViews } from "../common/view";

const MEASURE: usize = 4;

/**
 * Stores each measure that beats its state's, lists in `leaders` the u32 rows that still lead at the end, and gives
 * how many there are. Only those rows' values need to be stored. A stored view still points into the batch.
 */
export function findLeaders(
  width: usize,
  isDouble: bool,
  wantsLargest: bool,
  measures: usize,
  validity: usize,
  rows: usize,
  offset: usize,
  count: usize,
  leaders: usize,
): usize {
  let challengers: usize;
  if (isDouble) challengers = challenge<f64>(wantsLargest, measures, validity, rows, offset, count, leaders);
  else if (width === 1) challengers = challenge<u8>(wantsLargest, measures, validity, rows, offset, count, leaders);
  else if (width === 8) challengers = challenge<i64>(wantsLargest, measures, validity, rows, offset, count, leaders);
  else challengers = challenge<v128>(wantsLargest, measures, validity, rows, offset, count, leaders);
  let leaderCount: usize = 0;
  for (let index: usize = 0; index < challengers; index++) {
    const row = get<usize>(leaders, index);
    put<usize>(leaders, leaderCount, row);
    leaderCount += <usize>(load<usize>(stateOf(rows, row, offset)) === row + 1);
  }
  return leaderCount;
}

function challenge<T>(
  wantsLargest: bool,
  measures: usize,
  validity: usize,
  rows: usize,
  offset: usize,
  count: usize,
  challengers: usize,
): usize {
  let challengerCount: usize = 0;
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(rows, row, offset);
    const measure = measures + row * sizeof<T>();
    const best = state + MEASURE;
    if (!isValid(validity, row)) continue;
    if (load<usize>(state) !== 0 && !(wantsLargest ? isLess<T>(best, measure) : isLess<T>(measure, best))) continue;
    store<usize>(state, row + 1);
    store<T>(best, load<T>(measure));
    put<usize>(challengers, challengerCount++, row);
  }
  return challengerCount;
}

// @inline
function isLess<T>(left: usize, right: usize): bool {
  if (isVector<T>()) return compareViews(left, right) < 0;
  else if (isFloat<T>()) return orderedBits(load<f64>(left)) < orderedBits(load<f64>(right));
  else return load<T>(left) < load<T>(right);
}

/** Which states have a row. */
export function hasLeader(rows: usize, offset: usize, count: usize, out: usize): void {
  for (let row: usize = 0; row < count; row++) put<bool>(out, row, load<usize>(stateOf(rows, row, offset)) !== 0);
}
