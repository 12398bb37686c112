// One thread's reading of one segment: batches of the rows that pass the scan's conditions.
import { hostname } from "node:os";
import type { SegmentSnapshot } from "../../catalog/snapshot.ts";
import type { Value } from "../../columns/types.ts";
import { type Pointer, type Shape, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { Batch, type Field, Selection } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { repeated } from "../../memory/values.ts";
import type { ColumnId } from "../../plan/expression.ts";
import { BLOCK_ROWS } from "../../storage/format.ts";
import { openSegment } from "../../storage/segment.ts";
import type { Candidates } from "./candidates.ts";
import { ColumnReader, type Wanted } from "./column-reader.ts";
import type { Condition } from "./conditions.ts";
import { RowSelector } from "./row-selector.ts";
import { type Rows, SegmentColumns } from "./segment-columns.ts";

/** `codeMaps` has an entry for each of the scan's segments. `stored` is the shape of the values in the catalog. */
export type ScanColumn = Readonly<{ name: string; stored?: Shape; codeMaps?: readonly Pointer[] }>;

export type SegmentsPlan = Readonly<{
  segments: readonly SegmentSnapshot[];
  columns: ReadonlyMap<ColumnId, ScanColumn>;
  conditions: readonly Condition[];
  /** By segment, where an index has found the rows. */
  candidates?: readonly (Candidates | undefined)[];
}>;

export class SegmentReader {
  readonly selector: RowSelector;
  private readonly columns: SegmentColumns;
  private readonly readers = new Map<ColumnId, ColumnReader | undefined>();

  /** `memory` lasts as long as the reader. */
  constructor(
    private readonly plan: SegmentsPlan,
    private readonly segmentIndex: number,
    memory: Scratch,
  ) {
    const { path, rowCount } = plan.segments[segmentIndex];
    this.columns = new SegmentColumns(openSegment(path, rowCount), memory);
    const tests = plan.conditions.map((condition) => ({ condition, ...this.open(condition.field) }));
    this.selector = new RowSelector(tests, this.columns, segmentIndex);
  }

  batchOf(batch: Rows, batchScratch: Scratch): Batch {
    const listed = new Selection(batch.list, batch.count, batchScratch);
    return new Batch(batch.count, batchScratch, (field, selection) => {
      if (!selection) return this.read(field, { rows: batch, scratch: batchScratch, batch, batchScratch });
      const { rows: list, count, scratch } = batch.list === 0 ? selection : selection.through(listed);
      return this.read(field, { rows: { first: batch.first, list, count }, scratch, batch, batchScratch });
    });
  }

  private read(field: Field, wanted: Wanted): Vector {
    const reader = this.readerOf(field);
    if (reader) return reader.read(wanted);
    const { rows, scratch } = wanted;
    const { name } = this.columnOf(field);
    if (name === "$docId") return rowNumbers(rows, scratch);
    return repeated(field.type, this.virtualValue(name), rows.count, scratch);
  }

  private virtualValue(name: string): Value {
    if (name === "$segmentName") return this.plan.segments[this.segmentIndex].name;
    return name === "$hostName" ? hostname() : null;
  }

  private readerOf(field: Field): ColumnReader | undefined {
    if (!this.readers.has(field.id)) {
      const { column, codeMap } = this.open(field);
      this.readers.set(field.id, column && new ColumnReader(column, field, codeMap, this.columns));
    }
    return this.readers.get(field.id);
  }

  private open(field: Field) {
    const { name, stored, codeMaps } = this.columnOf(field);
    return { column: this.columns.open(name, stored), codeMap: codeMaps?.[this.segmentIndex] ?? 0 };
  }

  private columnOf({ id }: Field): ScanColumn {
    return this.plan.columns.get(id) as ScanColumn;
  }
}

function rowNumbers({ first, list, count }: Rows, scratch: Scratch): Vector {
  // Only a list of one block's rows is counted from a later block than the first.
  const inBlock = list === 0 || first > 0 ? Selection.range(first, BLOCK_ROWS, scratch).rows : 0;
  const numbers = list !== 0 && inBlock !== 0 ? new Selection(list, count, scratch).pick(inBlock, 4) : list || inBlock;
  const values = scratch.allocate(VALUE_BYTES.integer * count);
  kernels.exchange.widenIntegers(numbers, count, values);
  return { values, validity: 0 };
}
