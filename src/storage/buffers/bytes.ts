// Gathers and writes a column of the bytes kind: with a dictionary if its values repeat, else as they are.
import { toBytes } from "../../columns/codec.ts";
import type { DataType, Value } from "../../columns/types.ts";
import { blockWords, integerBody, setInteger, writeBlocks } from "../blocks.ts";
import type { ColumnLayout, ContainerWriter } from "../container.ts";
import { DistinctSketch } from "../sketch.ts";
import { ColumnBuffer, FIRST_CAPACITY, resized, type WrittenColumn } from "./column-buffer.ts";
import { DistinctValues, viewOf } from "./distinct-values.ts";

/** A dictionary of this size is kept however few the rows are. */
const SMALL_DICTIONARY_ENTRIES = 4096;
const UTF8_BYTES_PER_UNIT_MAX = 3;
const NO_VALUE = -1;

const shortText = Buffer.alloc(2 ** 16);
const shortTextView = viewOf(shortText);

export class BytesBuffer extends ColumnBuffer {
  private readonly distinct = new DistinctValues();
  /** Each row's number in `distinct`. */
  private values = new Int32Array(FIRST_CAPACITY);
  private contentBytes = 0;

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
  }

  override appendNull(): void {
    super.appendNull();
    this.values[this.rowCount - 1] = NO_VALUE;
  }

  write(file: ContainerWriter): WrittenColumn {
    const { count, hashes } = this.distinct;
    const sketch = DistinctSketch.empty();
    for (let value = 0; value < count; value++) sketch.addHash(hashes[value]);
    const repeats = count <= Math.max(SMALL_DICTIONARY_ENTRIES, this.rowCount / 2);
    return { layout: repeats ? this.writeCodes(file) : this.writePlain(file), sketch };
  }

  protected appendPresent(value: NonNullable<Value>): void {
    const isText = typeof value === "string" && this.type.name !== "BIG_DECIMAL";
    if (isText && value.length * UTF8_BYTES_PER_UNIT_MAX <= shortText.length) {
      this.appendBytes(shortTextView, 0, shortText.write(value));
    } else {
      const bytes = toBytes(this.type, value);
      this.appendBytes(viewOf(bytes), 0, bytes.length);
    }
  }

  protected grow(capacity: number): void {
    this.values = resized(this.values, capacity);
  }

  private writeCodes(file: ContainerWriter): ColumnLayout {
    const sorted = this.distinct.sorted();
    const codes = new Int32Array(sorted.length);
    for (let code = 0; code < sorted.length; code++) codes[sorted[code]] = code;
    const { byteLength, fill } = this.distinct.byteList(sorted);
    const dictionary = file.add(byteLength, fill);
    const { directory } = writeBlocks(file, this.validity, (firstRow, validity) => {
      for (let row = 0; row < validity.length; row++) {
        if (validity[row] === 1) setInteger(blockWords, row, codes[this.values[firstRow + row]]);
      }
      return integerBody(blockWords, validity);
    });
    return { encoding: { kind: "dictionary", count: sorted.length }, directory, dictionary };
  }

  private writePlain(file: ContainerWriter): ColumnLayout {
    const { directory } = writeBlocks(file, this.validity, (firstRow, validity) =>
      this.distinct.byteList(this.values.subarray(firstRow, firstRow + validity.length)),
    );
    return { encoding: { kind: "bytes" }, directory };
  }
}
