// Gathers rows, a column at a time, and writes them as segment files: one for each partition, sorted and indexed.
import { renameSync } from "node:fs";
import { join } from "node:path";
import { type DataType, kindOf, type Value } from "../columns/types.ts";
import { assert } from "../errors/errors.ts";
import { collectGarbage } from "../platform/garbage.ts";
import { recycle } from "./buffers/arrays.ts";
import { BytesBuffer } from "./buffers/bytes.ts";
import type { ColumnBuffer } from "./buffers/column-buffer.ts";
import { DecimalBuffer } from "./buffers/decimals.ts";
import { DoubleBuffer } from "./buffers/doubles.ts";
import { IntegerBuffer } from "./buffers/integers.ts";
import { ContainerWriter } from "./container.ts";
import type { Indexes } from "./format.ts";
import { keysOf, rowsWith, sortedByKey } from "./indexes/order.ts";
import type { ColumnSummary } from "./summary.ts";
import { type NamedType, writeColumn } from "./write-column.ts";

export const SEGMENT_ROWS = 2 ** 20;
const COLLECTED_ROWS_MIN = 2 ** 18;

/** A load that some of a segment's rows came from. */
export type Origin = Readonly<{ digest: string; idempotencyKey?: string; segmentName?: string }>;

/** The latest time in a segment, and the column and format by which it was read. */
export type EndTime = Readonly<{ column: string; format: string; epochMs: number }>;

export type WrittenSegment = Readonly<{
  fileName: string;
  rowCount: number;
  byteLength: number;
  columns: readonly ColumnSummary[];
  /** The one that all its rows belong to. */
  partition?: number;
  /** In place of the one that the catalog would give it. */
  name?: string;
  origins?: readonly Origin[];
  endTime?: EndTime;
}>;

/** How a table wants its rows laid out. */
export type Arrangement = Readonly<{
  indexes?: Indexes;
  partitioning?: Readonly<{ column: string; partitionOf(value: Value): number }>;
  /** Gives the rows that are written in place of those that were gathered. */
  rollUp?(buffers: readonly ColumnBuffer[]): readonly ColumnBuffer[];
  /** Becomes `Segment.arrangement`. */
  label?: string;
}>;

export class SegmentWriter {
  /** One for each column. They are replaced whenever a segment is written. */
  buffers: readonly ColumnBuffer[];
  readonly written: WrittenSegment[] = [];

  /** The files go in `folder`, under names that begin with `prefix`. */
  constructor(
    readonly folder: string,
    private readonly prefix: string,
    private readonly columns: readonly NamedType[],
    private readonly arrangement: Arrangement = {},
  ) {
    this.buffers = columns.map(({ type }) => bufferFor(type));
  }

  /** Call when every column has been given the same rows. Wide rows reach `bufferedBytesMax` first. */
  flushIfFull(bufferedBytesMax: number): void {
    const byteLength = this.buffers.reduce((total, buffer) => total + buffer.byteLength, 0);
    if (this.buffers[0].rowCount >= SEGMENT_ROWS || byteLength >= bufferedBytesMax) this.flush();
  }

  /** Writes the rows so far, if there are any, and returns once they are on disk. */
  flush(): void {
    const { rowCount } = this.buffers[0];
    if (rowCount === 0) return;
    assert(
      this.buffers.every((buffer) => buffer.rowCount === rowCount),
      "columns of one length",
    );
    this.buffers = this.arrangement.rollUp?.(this.buffers) ?? this.buffers;
    const order = this.sortedRows();
    const { partitioning } = this.arrangement;
    if (partitioning) {
      const buffer = this.bufferOf(partitioning.column);
      const { validity } = buffer;
      const partitionAt = (row: number) => partitioning.partitionOf(validity[row] === 1 ? buffer.valueAt(row) : null);
      const partitions = Map.groupBy(order ?? validity.keys(), partitionAt);
      for (const [partition, rows] of [...partitions].sort(([left], [right]) => left - right)) {
        this.write(Uint32Array.from(rows), partition);
      }
    } else {
      this.write(order);
    }
    recycle(this.buffers.flatMap((buffer) => buffer.arrays()));
    this.buffers = this.columns.map(({ type }) => bufferFor(type));
  }

  /** By the sorted column, if there is one, with its NULLs last. */
  private sortedRows(): Uint32Array | undefined {
    const column = this.columns.find(({ name }) => this.arrangement.indexes?.get(name)?.includes("sorted"));
    if (!column) return undefined;
    const buffer = this.bufferOf(column.name);
    const { validity, rowCount, nullCount } = buffer;
    const rows = new Uint32Array(rowCount);
    rows.set(sortedByKey(rowsWith(validity, 1), keysOf(buffer.encode(true), validity)));
    rows.set(rowsWith(validity, 0), rowCount - nullCount);
    return rows;
  }

  /** Without `rows`, all of them as they came. */
  private write(rows?: Uint32Array, partition?: number): void {
    const stem = `${this.prefix}-${this.written.length}`;
    const path = join(this.folder, `${stem}.segment`);
    const rowCount = rows?.length ?? this.buffers[0].rowCount;
    using file = new ContainerWriter(path);
    const parts = this.columns.map((column, index) => {
      // The copies and sort keys of all columns together would be several times the buffers.
      if (rowCount >= COLLECTED_ROWS_MIN && (rows || this.arrangement.indexes?.has(column.name))) collectGarbage();
      const buffer = rows ? bufferFor(column.type) : this.buffers[index];
      if (rows) buffer.appendRows(this.buffers[index], rows);
      return writeColumn(file, column, buffer, this.arrangement.indexes?.get(column.name) ?? []);
    });
    const layouts = parts.map(({ layout }) => layout);
    const seal = file.finish({ rowCount, arrangement: this.arrangement.label, columns: layouts });
    const fileName = `${stem}.${seal}.segment`;
    renameSync(path, join(this.folder, fileName));
    const columns = parts.map(({ summary }) => summary);
    this.written.push({ fileName, rowCount, byteLength: file.byteLength, columns, partition });
  }

  private bufferOf(column: string): ColumnBuffer {
    return this.buffers[this.columns.findIndex(({ name }) => name === column)];
  }
}

export function bufferFor(type: DataType): ColumnBuffer {
  if (type.name === "BIG_DECIMAL") return new DecimalBuffer();
  const kind = kindOf(type);
  if (kind === "bytes") return new BytesBuffer(type);
  return kind === "double" ? new DoubleBuffer() : new IntegerBuffer(type);
}
