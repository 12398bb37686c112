// Runs of rows: partitions, or groups of peers. `numbers` has the run of each row, and `starts` the first row of each
// run and then the row count.
import { get, put } from "../common/vector";

// @inline
export function startOfRun(numbers: usize, starts: usize, row: usize): u32 {
  return get<u32>(starts, get<u32>(numbers, row));
}

// @inline
export function endOfRun(numbers: usize, starts: usize, row: usize): u32 {
  return get<u32>(starts + 4, get<u32>(numbers, row));
}

/** From a mask of the rows that start a run. */
export function numberRuns(changes: usize, count: usize, numbers: usize): void {
  let run: i32 = -1;
  for (let row: usize = 0; row < count; row++) {
    run += get<u8>(changes, row);
    put<i32>(numbers, row, run);
  }
}

/** For each row, and for the end, how many rows before it have their mask set. */
export function countBefore(mask: usize, count: usize, target: usize): void {
  let total: u32 = 0;
  for (let row: usize = 0; row < count; row++) {
    put<u32>(target, row, total);
    total += get<u8>(mask, row);
  }
  put<u32>(target, count, total);
}
