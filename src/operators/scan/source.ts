// Turns a table's blocks into batches, less the rows that fail a range test.
import { hostname } from "node:os";
import type { SegmentSnapshot } from "../../catalog/snapshot.ts";
import type { Value } from "../../columns/types.ts";
import { type Bounds, type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { Batch, type Field, Selection } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { repeated } from "../../memory/values.ts";
import type { ColumnId } from "../../plan/expression.ts";
import { BLOCK_ROWS, type Segment } from "../../storage/format.ts";
import { openSegment } from "../../storage/segment.ts";
import { portable, type Source } from "../operator.ts";
import { type Block, ColumnReader, type RangeTest, type Wanted } from "./column-reader.ts";

export type ScanColumn = Readonly<{ name: string; codeMaps?: readonly Pointer[] }>;

export type ScanRange = Readonly<{ field: Field; bounds: Bounds; negated: boolean }>;

export type ScanPlan = Readonly<{
  segments: readonly SegmentSnapshot[];
  blocksPerMorsel: number;
  columns: ReadonlyMap<ColumnId, ScanColumn>;
  ranges: readonly ScanRange[];
}>;

export function morselsIn({ rowCount }: SegmentSnapshot, blocksPerMorsel: number): number {
  return Math.ceil(rowCount / (BLOCK_ROWS * blocksPerMorsel));
}

export const scanSource = portable("scan", (plan: ScanPlan, thread): Source => {
  const segmentScratch = thread.scratch("scan");
  const blockScratch = thread.scratch("scan");
  const sliceScratch = thread.scratch("scan");
  let segmentIndex = 0;
  let firstMorsel = 0;
  let reader: SegmentReader | undefined;

  return function* (morsel) {
    while (morsel >= firstMorsel + morselsIn(plan.segments[segmentIndex], plan.blocksPerMorsel)) {
      firstMorsel += morselsIn(plan.segments[segmentIndex++], plan.blocksPerMorsel);
      reader = undefined;
      segmentScratch.reset();
    }
    reader ??= new SegmentReader(plan, segmentIndex, segmentScratch);
    const { rowCount } = plan.segments[segmentIndex];
    const firstBlock = (morsel - firstMorsel) * plan.blocksPerMorsel;
    for (let index = firstBlock; index < firstBlock + plan.blocksPerMorsel && index * BLOCK_ROWS < rowCount; index++) {
      blockScratch.reset();
      const batch = reader.read({
        index,
        rowCount: Math.min(BLOCK_ROWS, rowCount - index * BLOCK_ROWS),
        scratch: blockScratch,
      });
      for (let first = 0; batch && first < batch.rowCount; first += thread.batchRowsMax) {
        sliceScratch.reset();
        yield batch.slice(first, Math.min(thread.batchRowsMax, batch.rowCount - first), sliceScratch);
      }
    }
  };
});

const NO_ROW_PASSES: RangeTest = { judge: () => "none", apply() {} };

class SegmentReader {
  private readonly segment: Segment;
  private readonly readers = new Map<ColumnId, ColumnReader | undefined>();
  private readonly tests: readonly RangeTest[];

  constructor(
    private readonly plan: ScanPlan,
    private readonly segmentIndex: number,
    private readonly scratch: Scratch,
  ) {
    this.segment = openSegment(plan.segments[segmentIndex].path);
    this.tests = plan.ranges.map(
      ({ field, bounds, negated }) => this.readerOf(field)?.rangeTest(bounds, negated) ?? NO_ROW_PASSES,
    );
  }

  read(block: Block): Batch | undefined {
    const { rowCount, scratch } = block;
    const verdicts = this.tests.map((test) => test.judge(block));
    if (verdicts.includes("none")) return undefined;
    const whole: Wanted = { rows: 0, count: rowCount, scratch };
    const batch = new Batch(rowCount, scratch, (field, selection) => this.readColumn(field, block, selection ?? whole));
    if (!verdicts.includes("some")) return batch;
    const mask = scratch.filled(rowCount, 1);
    for (const [index, test] of this.tests.entries()) {
      if (verdicts[index] === "some") test.apply(block, mask);
    }
    return batch.keep(Selection.where(mask, rowCount, scratch));
  }

  private readColumn(field: Field, block: Block, wanted: Wanted): Vector {
    const reader = this.readerOf(field);
    if (reader) return reader.read(block, wanted);
    const { count, scratch } = wanted;
    const { name } = this.columnOf(field);
    if (name === "$docId") return rowNumbers(block, wanted);
    const value = this.virtualValue(name);
    if (value !== null) return repeated(field.type, value, count, scratch);
    return { values: scratch.filled(VALUE_BYTES[field.kind] * count, 0), validity: scratch.filled(count, 0) };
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
        stored && new ColumnReader(stored, field, codeMaps?.[this.segmentIndex] ?? 0, this.scratch),
      );
    }
    return this.readers.get(field.id);
  }

  private columnOf({ id }: Field): ScanColumn {
    return this.plan.columns.get(id) as ScanColumn;
  }
}

function rowNumbers(block: Block, { rows, count, scratch }: Wanted): Vector {
  const numbers = Selection.range(block.index * BLOCK_ROWS, block.rowCount, scratch);
  const picked = rows === 0 ? numbers : new Selection(rows, count, scratch).through(numbers);
  const values = scratch.allocate(VALUE_BYTES.integer * count);
  kernels.hash.topBits(picked.rows, count, 32, values);
  return { values, validity: 0 };
}
