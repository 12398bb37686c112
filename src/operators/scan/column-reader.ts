// Decodes rows of one column of one segment into a vector.
import { decimalOf, FIXED_PRECISION_MAX } from "../../columns/types.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import type { Field } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { valuesOf, vectorOf } from "../../memory/values.ts";
import { ByteLists } from "./byte-lists.ts";
import type { OpenColumn, Rows, SegmentColumns } from "./segment-columns.ts";
import { factorOf } from "./stored-range.ts";

/** What to read, and where to. The rows are some of `batch`, which lasts as long as `batchScratch`. */
export type Wanted = Readonly<{ rows: Rows; scratch: Scratch; batch: Rows; batchScratch: Scratch }>;

export class ColumnReader {
  /** Takes the segment's decimals to the table's scale. */
  private readonly factor: bigint;
  private readonly divisor: number;
  private readonly lists: ByteLists | undefined;
  private dictionaryViews: Pointer = 0;

  /** `codeMap` takes the segment's codes to the merged dictionary's. */
  constructor(
    private readonly column: OpenColumn,
    private readonly field: Field,
    private readonly codeMap: Pointer,
    private readonly columns: SegmentColumns,
  ) {
    const { encoding } = column.stored;
    this.factor = factorOf(encoding, field.type);
    this.divisor = encoding.kind === "scaledDoubles" ? 10 ** encoding.scale : 0;
    this.lists = encoding.kind === "bytes" ? new ByteLists(column, columns.segment.rowCount) : undefined;
  }

  read({ rows, scratch, batch, batchScratch }: Wanted): Vector {
    const { first, list, count } = rows;
    const values = this.lists ? 0 : scratch.allocate(VALUE_BYTES.integer * count);
    const flags = this.field.nullable ? scratch.allocate(count) : 0;
    const hasNulls = this.columns.reading(() =>
      kernels.scan.readRows(this.column.room, this.factor, this.divisor, first, list, count, values, flags),
    );
    const validity = hasNulls ? flags : 0;
    if (this.lists) return { values: this.lists.views(rows, scratch, batch, batchScratch), validity };
    return this.asField({ values, validity }, count, scratch);
  }

  private asField(stored: Vector, count: number, scratch: Scratch): Vector {
    const { encoding } = this.column.stored;
    const { values, validity } = stored;
    if (encoding.kind === "dictionary")
      return { values: this.translate(values, encoding.count, count, scratch), validity };
    if (encoding.kind === "decimals" && this.field.kind !== "integer") {
      // Another segment of the table has wider decimals.
      const decimals = valuesOf(decimalOf(FIXED_PRECISION_MAX, encoding.scale), stored, count);
      return vectorOf(this.field.type, decimals, scratch);
    }
    if (encoding.kind === "doubles") kernels.scan.unorderDoubles(values, count);
    if (this.field.kind === "boolean") kernels.expression.integersToBooleans(values, count, values);
    return stored;
  }

  /** The segment's codes as those of the merged dictionary or, where there is none, as values. */
  private translate(codes: Pointer, dictionaryCount: number, count: number, scratch: Scratch): Pointer {
    if (this.field.dictionary) {
      if (this.codeMap !== 0) kernels.rows.gatherCodes(VALUE_BYTES.integer, this.codeMap, codes, count, codes);
      return codes;
    }
    if (this.dictionaryViews === 0) {
      const { memory } = this.columns;
      const list = memory.copyOf(this.column.stored.dictionary());
      this.dictionaryViews = memory.filled(VALUE_BYTES.bytes * (dictionaryCount + 1), 0);
      kernels.scan.decodeViews(list, dictionaryCount, 0, dictionaryCount, this.dictionaryViews);
    }
    const views = scratch.allocate(VALUE_BYTES.bytes * count);
    kernels.rows.gatherCodes(VALUE_BYTES.bytes, this.dictionaryViews, codes, count, views);
    return views;
  }
}
