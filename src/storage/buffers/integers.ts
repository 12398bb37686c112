// Gathers and writes an INT, LONG, TIMESTAMP or BOOLEAN column.
import type { Value } from "../../columns/types.ts";
import { asBigIntegers, integerBody, setInteger, writeBlocks } from "../blocks.ts";
import type { ContainerWriter } from "../container.ts";
import { DistinctSketch } from "../sketch.ts";
import { ColumnBuffer, FIRST_CAPACITY, resized, type WrittenColumn } from "./column-buffer.ts";

export class IntegerBuffer extends ColumnBuffer {
  private words = new Int32Array(2 * FIRST_CAPACITY);
  private bigIntegers = asBigIntegers(this.words);

  appendInteger(safeInteger: number): void {
    const row = this.nextRow();
    setInteger(this.words, row, safeInteger);
  }

  write(file: ContainerWriter): WrittenColumn {
    const { directory, range } = writeBlocks(file, this.validity, (firstRow, validity) =>
      integerBody(this.words.subarray(2 * firstRow), validity),
    );
    return {
      layout: { encoding: { kind: "integers" }, directory },
      sketch: DistinctSketch.ofWords(this.words, this.validity),
      min: range?.min.toString(),
      max: range?.max.toString(),
    };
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
