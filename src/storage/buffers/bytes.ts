// Gathers and writes a column of the bytes kind: with a dictionary if its values repeat, else as they are.
import { isCollection } from "../../columns/classes.ts";
import { fromBytes, toBytes } from "../../columns/codec.ts";
import type { DataType, Value } from "../../columns/types.ts";
import { blockWords, setInteger, type Words } from "../blocks.ts";
import { DistinctSketch } from "../sketch.ts";
import { type Items, resized } from "./arrays.ts";
import { inByteOrder } from "./byte-order.ts";
import { ColumnBuffer, type EncodedColumn, FIRST_CAPACITY } from "./column-buffer.ts";
import { copyBytes, DistinctValues, viewOf } from "./distinct-values.ts";

/** A dictionary of this size is kept however few the rows are. */
const SMALL_DICTIONARY_ENTRIES = 4096;
/** Arrays are read element by element, which from a large dictionary misses the cache for each row. */
const ROWS_PER_COLLECTION_ENTRY = 16;
const UTF8_BYTES_PER_UNIT_MAX = 3;
/** If nearly all of the first rows differ, the rest are stored without looking for repeats, which is much quicker. */
const TRIAL_ROWS = 2 ** 15;
const TRIAL_DISTINCT_SHARE = 0.97;
const NO_VALUE = -1;

const shortText = Buffer.alloc(2 ** 16);
const shortTextView = viewOf(shortText);

export class BytesBuffer extends ColumnBuffer {
  private readonly distinct = new DistinctValues();
  /** Each row's number in `distinct`. */
  private values = new Int32Array(FIRST_CAPACITY);
  private contentBytes = 0;
  /** For the buffer that rows were last copied from, its values' numbers here, so that each is hashed once. */
  private known?: Readonly<{ source: BytesBuffer; numbers: Int32Array }>;

  constructor(private readonly type: DataType) {
    super();
  }

  override get byteLength(): number {
    // Without a dictionary every repeat is written out, so the file can be far larger than the memory.
    return Math.max(5 * this.rowCount + this.distinct.byteLength, this.contentBytes / 8);
  }

  appendBytes(source: DataView, start: number, end: number): void {
    const row = this.nextRow();
    this.values[row] = this.distinct.add(source, start, end);
    this.contentBytes += end - start;
    // A wrong guess costs time, and no room: `encode` looks again.
    if (row === TRIAL_ROWS && this.distinct.count > TRIAL_DISTINCT_SHARE * row) this.distinct.allowRepeats();
  }

  override appendNull(): void {
    super.appendNull();
    this.values[this.rowCount - 1] = NO_VALUE;
  }

  encode(keepsOrder: boolean): EncodedColumn {
    const { count, hashes } = this.distinct;
    const sketch = DistinctSketch.empty();
    for (let value = 0; value < count; value++) sketch.addHash(hashes[value]);
    const { mayRepeat } = this.distinct;
    const distinctCount = mayRepeat ? sketch.estimate() : count;
    const rowsPerEntry = isCollection(this.type) ? ROWS_PER_COLLECTION_ENTRY : 2;
    if (!keepsOrder && distinctCount > Math.max(SMALL_DICTIONARY_ENTRIES, this.rowCount / rowsPerEntry)) {
      return {
        encoding: { kind: "bytes" },
        sketch,
        integersAt: (firstRow, validity) => this.lookUp(hashes, firstRow, validity),
        listAt: (firstRow, rowCount) => this.distinct.byteList(this.values.subarray(firstRow, firstRow + rowCount)),
      };
    }
    if (mayRepeat) return this.withoutRepeats().encode(true);
    const sorted = inByteOrder(this.distinct);
    const codes = new Int32Array(count);
    for (let code = 0; code < count; code++) codes[sorted[code]] = code;
    return {
      encoding: { kind: "dictionary", count },
      sketch,
      dictionary: this.distinct.byteList(sorted),
      integersAt: (firstRow, validity) => this.lookUp(codes, firstRow, validity),
    };
  }

  valueAt(row: number): Value {
    const { heap, offsets } = this.distinct;
    return fromBytes(this.type, Buffer.from(heap.buffer), offsets[this.values[row]], offsets[this.values[row] + 1]);
  }

  /** 0 for NULL. */
  lengthAt(row: number): number {
    const { offsets } = this.distinct;
    const value = this.values[row];
    return value === NO_VALUE ? 0 : offsets[value + 1] - offsets[value];
  }

  /** Writes a row as an element of an array, and gives the position after it. */
  writeElement(row: number, target: DataView, position: number): number {
    const length = this.lengthAt(row);
    target.setUint32(position, length, true);
    if (length > 0) {
      const start = this.distinct.offsets[this.values[row]];
      copyBytes(this.distinct.heapView, start, start + length, target, position + 4);
    }
    return position + 4 + length;
  }

  protected copyRows(source: this, rows: Uint32Array, first: number): void {
    if (this.known?.source !== source || this.known.numbers.length < source.distinct.count) {
      this.known = { source, numbers: new Int32Array(source.distinct.count).fill(NO_VALUE) };
    }
    const { numbers } = this.known;
    const { heapView, offsets } = source.distinct;
    let contentBytes = 0;
    for (let index = 0; index < rows.length; index++) {
      const value = source.values[rows[index]];
      this.values[first + index] = NO_VALUE;
      if (value === NO_VALUE) continue;
      if (numbers[value] === NO_VALUE) numbers[value] = this.distinct.add(heapView, offsets[value], offsets[value + 1]);
      this.values[first + index] = numbers[value];
      contentBytes += offsets[value + 1] - offsets[value];
    }
    this.contentBytes += contentBytes;
  }

  protected valueArrays(): Items[] {
    return [this.values, this.distinct.heap, this.distinct.hashes, this.distinct.offsets];
  }

  protected appendPresent(value: NonNullable<Value>): void {
    const isText = typeof value === "string" && this.type.name !== "BIG_DECIMAL";
    if (isText && value.length * UTF8_BYTES_PER_UNIT_MAX <= shortText.length) {
      this.appendBytes(shortTextView, 0, shortText.write(value));
    } else {
      const bytes = toBytes(this.type, value);
      // Copying a short value costs less than making a view of it.
      const isShort = bytes.length <= shortText.length;
      if (isShort) shortText.set(bytes);
      this.appendBytes(isShort ? shortTextView : viewOf(bytes), 0, bytes.length);
    }
  }

  protected grow(capacity: number): void {
    this.values = resized(this.values, capacity);
  }

  private withoutRepeats(): BytesBuffer {
    const copy = new BytesBuffer(this.type);
    copy.appendRows(this, Uint32Array.from(this.validity.keys()));
    return copy;
  }

  /** For each row of a block, the integer that `byValue` has for its value. */
  private lookUp(byValue: Int32Array, firstRow: number, validity: Uint8Array): Words {
    for (let row = 0; row < validity.length; row++) {
      if (validity[row] === 1) setInteger(blockWords, row, byValue[this.values[firstRow + row]]);
    }
    return blockWords;
  }
}
