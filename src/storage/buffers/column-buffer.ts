// What the buffers of all types share: a column's values are gathered in memory, then encoded all at once.
import type { Value } from "../../columns/types.ts";
import type { BlockBody, Words } from "../blocks.ts";
import type { Encoding } from "../format.ts";
import type { DistinctSketch } from "../sketch.ts";
import { type Items, resized } from "./arrays.ts";

export const FIRST_CAPACITY = 256;

/** Each is exact. */
export const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** A column in the form in which it will be stored. */
export type EncodedColumn = Readonly<{
  encoding: Encoding;
  sketch: DistinctSketch;
  dictionary?: BlockBody;
  /** The integers of one block, valid until the next call. For bytes blocks, the hashes of their values. */
  integersAt(firstRow: number, validity: Uint8Array): Words;
  /** The byte list of one bytes block. */
  listAt?(firstRow: number, rowCount: number): BlockBody;
  /** The number that an integer stands for. */
  textOf?(integer: bigint): string;
}>;

export abstract class ColumnBuffer {
  rowCount = 0;
  nullCount = 0;
  private validityBytes = new Uint8Array(FIRST_CAPACITY);

  /** About how much memory the values take. */
  get byteLength(): number {
    return 9 * this.rowCount;
  }

  /** A LONG or TIMESTAMP may also be given as a number. */
  append(value: Value): void {
    if (value === null) this.appendNull();
    else this.appendPresent(value);
  }

  appendNull(): void {
    const row = this.nextRow();
    this.validityBytes[row] = 0;
    this.nullCount++;
  }

  /** Appends these rows of a buffer of the same type. */
  appendRows(source: this, rows: Uint32Array): void {
    const first = this.rowCount;
    while (first + rows.length > this.validityBytes.length) this.enlarge();
    const { validityBytes } = this;
    const { validity } = source;
    if (source.nullCount === 0) validityBytes.fill(1, first, first + rows.length);
    else {
      let valueCount = 0;
      for (let index = 0; index < rows.length; index++) {
        validityBytes[first + index] = validity[rows[index]];
        valueCount += validity[rows[index]];
      }
      this.nullCount += rows.length - valueCount;
    }
    this.rowCount += rows.length;
    this.copyRows(source, rows, first);
  }

  hasValue(row: number): boolean {
    return this.validityBytes[row] === 1;
  }

  /** Its memory, for `recycle`. */
  arrays(): Items[] {
    return [this.validityBytes, ...this.valueArrays()];
  }

  /** With `keepsOrder`, the integers are in the order of the values even where bytes blocks would be smaller. */
  abstract encode(keepsOrder: boolean): EncodedColumn;

  /** For a row that is not NULL. */
  abstract valueAt(row: number): Value;

  /** Sets the values of the rows from `first`, NULLs included. */
  protected abstract copyRows(source: this, rows: Uint32Array, first: number): void;

  protected abstract valueArrays(): Items[];

  protected abstract appendPresent(value: NonNullable<Value>): void;

  protected abstract grow(capacity: number): void;

  /** A byte for each row. */
  get validity(): Uint8Array {
    return this.validityBytes.subarray(0, this.rowCount);
  }

  /** Adds a row that has a value. It may replace the arrays, so call it before reading them. */
  protected nextRow(): number {
    if (this.rowCount === this.validityBytes.length) this.enlarge();
    this.validityBytes[this.rowCount] = 1;
    return this.rowCount++;
  }

  private enlarge(): void {
    this.validityBytes = resized(this.validityBytes, 4 * this.validityBytes.length);
    this.grow(this.validityBytes.length);
  }
}
