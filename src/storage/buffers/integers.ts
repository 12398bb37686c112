// Gathers and writes an INT, LONG, TIMESTAMP or BOOLEAN column.
import { fromInteger } from "../../columns/codec.ts";
import type { DataType, Value } from "../../columns/types.ts";
import { asBigIntegers, setInteger } from "../blocks.ts";
import { DistinctSketch } from "../sketch.ts";
import { type Items, resized } from "./arrays.ts";
import { ColumnBuffer, type EncodedColumn, FIRST_CAPACITY } from "./column-buffer.ts";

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

  /** Writes a row as an element of an array, and gives the position after it. */
  writeElement(row: number, target: DataView, position: number): number {
    const hasValue = this.hasValue(row);
    target.setInt32(position, hasValue ? this.words[2 * row] : 0, true);
    target.setInt32(position + 4, hasValue ? this.words[2 * row + 1] : 0, true);
    return position + 8;
  }

  protected copyRows(source: this, rows: Uint32Array, first: number): void {
    const [from, to] = [source.words, this.words];
    for (let index = 0; index < rows.length; index++) {
      to[2 * (first + index)] = from[2 * rows[index]];
      to[2 * (first + index) + 1] = from[2 * rows[index] + 1];
    }
  }

  protected valueArrays(): Items[] {
    return [this.words];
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
