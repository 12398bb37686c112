// Moves times between UTC and a zone's clocks.
import { get, put } from "../common/vector";

/** The calendar repeats every 400 years. */
const CYCLE_MS: i64 = 146_097 * 86_400_000;

/**
 * `table` holds the starts of `length` periods, the end of the last, then each period's shift. A time past the end
 * is looked up whole cycles earlier.
 */
export function shift(rowCount: usize, result: usize, times: usize, table: usize, length: usize): void {
  const end = get<i64>(table, length);
  let period: usize = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const time = get<i64>(times, row);
    const key = time < end ? time : end - CYCLE_MS + ((time - end) % CYCLE_MS);
    // Neighbouring rows are often in the same period.
    if (key < get<i64>(table, period) || key >= get<i64>(table, period + 1)) period = periodOf(key, table, length);
    put<i64>(result, row, time + get<i64>(table, length + 1 + period));
  }
}

// @inline
function periodOf(time: i64, starts: usize, length: usize): usize {
  let low: usize = 0;
  for (let size = length; size > 1; size -= size >> 1) {
    const middle = low + (size >> 1);
    low = select<usize>(middle, low, get<i64>(starts, middle) <= time);
  }
  return low;
}
