// Gathers and writes an INT, LONG, TIMESTAMP or BOOLEAN column.
import { fromInteger } from "../../columns/codec.ts";
import type { DataType, Value } from "../../columns/types.ts";
import { asBigIntegers, setInteger } from "../blocks.ts";
import { DistinctSketch } from "../sketch.ts";
import { ColumnBuffer, type EncodedColumn, FIRST_CAPACITY, resized } from "./column-buffer.ts";

export class IntegerBuffer extends ColumnBuffer {
  private words = new Int32Array(2 * FIRST_CAPACITY);
  private bigIntegers = asBigIntegers(this.words);

  constructor(private readonly type: DataType) {
    super();
  }

  appendInteger(safeInteger: number): void {
    const row = this.nextRow();
    setInteger(this.words, row, safeInteger);
  }

  encode(): EncodedColumn {
    return {
      encoding: { kind: "integers" },
      sketch: DistinctSketch.ofWords(this.words, this.validity),
      integersAt: (firstRow) => this.words.subarray(2 * firstRow),
      textOf: String,
    };
  }

  valueAt(row: number): Value {
    const integer = this.bigIntegers[row];
    return this.type.name === "BOOLEAN" ? integer === 1n : fromInteger(this.type, integer);
  }

  protected appendRow(source: this, sourceRow: number): void {
    const row = this.nextRow();
    this.words[2 * row] = source.words[2 * sourceRow];
    this.words[2 * row + 1] = source.words[2 * sourceRow + 1];
  }

  protected appendPresent(value: NonNullable<Value>): void {
    if (typeof value === "bigint") {
      const row = this.nextRow();
      this.bigIntegers[row] = value;
    } else {
      this.appendInteger(Number(value));
    }
  }

  protected grow(capacity: number): void {
    this.words = resized(this.words, 2 * capacity);
    this.bigIntegers = asBigIntegers(this.words);
  }
}
