// One condition on a column's stored integers: a range, and perhaps a set within it. NULL never passes.
import { mix } from "../common/hash";
import { get, put } from "../common/vector";
import { allNumbers, Column, entryOf, rowsIn, validityBits } from "./column";
import { decodeValidity } from "./decode";
import { BLOCK_ROWS, nullCountOf } from "./entry";
import { overlap, testRange, Verdict } from "./range";
import { readRun } from "./read";
import { bitAt, mayMeetSet, testSet } from "./sets";

@unmanaged
export class Test {
  low: i64;
  high: i64;
  /** The integer that the bitmap's first bit stands for. */
  first: i64;
  column: Column;
  bitmap: usize;
  bitCount: u32;
  /** If not 0, the bitmap is on what this shift leaves of the hash of an integer. */
  hashShift: u32;
  negated: bool;
  /** Rows that fail will be dropped later anyway. */
  isAdvisory: bool;
  blocksToRest: i32;
  /** For the block at hand. */
  mustRead: bool;
}

export function testBytes(): usize {
  return offsetof<Test>();
}

// @inline
export function testAt(tests: usize, index: u32): Test {
  return changetype<Test>(tests + index * offsetof<Test>());
}

/** The test's room must start as zeros. */
export function describeRange(room: usize, column: usize, low: i64, high: i64, negated: bool): void {
  const test = changetype<Test>(room);
  test.column = changetype<Column>(column);
  test.low = low;
  test.high = high;
  test.negated = negated;
}

export function describeSet(room: usize, bitmap: usize, first: i64, bitCount: u32, isAdvisory: bool): void {
  const test = changetype<Test>(room);
  test.bitmap = bitmap;
  test.first = first;
  test.bitCount = bitCount;
  test.isAdvisory = isAdvisory;
}

export function describeHashes(room: usize, bitmap: usize, bitCount: u32): void {
  describeSet(room, bitmap, 0, bitCount, true);
  changetype<Test>(room).hashShift = 64 - ctz(bitCount);
}

// @inline
function hasHashOf(bitmap: usize, shift: u32, value: i64): u32 {
  return bitAt(bitmap, <u32>(mix(0, value) >>> shift));
}

// @inline
function judgeValues(test: Test, entry: usize): Verdict {
  const verdict = overlap(entry, test.low, test.high);
  return test.negated ? Verdict.all - verdict : verdict;
}

/** How many of the block's rows pass, without reading it. */
export function judge(test: Test, block: u32): Verdict {
  const entry = entryOf(test.column, block);
  const verdict = nullCountOf(entry) === rowsIn(test.column, block) ? Verdict.none : judgeValues(test, entry);
  if (verdict === Verdict.none) return verdict;
  if (test.hashShift !== 0) return Verdict.some;
  if (test.bitmap !== 0) return mayMeetSet(entry, test.bitmap, test.first, test.bitCount) ? Verdict.some : Verdict.none;
  return nullCountOf(entry) > 0 ? Verdict.some : verdict;
}

/** Clears the mask of each row that fails, in a block of which some may pass. `work` has 8 bytes for each row. */
export function clearFailing(test: Test, block: u32, mask: usize, work: usize): void {
  const column = test.column;
  const entry = entryOf(column, block);
  const count = rowsIn(column, block);
  if (test.hashShift !== 0) {
    readRun(column, block, 1, 0, count, work);
    clearOtherHashes(test.bitmap, test.hashShift, work, count, mask);
  } else if (test.bitmap !== 0) {
    testSet(entry, allNumbers(column, block), test.bitmap, test.first, test.bitCount, count, mask, work);
  } else if (judgeValues(test, entry) === Verdict.some) {
    testRange(entry, allNumbers(column, block), test.low, test.high, test.negated, count, mask);
  }
  if (nullCountOf(entry) === 0) return;
  decodeValidity(validityBits(column, block), 0, count, work);
  for (let row: usize = 0; row < count; row += 16) {
    v128.store(mask + row, v128.and(v128.load(mask + row), v128.load(work + row)));
  }
}

function clearOtherHashes(bitmap: usize, shift: u32, values: usize, count: usize, mask: usize): void {
  for (const end = mask + count; mask < end; mask += 4) {
    let members = hasHashOf(bitmap, shift, load<i64>(values));
    members |= hasHashOf(bitmap, shift, load<i64>(values, 8)) << 8;
    members |= hasHashOf(bitmap, shift, load<i64>(values, 16)) << 16;
    members |= hasHashOf(bitmap, shift, load<i64>(values, 24)) << 24;
    store<u32>(mask, load<u32>(mask) & members);
    values += 32;
  }
}

/** Takes the rows that fail out of a list, and counts the rest. For few rows, this beats testing the whole block. */
export function dropFailing(test: Test, block: u32, rows: usize, count: u32, work: usize): u32 {
  const passed = dropFailingValues(test, block, rows, count, work);
  if (passed === 0 || nullCountOf(entryOf(test.column, block)) === 0) return passed;
  const bits = validityBits(test.column, block);
  let kept: u32 = 0;
  for (let position: u32 = 0; position < passed; position++) {
    const row = get<u32>(rows, position);
    put<u32>(rows, kept, row);
    kept += bitAt(bits, row % BLOCK_ROWS);
  }
  return kept;
}

function dropFailingValues(test: Test, block: u32, rows: usize, count: u32, values: usize): u32 {
  const bitmap = test.bitmap;
  if (bitmap === 0 && judgeValues(test, entryOf(test.column, block)) === Verdict.all) return count;
  readRun(test.column, block, 1, rows, count, values);
  const start = bitmap === 0 ? test.low : test.first;
  const span = bitmap === 0 ? <u64>(test.high - test.low) : <u64>test.bitCount;
  const flip = <u32>test.negated;
  const shift = test.hashShift;
  let kept: u32 = 0;
  for (let position: u32 = 0; position < count; position++) {
    const value = get<i64>(values, position);
    const offset = shift === 0 ? <u64>(value - start) : mix(0, value) >>> shift;
    put<u32>(rows, kept, get<u32>(rows, position));
    kept += bitmap === 0 ? <u32>(offset <= span) ^ flip : bitAt(bitmap, <u32>min(offset, span));
  }
  return kept;
}
