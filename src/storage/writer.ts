// Gathers rows, a column at a time, and writes them as segment files.
import { join } from "node:path";
import { type DataType, kindOf, typeText } from "../columns/types.ts";
import { assert } from "../errors/errors.ts";
import { BytesBuffer } from "./buffers/bytes.ts";
import type { ColumnBuffer } from "./buffers/column-buffer.ts";
import { DecimalBuffer } from "./buffers/decimals.ts";
import { DoubleBuffer } from "./buffers/doubles.ts";
import { IntegerBuffer } from "./buffers/integers.ts";
import { ContainerWriter } from "./container.ts";
import type { ColumnSummary } from "./summary.ts";

export const SEGMENT_ROWS = 2 ** 20;

export type NamedType = Readonly<{ name: string; type: DataType }>;

export type WrittenSegment = Readonly<{
  fileName: string;
  rowCount: number;
  byteLength: number;
  columns: readonly ColumnSummary[];
}>;

export class SegmentWriter {
  /** One for each column. They are replaced whenever a segment is written. */
  buffers: readonly ColumnBuffer[];
  readonly written: WrittenSegment[] = [];

  /** The files go in `folder`, under names that begin with `prefix`. */
  constructor(
    private readonly folder: string,
    private readonly prefix: string,
    private readonly columns: readonly NamedType[],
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
    const fileName = `${this.prefix}-${this.written.length}.segment`;
    using file = new ContainerWriter(join(this.folder, fileName));
    const parts = this.columns.map(({ name, type }, index) => {
      const buffer = this.buffers[index];
      assert(buffer.rowCount === rowCount, "columns of one length");
      const { layout, sketch, min, max } = buffer.write(file);
      const { encoding } = layout;
      const summary: ColumnSummary = {
        name,
        type: typeText(type),
        valueCount: rowCount - buffer.nullCount,
        min,
        max,
        scale: encoding.kind === "decimals" ? encoding.scale : undefined,
        dictionaryEntries: encoding.kind === "dictionary" ? encoding.count : undefined,
        sketch: sketch.toText(),
      };
      return { layout: { name, ...layout }, summary };
    });
    file.finish({ rowCount, columns: parts.map(({ layout }) => layout) });
    this.written.push({
      fileName,
      rowCount,
      byteLength: file.byteLength,
      columns: parts.map(({ summary }) => summary),
    });
    this.buffers = this.columns.map(({ type }) => bufferFor(type));
  }
}

function bufferFor(type: DataType): ColumnBuffer {
  if (type.name === "BIG_DECIMAL") return new DecimalBuffer();
  const kind = kindOf(type);
  if (kind === "bytes") return new BytesBuffer(type);
  return kind === "double" ? new DoubleBuffer() : new IntegerBuffer();
}
