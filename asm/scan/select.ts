// Lists the rows of a segment that pass a scan's tests, numbered from the start of the segment.
import { countSet, listSet } from "../common/lists";
import { put } from "../common/vector";
import { rowsIn } from "./column";
import { BLOCK_ROWS } from "./entry";
import { Verdict } from "./range";
import { blockAt, runLength } from "./read";
import { clearFailing, dropFailing, judge, Test, testAt } from "./test";

/** Once no more than one row in this many is left, a test reads just those. A range is quicker on a whole block. */
const SPARSE_FOR_SETS: u32 = 3;
const SPARSE_FOR_RANGES: u32 = 32;
/** An advisory test that lets more tenths than this through is left out for some blocks. */
const USEFUL_TENTHS_MAX: u32 = 7;
const BLOCKS_RESTED: i32 = 16;

/** What a call has done, as u32 that start at 0. `src/operators/scan/row-selector.ts` reads them. */
@unmanaged
class Progress {
  blocksPassed: u32;
  blocksRead: u32;
  rowsTested: u32;
}

/** Says whether any row may pass, and notes which tests have to read the block. */
function judgeAll(tests: usize, testCount: u32, block: u32, progress: Progress): bool {
  for (let index: u32 = 0; index < testCount; index++) {
    const test = testAt(tests, index);
    const verdict = judge(test, block);
    if (verdict === Verdict.none) return false;
    test.mustRead = verdict === Verdict.some && test.blocksToRest-- <= 0;
  }
  progress.blocksRead++;
  return true;
}

// @inline
function noteUse(test: Test, passed: u32, tested: u32): void {
  test.blocksToRest = test.isAdvisory && passed * 10 > USEFUL_TENTHS_MAX * tested ? BLOCKS_RESTED : 0;
}

function narrowList(
  tests: usize,
  from: u32,
  testCount: u32,
  block: u32,
  rows: usize,
  count: u32,
  work: usize,
  progress: Progress,
): u32 {
  for (let index = from; index < testCount && count > 0; index++) {
    const test = testAt(tests, index);
    if (!test.mustRead) continue;
    const passed = dropFailing(test, block, rows, count, work);
    progress.rowsTested += count;
    noteUse(test, passed, count);
    count = passed;
  }
  return count;
}

/** Counts the rows of a block that pass, and lists them unless all do. */
function selectIn(tests: usize, testCount: u32, block: u32, rows: usize, work: usize, progress: Progress): u32 {
  const rowCount = rowsIn(testAt(tests, 0).column, block);
  const mask = work;
  let count = rowCount;
  let index: u32 = 0;
  for (; index < testCount && count > 0; index++) {
    const test = testAt(tests, index);
    if (!test.mustRead) continue;
    if (count * (test.bitmap !== 0 ? SPARSE_FOR_SETS : SPARSE_FOR_RANGES) <= rowCount) break;
    if (count === rowCount) memory.fill(mask, 1, rowCount);
    clearFailing(test, block, mask, mask + rowCount + 64);
    const passed = countSet(mask, rowCount);
    progress.rowsTested += rowCount;
    noteUse(test, passed, count);
    count = passed;
  }
  if (count === 0 || count === rowCount) return count;
  listSet(mask, rowCount, block * BLOCK_ROWS, rows);
  return narrowList(tests, index, testCount, block, rows, count, work, progress);
}

/**
 * Tests blocks from `block` up to `end`, until `wanted` rows have passed, and counts those. If they are just all of
 * one block's, it lists nothing and gives the count negated. There is at least one test. `work` has 9 bytes for each
 * row of a block, and 2 KiB more.
 */
export function selectBlocks(
  tests: usize,
  testCount: u32,
  block: u32,
  end: u32,
  wanted: u32,
  rows: usize,
  work: usize,
  report: usize,
): i32 {
  const progress = changetype<Progress>(report);
  let count: u32 = 0;
  for (; block < end && count < wanted; block++) {
    progress.blocksPassed++;
    if (!judgeAll(tests, testCount, block, progress)) continue;
    const passed = selectIn(tests, testCount, block, rows + 4 * count, work, progress);
    if (passed === rowsIn(testAt(tests, 0).column, block)) {
      if (count === 0) return -passed;
      for (let row: u32 = 0; row < passed; row++) put<u32>(rows, count + row, block * BLOCK_ROWS + row);
    }
    count += passed;
  }
  return count;
}

/** The same for the ascending `candidates` that an index has found. */
export function selectAmong(
  tests: usize,
  testCount: u32,
  candidates: usize,
  candidateCount: u32,
  rows: usize,
  work: usize,
  report: usize,
): u32 {
  const progress = changetype<Progress>(report);
  let count: u32 = 0;
  for (let done: u32 = 0; done < candidateCount; ) {
    const run = candidates + 4 * done;
    const length = runLength(run, candidateCount - done);
    const block = blockAt(0, run);
    done += length;
    if (!judgeAll(tests, testCount, block, progress)) continue;
    memory.copy(rows + 4 * count, run, 4 * length);
    count += narrowList(tests, 0, testCount, block, rows + 4 * count, length, work, progress);
  }
  return count;
}
