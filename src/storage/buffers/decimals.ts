// Gathers and writes a BIG_DECIMAL column: as integers of one scale if they fit 18 digits, else as bytes.
import { formatDecimal, parseDecimal, unitsAt } from "../../columns/decimal.ts";
import { FIXED_PRECISION_MAX, type Value, WIDE_DECIMAL } from "../../columns/types.ts";
import { asBigIntegers, blockWords, setInteger } from "../blocks.ts";
import { DistinctSketch } from "../sketch.ts";
import { type Items, resized } from "./arrays.ts";
import { BytesBuffer } from "./bytes.ts";
import { ColumnBuffer, type EncodedColumn, FIRST_CAPACITY, POWERS_OF_TEN } from "./column-buffer.ts";

/** Up to this many digits, a decimal can be told from the double nearest to it. */
export const SHORT_DIGITS_MAX = 15;
const SHORT_LIMIT = 10 ** SHORT_DIGITS_MAX;

export class DecimalBuffer extends ColumnBuffer {
  /** The double nearest to each value. */
  private nearest = new Float64Array(FIRST_CAPACITY);
  /** By row, the values that have too many digits for that to stand for them. */
  private readonly longValues = new Map<number, string>();
  private longBytes = 0;
  private scale = 0;
  private wholeDigits = 0;

  override get byteLength(): number {
    return super.byteLength + this.longBytes;
  }

  /** Appends `units / 10 ** scale`, which has at most 15 digits. */
  appendUnits(units: number, scale: number): void {
    this.setShort(this.nextRow(), units, scale);
  }

  override appendNull(): void {
    super.appendNull();
    this.nearest[this.rowCount - 1] = 0;
  }

  private setShort(row: number, units: number, scale: number): void {
    const value = units / POWERS_OF_TEN[scale];
    this.nearest[row] = value + 0;
    while (this.scale < scale && units % POWERS_OF_TEN[scale - this.scale] !== 0) this.scale++;
    while (Math.abs(value) >= POWERS_OF_TEN[this.wholeDigits]) this.wholeDigits++;
  }

  encode(keepsOrder: boolean): EncodedColumn {
    const { scale } = this;
    if (this.wholeDigits + scale > FIXED_PRECISION_MAX) return this.asBytes().encode(keepsOrder);
    return {
      encoding: { kind: "decimals", scale },
      sketch: DistinctSketch.ofWords(new Int32Array(this.nearest.buffer), this.validity),
      integersAt: (firstRow, validity) => {
        this.setUnits(firstRow, validity.length);
        return blockWords;
      },
      textOf: (units) => formatDecimal({ units, scale }),
    };
  }

  valueAt(row: number): string {
    const long = this.longValues.get(row);
    if (long !== undefined) return long;
    const [digits, exponent] = this.nearest[row].toExponential().split("e");
    const { units, scale } = parseDecimal(digits);
    return formatDecimal({ units, scale: scale - Number(exponent) });
  }

  protected copyRows(source: this, rows: Uint32Array, first: number): void {
    const isShort = source.wholeDigits + source.scale <= SHORT_DIGITS_MAX;
    const factor = POWERS_OF_TEN[source.scale];
    for (let index = 0; index < rows.length; index++) {
      if (isShort) this.setShort(first + index, Math.round(source.nearest[rows[index]] * factor), source.scale);
      else this.setText(first + index, source.valueAt(rows[index]));
    }
  }

  protected valueArrays(): Items[] {
    return [this.nearest];
  }

  protected appendPresent(value: NonNullable<Value>): void {
    this.setText(this.nextRow(), value as string);
  }

  private setText(row: number, text: string): void {
    const [whole, fraction = ""] = text.split(".");
    const wholeDigits = whole.replace(/^-?0*/, "").length;
    if (wholeDigits + fraction.length <= SHORT_DIGITS_MAX) {
      this.setShort(row, Number(whole + fraction), fraction.length);
      return;
    }
    this.nearest[row] = Number(text);
    this.longValues.set(row, text);
    this.longBytes += text.length + 64;
    this.scale = Math.max(this.scale, fraction.length);
    this.wholeDigits = Math.max(this.wholeDigits, wholeDigits);
  }

  protected grow(capacity: number): void {
    this.nearest = resized(this.nearest, capacity);
  }

  private setUnits(firstRow: number, rowCount: number): void {
    const bigIntegers = asBigIntegers(blockWords);
    const factor = POWERS_OF_TEN[this.scale];
    for (let row = 0; row < rowCount; row++) {
      const units = Math.round(this.nearest[firstRow + row] * factor);
      if (Math.abs(units) < SHORT_LIMIT) setInteger(blockWords, row, units);
      else bigIntegers[row] = unitsAt(parseDecimal(this.valueAt(firstRow + row)), this.scale);
    }
  }

  private asBytes(): BytesBuffer {
    const bytes = new BytesBuffer(WIDE_DECIMAL);
    for (const [row, isPresent] of this.validity.entries()) bytes.append(isPresent ? this.valueAt(row) : null);
    return bytes;
  }
}
