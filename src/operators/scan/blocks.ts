// Brings a column's blocks into the arena: whole, or just a few rows of one where that is less to copy.
import type { Pointer } from "../../columns/vector.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { BLOCK_ROWS, BlockEntry, type StoredColumn } from "../../storage/format.ts";

export type Block = Readonly<{ index: number; rowCount: number }>;

/** Some rows of a block. `rows` lists them, or is 0 for all. */
export type Piece = Readonly<{ block: Block; rows: Pointer; count: number }>;

/** A block's content with `rowCount` rows, of which `rows` lists those that are wanted, or is 0 for all. */
export type Content = Readonly<{ start: Pointer; rowCount: number; rows: Pointer }>;

/** Fetching one row by itself takes as long as copying this many bytes of a block. */
const BYTES_PER_NUMBER_FETCHED = 192;
const BYTES_PER_STRING_FETCHED = 1024;

export class Blocks {
  private readonly directory: Pointer;
  /** Numbers are decoded at once, so all blocks take turns in one buffer, which stays in the cache. */
  private buffer: Pointer = 0;
  private buffered: Block | undefined;
  private copiedList: Readonly<{ block: Block; content: Pointer }> | undefined;

  /** `memory` lasts as long as the segment is being read. */
  constructor(
    private readonly column: StoredColumn,
    private readonly memory: Scratch,
  ) {
    this.directory = memory.copyOf(column.directory());
  }

  entryOf({ index }: Block): Pointer {
    return this.directory + index * BlockEntry.size;
  }

  nullCount(block: Block): number {
    return this.field(block, BlockEntry.nullCount);
  }

  width(block: Block): number {
    return this.field(block, BlockEntry.width);
  }

  /** Writes a byte for each row of the piece. */
  readValidity({ block, rows, count }: Piece, target: Pointer, scratch: Scratch): void {
    if (this.nullCount(block) === 0) {
      heap.bytes.fill(1, target, target + count);
      return;
    }
    const bits = scratch.copyOf(this.column.block(block.index).subarray(0, this.validityBytes(block)));
    kernels.scan.decodeValidity(bits, rows, count, target);
  }

  /** All of an integer block's numbers. They last until another block is read. */
  allNumbers(block: Block): Pointer {
    if (this.buffered !== block) {
      this.buffer ||= this.memory.allocate(BLOCK_ROWS / 8 + 8 * BLOCK_ROWS);
      heap.bytes.set(this.column.block(block.index), this.buffer);
      this.buffered = block;
    }
    return this.buffer + this.validityBytes(block);
  }

  numbers({ block, rows, count }: Piece, scratch: Scratch): Content {
    const width = this.width(block);
    if (rows === 0 || this.buffered === block || count * BYTES_PER_NUMBER_FETCHED >= width * block.rowCount) {
      return { start: this.allNumbers(block), rowCount: block.rowCount, rows };
    }
    const start = scratch.allocate(width * count);
    fetchNumbers(this.column.block(block.index), this.validityBytes(block), width, rows, count, start);
    return { start, rowCount: count, rows: 0 };
  }

  /** A byte list, which views will point into. A whole one goes in `batchScratch`, where later reads find it. */
  list({ block, rows, count }: Piece, batchScratch: Scratch, scratch: Scratch): Content {
    const stored = this.column.block(block.index);
    const skip = this.validityBytes(block);
    if (this.copiedList?.block !== block) {
      if (rows !== 0 && count * BYTES_PER_STRING_FETCHED < stored.length) {
        return {
          start: fetchStrings(stored.subarray(skip), block.rowCount, rows, count, scratch),
          rowCount: count,
          rows: 0,
        };
      }
      this.copiedList = { block, content: batchScratch.copyOf(stored) + skip };
    }
    return { start: this.copiedList.content, rowCount: block.rowCount, rows };
  }

  private validityBytes(block: Block): number {
    return this.nullCount(block) === 0 ? 0 : 16 * Math.ceil(block.rowCount / 128);
  }

  private field(block: Block, offset: number): number {
    return heap.words[(this.entryOf(block) + offset) / 4];
  }
}

// Kernels cannot reach a segment's file, so these two loops are the only ones over rows in TypeScript.

function fetchNumbers(
  stored: Uint8Array,
  skip: number,
  width: number,
  rows: Pointer,
  count: number,
  target: Pointer,
): void {
  const { bytes, words } = heap;
  for (let index = 0; index < count; index++) {
    const source = skip + width * words[rows / 4 + index];
    for (let byte = 0; byte < width; byte++) bytes[target + width * index + byte] = stored[source + byte];
  }
}

function fetchStrings(list: Uint8Array, listCount: number, rows: Pointer, count: number, scratch: Scratch): Pointer {
  const offsets = new DataView(list.buffer, list.byteOffset, 4 * (listCount + 1));
  const strings = Array.from(heap.words.subarray(rows / 4, rows / 4 + count), (row) =>
    list.subarray(
      offsets.byteLength + offsets.getUint32(4 * row, true),
      offsets.byteLength + offsets.getUint32(4 * row + 4, true),
    ),
  );
  const headBytes = 4 * (count + 1);
  const start = scratch.allocate(strings.reduce((total, string) => total + string.length, headBytes));
  let end = 0;
  heap.words[start / 4] = 0;
  for (const [index, string] of strings.entries()) {
    heap.bytes.set(string, start + headBytes + end);
    end += string.length;
    heap.words[start / 4 + index + 1] = end;
  }
  return start;
}
