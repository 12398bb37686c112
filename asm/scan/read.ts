// Reads rows of a column, from any of its blocks. `rows` lists them as counted from `first`, where a block starts.
// Without a list they are all of that block's.
import { get } from "../common/vector";
import { allNumbers, Column, entryOf, fetchNumbers, isWorthFetching, validityBits } from "./column";
import { decodeIntegers, decodeValidity } from "./decode";
import { divideToDoubles } from "./doubles";
import { BLOCK_ROWS, maxOf, minOf, nullCountOf, stepOf, widthOf } from "./entry";

// @inline
export function blockAt(first: u32, rows: usize): u32 {
  return (first + (rows === 0 ? 0 : load<u32>(rows))) / BLOCK_ROWS;
}

/** How many of the rows, from the first on, are in one block. */
export function runLength(rows: usize, count: u32): u32 {
  if (rows === 0) return count;
  const start = load<u32>(rows);
  const starts = i32x4.splat(start);
  const blockBits = i32x4.splat(~(BLOCK_ROWS - 1));
  let length: u32 = 0;
  for (; length + 16 <= count; length += 16) {
    const sixteen = rows + 4 * length;
    const low = v128.or(v128.xor(v128.load(sixteen), starts), v128.xor(v128.load(sixteen, 16), starts));
    const high = v128.or(v128.xor(v128.load(sixteen, 32), starts), v128.xor(v128.load(sixteen, 48), starts));
    if (v128.any_true(v128.and(v128.or(low, high), blockBits))) break;
  }
  while (length < count && (get<u32>(rows, length) ^ start) < BLOCK_ROWS) length++;
  return length;
}

/** The stored integers of rows of one block, times `factor`. */
export function readRun(column: Column, block: u32, factor: i64, rows: usize, count: u32, target: usize): void {
  const entry = entryOf(column, block);
  const width = widthOf(entry);
  const first = minOf(entry) * factor;
  const step = stepOf(entry) * factor;
  if (rows !== 0 && isWorthFetching(column, block, count)) {
    decodeIntegers(max<u32>(width, 4), fetchNumbers(column, block, rows, count), first, step, 0, count, target);
  } else {
    decodeIntegers(width, width === 0 ? 0 : allNumbers(column, block), first, step, rows, count, target);
  }
}

/**
 * Writes the stored integers times `factor` or, with a `divisor`, as doubles over that. Writes the validity too,
 * unless it is 0, and then says whether any row may be NULL. With no `values` it reads only the validity.
 */
export function readRows(
  room: usize,
  factor: i64,
  divisor: f64,
  first: u32,
  rows: usize,
  count: u32,
  values: usize,
  validity: usize,
): bool {
  const column = changetype<Column>(room);
  let hasNulls = false;
  for (let done: u32 = 0; done < count; ) {
    const run = rows === 0 ? 0 : rows + 4 * done;
    const length = runLength(run, count - done);
    const block = blockAt(first, run);
    const entry = entryOf(column, block);
    if (values !== 0) readRun(column, block, factor, run, length, values + 8 * done);
    if (divisor !== 0) divideToDoubles(values + 8 * done, length, divisor, minOf(entry), maxOf(entry));
    if (validity !== 0 && nullCountOf(entry) > 0) {
      if (!hasNulls) memory.fill(validity, 1, count);
      hasNulls = true;
      decodeValidity(validityBits(column, block), run, length, validity + done);
    }
    done += length;
  }
  return hasNulls;
}
