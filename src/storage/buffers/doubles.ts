// Gathers and writes a FLOAT or DOUBLE column: as scaled integers if that is exact, else as ordered bits.
import type { Value } from "../../columns/types.ts";
import { blockWords, setInteger } from "../blocks.ts";
import { doubleOf } from "../decode.ts";
import type { Encoding } from "../format.ts";
import { DistinctSketch } from "../sketch.ts";
import { type Items, resized } from "./arrays.ts";
import { ColumnBuffer, type EncodedColumn, FIRST_CAPACITY, POWERS_OF_TEN } from "./column-buffer.ts";

const SCALE_MAX = 15;
const SCALED_LIMIT = 2 ** 51;
const NAN_HIGH_WORD = 0x7ff80000;

export class DoubleBuffer extends ColumnBuffer {
  /** A NULL row holds 0. */
  private values = new Float64Array(FIRST_CAPACITY);

  appendDouble(value: number): void {
    const row = this.nextRow();
    this.values[row] = value;
  }

  override appendNull(): void {
    super.appendNull();
    this.values[this.rowCount - 1] = 0;
  }

  encode(): EncodedColumn {
    const scale = exactScale(this.values.subarray(0, this.rowCount));
    const encoding: Encoding = scale === undefined ? { kind: "doubles" } : { kind: "scaledDoubles", scale };
    return {
      encoding,
      sketch: DistinctSketch.ofWords(new Int32Array(this.values.buffer), this.validity),
      integersAt: (firstRow, validity) => {
        const values = this.values.subarray(firstRow, firstRow + validity.length);
        if (scale === undefined) setOrderedBits(values);
        else setScaled(values, POWERS_OF_TEN[scale]);
        return blockWords;
      },
      textOf: (integer) => String(doubleOf(integer, encoding)),
    };
  }

  valueAt(row: number): Value {
    return this.values[row];
  }

  /** Writes a row as an element of an array, and gives the position after it. */
  writeElement(row: number, target: DataView, position: number): number {
    target.setFloat64(position, this.hasValue(row) ? this.values[row] : 0, true);
    return position + 8;
  }

  protected copyRows(source: this, rows: Uint32Array, first: number): void {
    const [from, to] = [source.values, this.values];
    for (let index = 0; index < rows.length; index++) to[first + index] = from[rows[index]];
  }

  protected valueArrays(): Items[] {
    return [this.values];
  }

  protected appendPresent(value: NonNullable<Value>): void {
    this.appendDouble(value as number);
  }

  protected grow(capacity: number): void {
    this.values = resized(this.values, capacity);
  }
}

/** The least scale at which every value is an integer that divides back to the same bits. */
function exactScale(values: Float64Array): number | undefined {
  let scale = 0;
  let largest = 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    while (Math.round(value * POWERS_OF_TEN[scale]) / POWERS_OF_TEN[scale] !== value) {
      if (++scale > SCALE_MAX) return undefined;
    }
    if (value === 0 && 1 / value < 0) return undefined;
    if (Math.abs(value) > largest) largest = Math.abs(value);
  }
  // Below the limit, a value that was exact at a smaller scale is exact at this one too.
  return Math.round(largest * POWERS_OF_TEN[scale]) < SCALED_LIMIT ? scale : undefined;
}

function setScaled(values: Float64Array, factor: number): void {
  for (let row = 0; row < values.length; row++) setInteger(blockWords, row, Math.round(values[row] * factor));
}

function setOrderedBits(values: Float64Array): void {
  const bits = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  for (let row = 0; row < values.length; row++) {
    const isNumber = !Number.isNaN(values[row]);
    const signs = bits[2 * row + 1] >> 31;
    blockWords[2 * row] = isNumber ? bits[2 * row] ^ signs : 0;
    blockWords[2 * row + 1] = isNumber ? bits[2 * row + 1] ^ (signs >>> 1) : NAN_HIGH_WORD;
  }
}
