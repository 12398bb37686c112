// Brings the blocks of a column of plain bytes into the arena: whole, or just a few rows where that is less to copy.
import { type Pointer, VALUE_BYTES } from "../../columns/vector.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { BLOCK_ROWS, BlockEntry } from "../../storage/format.ts";
import type { OpenColumn, Rows } from "./segment-columns.ts";

/** Fetching one row by itself takes as long as copying this many bytes of a block, and eight times its own. */
const BYTES_PER_STRING_FETCHED = 256;
const COST_PER_BYTE_FETCHED = 8;

export class ByteLists {
  /** Where the batch's whole blocks have been copied to, for later reads of it. */
  private readonly copies = new Map<number, Pointer>();
  private batch: Rows | undefined;

  constructor(
    private readonly column: OpenColumn,
    private readonly segmentRows: number,
  ) {}

  /** Views of some of the rows of `batch`. Whole blocks go in `batchScratch`, which lasts as long as it does. */
  views({ first, list, count }: Rows, scratch: Scratch, batch: Rows, batchScratch: Scratch): Pointer {
    if (batch !== this.batch) this.copies.clear();
    this.batch = batch;
    const views = scratch.allocate(VALUE_BYTES.bytes * count);
    for (let done = 0; done < count; ) {
      const run = list && list + 4 * done;
      const length = kernels.scan.runLength(run, count - done);
      const block = Math.floor((first + (run && heap.words[run / 4])) / BLOCK_ROWS);
      const rowCount = Math.min(BLOCK_ROWS, this.segmentRows - block * BLOCK_ROWS);
      const stored = this.listOf(block, rowCount);
      const target = views + VALUE_BYTES.bytes * done;
      const fetchCost = length * (BYTES_PER_STRING_FETCHED + (COST_PER_BYTE_FETCHED * stored.length) / rowCount);
      if (run !== 0 && fetchCost < stored.length && !this.copies.has(block)) {
        kernels.scan.decodeViews(fetchStrings(stored, rowCount, run, length, scratch), length, 0, length, target);
      } else {
        const copy = this.copies.getOrInsertComputed(block, () => batchScratch.copyOf(stored));
        kernels.scan.decodeViews(copy, rowCount, run, length, target);
      }
      done += length;
    }
    return views;
  }

  private listOf(block: number, rowCount: number): Uint8Array {
    const { stored, directory } = this.column;
    const nullCount = heap.words[(directory + block * BlockEntry.size + BlockEntry.nullCount) / 4];
    return nullCount === 0 ? stored.block(block) : stored.block(block).subarray(16 * Math.ceil(rowCount / 128));
  }
}

/** A byte list of just these rows. Kernels cannot reach a segment's file, so this loops over rows in TypeScript. */
function fetchStrings(list: Uint8Array, listCount: number, rows: Pointer, count: number, scratch: Scratch): Pointer {
  // More of the file follows each block, so the last word of a string can overrun it.
  const source = new DataView(list.buffer, list.byteOffset);
  const { words } = heap;
  let byteCount = 0;
  for (let index = 0; index < count; index++) {
    const place = 4 * (words[rows / 4 + index] % BLOCK_ROWS);
    byteCount += source.getUint32(place + 4, true) - source.getUint32(place, true);
  }
  const fetched = scratch.allocate(4 * (count + 1) + byteCount);
  const target = new DataView(words.buffer, fetched + 4 * (count + 1));
  let end = 0;
  words[fetched / 4] = 0;
  for (let index = 0; index < count; index++) {
    const place = 4 * (words[rows / 4 + index] % BLOCK_ROWS);
    const start = source.getUint32(place, true);
    const length = source.getUint32(place + 4, true) - start;
    const from = 4 * (listCount + 1) + start;
    for (let offset = 0; offset < length; offset += 4) {
      target.setInt32(end + offset, source.getInt32(from + offset, true), true);
    }
    end += length;
    words[fetched / 4 + index + 1] = end;
  }
  return fetched;
}
