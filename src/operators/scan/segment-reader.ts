// One thread's reading of one segment: which rows of a block pass the scan's conditions, and their columns.
import { hostname } from "node:os";
import type { SegmentSnapshot } from "../../catalog/snapshot.ts";
import type { Value } from "../../columns/types.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { Batch, type Field, Selection } from "../../expressions/batch.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { repeated } from "../../memory/values.ts";
import type { ColumnId } from "../../plan/expression.ts";
import { BLOCK_ROWS, type Segment } from "../../storage/format.ts";
import { openSegment } from "../../storage/segment.ts";
import { currentMeter, Reach } from "../meter.ts";
import { Usefulness } from "../runtime-filter.ts";
import { BlockTest } from "./block-test.ts";
import type { Block, Piece } from "./blocks.ts";
import { type Candidates, candidatesIn } from "./candidates.ts";
import { ColumnReader, type Wanted } from "./column-reader.ts";
import type { Condition } from "./conditions.ts";

/** `codeMaps` has an entry for each of the scan's segments. */
export type ScanColumn = Readonly<{ name: string; codeMaps?: readonly Pointer[] }>;

export type SegmentsPlan = Readonly<{
  segments: readonly SegmentSnapshot[];
  columns: ReadonlyMap<ColumnId, ScanColumn>;
  conditions: readonly Condition[];
  /** By segment, where an index has found the rows. */
  candidates?: readonly (Candidates | undefined)[];
}>;

/** Once no more than one row in this many is left, a test reads just those. A range is quicker on a whole block. */
const SPARSE_FOR_SETS = 3;
const SPARSE_FOR_RANGES = 32;

export class SegmentReader {
  private readonly segment: Segment;
  private readonly readers = new Map<ColumnId, ColumnReader | undefined>();
  /** Nothing if a condition is on a column that the segment lacks, whose rows are all NULL. */
  private readonly tests: readonly BlockTest[] | undefined;
  private readonly usefulness = new Map<BlockTest, Usefulness>();

  /** `memory` lasts as long as the reader. */
  constructor(
    private readonly plan: SegmentsPlan,
    private readonly segmentIndex: number,
    private readonly memory: Scratch,
  ) {
    this.segment = openSegment(plan.segments[segmentIndex].path);
    const tests = plan.conditions.flatMap((condition) => {
      const reader = this.readerOf(condition.field);
      return reader ? new BlockTest(condition, reader, memory) : [];
    });
    this.tests = tests.length === plan.conditions.length ? tests : undefined;
    for (const test of tests) if (test.condition.isAdvisory) this.usefulness.set(test, new Usefulness());
  }

  /** The rows of a block that pass, if any may. Their list goes in `scratch`, and all else in `work`. */
  select(index: number, scratch: Scratch, work: Scratch): Piece | undefined {
    const block = { index, rowCount: Math.min(BLOCK_ROWS, this.segment.rowCount - index * BLOCK_ROWS) };
    const pending = this.testsFor(block);
    currentMeter().reach(this.segmentIndex, pending ? Reach.processed : Reach.visited);
    if (!pending) return undefined;
    const whole = { block, rows: 0, count: block.rowCount };
    const candidates = this.plan.candidates?.[this.segmentIndex];
    if (pending.length === 0 && !candidates) return whole;

    work.reset();
    let listed = candidates && candidatesIn(candidates, block, work);
    const mask = listed ? 0 : work.filled(block.rowCount, 1);
    let count = listed?.count ?? block.rowCount;
    for (const test of pending) {
      const isSparse = count * (test.set ? SPARSE_FOR_SETS : SPARSE_FOR_RANGES) <= block.rowCount;
      currentMeter().add("entriesInFilter", listed || isSparse ? count : block.rowCount);
      if (listed || isSparse) listed = test.narrow(listed ?? listOf(mask, block, work), work);
      else test.mask(block, mask, work);
      const passed = listed?.count ?? kernels.filter.countSet(mask, block.rowCount);
      this.usefulness.get(test)?.note(passed, count);
      count = passed;
      if (count === 0) return undefined;
    }
    if (count === block.rowCount) return whole;
    const rows = scratch.allocate(4 * count);
    if (listed) heap.bytes.copyWithin(rows, listed.rows, listed.rows + 4 * count);
    else kernels.filter.listSet(mask, block.rowCount, rows);
    return { block, rows, count };
  }

  batchOf(pieces: readonly Piece[], count: number, scratch: Scratch): Batch {
    const all: Wanted = { pieces, count, scratch, batchScratch: scratch };
    const [{ block, rows }] = pieces;
    const passed = new Selection(rows, count, scratch);
    const batch: Batch = new Batch(count, scratch, (field, selection) => {
      if (!selection) return this.readColumn(field, all);
      if (pieces.length > 1) return selection.gather(batch.column(field), field);
      const piece = { block, rows: (rows === 0 ? selection : selection.through(passed)).rows, count: selection.count };
      return this.readColumn(field, {
        pieces: [piece],
        count: piece.count,
        scratch: selection.scratch,
        batchScratch: scratch,
      });
    });
    return batch;
  }

  /** The tests that have to read the block, or nothing if one of them shows that no row passes. */
  private testsFor(block: Block): BlockTest[] | undefined {
    if (!this.tests) return undefined;
    const pending: BlockTest[] = [];
    for (const test of this.tests) {
      const verdict = test.judge(block);
      if (verdict === "none") return undefined;
      if (verdict === "some" && !this.usefulness.get(test)?.isResting()) pending.push(test);
    }
    return pending;
  }

  private readColumn(field: Field, wanted: Wanted): Vector {
    const reader = this.readerOf(field);
    if (reader) return reader.read(wanted);
    const { count, scratch } = wanted;
    const { name } = this.columnOf(field);
    return name === "$docId" ? rowNumbers(wanted) : repeated(field.type, this.virtualValue(name), count, scratch);
  }

  private virtualValue(name: string): Value {
    if (name === "$segmentName") return this.plan.segments[this.segmentIndex].name;
    return name === "$hostName" ? hostname() : null;
  }

  private readerOf(field: Field): ColumnReader | undefined {
    if (!this.readers.has(field.id)) {
      const { name, codeMaps } = this.columnOf(field);
      const stored = this.segment.column(name);
      this.readers.set(
        field.id,
        stored && new ColumnReader(stored, field, codeMaps?.[this.segmentIndex] ?? 0, this.memory),
      );
    }
    return this.readers.get(field.id);
  }

  private columnOf({ id }: Field): ScanColumn {
    return this.plan.columns.get(id) as ScanColumn;
  }
}

function listOf(mask: Pointer, block: Block, scratch: Scratch): Piece {
  const { rows, count } = Selection.where(mask, block.rowCount, scratch);
  return { block, rows, count };
}

function rowNumbers({ pieces, count, scratch }: Wanted): Vector {
  const values = scratch.allocate(VALUE_BYTES.integer * count);
  let target = values;
  for (const piece of pieces) {
    const numbers = Selection.range(piece.block.index * BLOCK_ROWS, piece.block.rowCount, scratch);
    const picked = piece.rows === 0 ? numbers : new Selection(piece.rows, piece.count, scratch).through(numbers);
    kernels.exchange.widenIntegers(picked.rows, piece.count, target);
    target += VALUE_BYTES.integer * piece.count;
  }
  return { values, validity: 0 };
}
