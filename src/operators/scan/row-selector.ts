// Restates a scan's conditions for one segment, and has the kernels find the rows that pass them.
import { intersect, sizeOf } from "../../columns/bounds.ts";
import type { Bounds, Pointer } from "../../columns/vector.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { BLOCK_ROWS } from "../../storage/format.ts";
import { currentMeter, Reach } from "../meter.ts";
import { bitmapBytes, type KeyBitmap } from "../runtime-filter.ts";
import type { Candidates } from "./candidates.ts";
import type { Condition } from "./conditions.ts";
import type { OpenColumn, Rows, SegmentColumns } from "./segment-columns.ts";
import type { Span } from "./spans.ts";
import { factorOf, storedRange } from "./stored-range.ts";

/** `codeMap` takes the segment's codes to the merged dictionary's. Without a `column`, all rows are NULL. */
export type ColumnTest = Readonly<{ condition: Condition; column: OpenColumn | undefined; codeMap: Pointer }>;

/** Blocks with few rows left share a batch, so that later steps run less often. */
const BATCH_ROWS_MIN = BLOCK_ROWS / 2;
/** The words of the kernels' `Progress`. */
const Progress = { blocksPassed: 0, blocksRead: 1, rowsTested: 2, count: 3 } as const;

export class RowSelector {
  private readonly tests: Pointer;
  private readonly testCount: number;
  private readonly passesNone: boolean;
  private readonly list: Pointer = 0;
  private readonly work: Pointer = 0;
  private readonly progress: Pointer;

  constructor(
    tests: readonly ColumnTest[],
    private readonly columns: SegmentColumns,
    private readonly segmentIndex: number,
  ) {
    const { memory, segment } = columns;
    const testBytes = kernels.scan.testBytes();
    this.tests = memory.filled(testBytes * tests.length, 0);
    this.testCount = tests.length;
    this.passesNone = tests.some(({ column }) => !column);
    this.progress = memory.filled(4 * Progress.count, 0);
    for (const [index, test] of tests.entries()) describe(test, this.tests + testBytes * index, memory);
    if (tests.length === 0) return;
    this.list = memory.allocate(4 * Math.min(segment.rowCount, BATCH_ROWS_MIN + BLOCK_ROWS));
    this.work = memory.allocate(9 * Math.min(segment.rowCount, BLOCK_ROWS) + 2048);
  }

  /** Each set of rows lasts until the next is asked for, and may be empty. */
  *inBlocks({ first, end }: Span): Iterable<Rows> {
    if (this.passesNone) return currentMeter().reach(this.segmentIndex, Reach.visited);
    const { tests, testCount, list, work, progress } = this;
    for (let block = first; block < end; ) {
      if (testCount === 0) {
        currentMeter().reach(this.segmentIndex, Reach.processed);
        yield this.wholeBlock(block++);
        continue;
      }
      const count = this.columns.reading(() =>
        kernels.scan.selectBlocks(tests, testCount, block, end, BATCH_ROWS_MIN, list, work, progress),
      );
      block += heap.words[progress / 4 + Progress.blocksPassed];
      this.noteProgress();
      yield count < 0 ? this.wholeBlock(block - 1) : { first: 0, list, count };
    }
  }

  *among(candidates: Candidates): Iterable<Rows> {
    if (this.passesNone) return currentMeter().reach(this.segmentIndex, Reach.visited);
    const { tests, testCount, list, work, progress } = this;
    if (testCount === 0) currentMeter().reach(this.segmentIndex, Reach.processed);
    for (let done = 0; done < candidates.count; done += BLOCK_ROWS) {
      const found = candidates.rows + 4 * done;
      const foundCount = Math.min(BLOCK_ROWS, candidates.count - done);
      if (testCount === 0) {
        yield { first: 0, list: found, count: foundCount };
        continue;
      }
      const count = this.columns.reading(() =>
        kernels.scan.selectAmong(tests, testCount, found, foundCount, list, work, progress),
      );
      this.noteProgress();
      yield { first: 0, list, count };
    }
  }

  private wholeBlock(block: number): Rows {
    const first = block * BLOCK_ROWS;
    return { first, list: 0, count: Math.min(BLOCK_ROWS, this.columns.segment.rowCount - first) };
  }

  private noteProgress(): void {
    const { words } = heap;
    const start = this.progress / 4;
    currentMeter().reach(this.segmentIndex, words[start + Progress.blocksRead] > 0 ? Reach.processed : Reach.visited);
    if (words[start + Progress.rowsTested] > 0)
      currentMeter().add("entriesInFilter", words[start + Progress.rowsTested]);
    words.fill(0, start, start + Progress.count);
  }
}

function describe({ condition, column, codeMap }: ColumnTest, room: Pointer, memory: Scratch): void {
  if (!column) return;
  const { encoding } = column.stored;
  const stored = storedRange(condition.bounds, encoding, factorOf(encoding, condition.field.type), codeMap);
  const set = condition.set && codeMap !== 0 ? inOwnCodes(condition.set, stored, codeMap, memory) : condition.set;
  const range = set ? intersect(stored, { min: set.first, max: set.first + BigInt(set.bitCount - 1) }) : stored;
  kernels.scan.describeRange(room, column.room, range.min, range.max, condition.negated);
  if (set) kernels.scan.describeSet(room, set.bits, set.first, set.bitCount, condition.isAdvisory === true);
  if (condition.hashes) kernels.scan.describeHashes(room, condition.hashes.bits, condition.hashes.bitCount);
}

function inOwnCodes(set: Required<KeyBitmap>, codes: Bounds, codeMap: Pointer, memory: Scratch): Required<KeyBitmap> {
  const bitCount = sizeOf(codes);
  const bits = memory.filled(bitmapBytes(bitCount), 0);
  kernels.scan.localSet(codeMap + 8 * Number(codes.min), bitCount, set.bits, set.first, set.bitCount, bits);
  return { bits, bitCount, first: codes.min };
}
