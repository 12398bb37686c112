// One thread's view of one column of a segment. Its blocks take turns in one buffer, which stays in the cache.
import { get, put } from "../common/vector";
import { BLOCK_ROWS, byteLengthOf, ENTRY_BYTES, nullCountOf, widthOf } from "./entry";
import { copyBlock, fetchWords } from "./files";

const NO_BLOCK: u32 = u32.MAX_VALUE;
/** Fetching one row by itself takes as long as copying this many bytes of a block. */
const BYTES_PER_NUMBER_FETCHED: u32 = 96;
const VALIDITY_BYTES_MAX: usize = BLOCK_ROWS / 8;

@unmanaged
export class Column {
  /** The number by which `files` knows it. */
  source: u32;
  directory: usize;
  rowCount: u32;
  buffer: usize;
  bufferedBlock: u32;
}

/** The room that a column of a segment needs, if no row takes more than `width` bytes. */
export function columnBytes(rowCount: u32, width: u32): usize {
  return 64 + VALIDITY_BYTES_MAX + width * min(rowCount, BLOCK_ROWS);
}

export function openColumn(room: usize, source: u32, directory: usize, rowCount: u32): void {
  const column = changetype<Column>(room);
  column.source = source;
  column.directory = directory;
  column.rowCount = rowCount;
  column.buffer = room + 64;
  column.bufferedBlock = NO_BLOCK;
}

// @inline
export function entryOf(column: Column, block: u32): usize {
  return column.directory + ENTRY_BYTES * block;
}

// @inline
export function rowsIn(column: Column, block: u32): u32 {
  return min(BLOCK_ROWS, column.rowCount - block * BLOCK_ROWS);
}

// @inline
function validityBytes(column: Column, block: u32): u32 {
  return nullCountOf(entryOf(column, block)) === 0 ? 0 : 16 * ((rowsIn(column, block) + 127) / 128);
}

/** All of an integer block's numbers. Like all that follows, they last until the column is next read. */
export function allNumbers(column: Column, block: u32): usize {
  if (column.bufferedBlock !== block) {
    column.bufferedBlock = NO_BLOCK;
    copyBlock(column.source, block, byteLengthOf(entryOf(column, block)), column.buffer);
    column.bufferedBlock = block;
  }
  return column.buffer + validityBytes(column, block);
}

/** Of a block that has NULLs. */
export function validityBits(column: Column, block: u32): usize {
  if (column.bufferedBlock !== block) {
    column.bufferedBlock = NO_BLOCK;
    copyBlock(column.source, block, validityBytes(column, block), column.buffer);
  }
  return column.buffer;
}

// @inline
export function isWorthFetching(column: Column, block: u32, count: u32): bool {
  const blockBytes = widthOf(entryOf(column, block)) * rowsIn(column, block);
  return column.bufferedBlock !== block && count * BYTES_PER_NUMBER_FETCHED < blockBytes;
}

/** The numbers of the listed rows: as u64 if that is the block's width, and otherwise as u32. */
export function fetchNumbers(column: Column, block: u32, rows: usize, count: u32): usize {
  const width = widthOf(entryOf(column, block));
  const start = validityBytes(column, block);
  const words = column.buffer;
  column.bufferedBlock = NO_BLOCK;
  for (let position: u32 = 0; position < count; position++) {
    const word = (start + width * (get<u32>(rows, position) % BLOCK_ROWS)) / 4;
    if (width === 8) put<u64>(words, position, <u64>word | ((<u64>(word + 1)) << 32));
    else put<u32>(words, position, word);
  }
  fetchWords(column.source, block, words, width === 8 ? 2 * count : count);
  for (let position: u32 = 0; width < 4 && position < count; position++) {
    // A shift counts modulo 32, which leaves the number's place in its word.
    const number = get<u32>(words, position) >>> (8 * width * get<u32>(rows, position));
    put<u32>(words, position, number & ((1 << (8 * width)) - 1));
  }
  return words;
}
