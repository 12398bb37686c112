// Makes arrays of runs of a buffer's rows, in the bytes that columns/codec.ts describes, without a value for each.
import { LENGTH_BYTES, NUMBER_BYTES } from "../../columns/codec.ts";
import type { DataType } from "../../columns/types.ts";
import { BytesBuffer } from "./bytes.ts";
import type { ColumnBuffer } from "./column-buffer.ts";
import { DoubleBuffer } from "./doubles.ts";
import { IntegerBuffer } from "./integers.ts";

export type ElementBuffer = BytesBuffer | DoubleBuffer | IntegerBuffer;

let array = new DataView(new ArrayBuffer(2 ** 12));

/** Booleans and decimals are not held as an array holds them. */
export function holdsElements(buffer: ColumnBuffer, type: DataType): buffer is ElementBuffer {
  const isPlain = buffer instanceof BytesBuffer || buffer instanceof DoubleBuffer || buffer instanceof IntegerBuffer;
  return isPlain && type.name !== "BOOLEAN";
}

/** Appends the `count` rows of `elements` from `first` as one value of `arrays`. */
export function appendArray(arrays: BytesBuffer, elements: ElementBuffer, first: number, count: number): void {
  let byteLength = LENGTH_BYTES + count * (1 + NUMBER_BYTES);
  if (elements instanceof BytesBuffer) {
    for (let row = first; row < first + count; row++) byteLength += elements.lengthAt(row);
  }
  if (byteLength > array.byteLength) array = new DataView(new ArrayBuffer(2 * byteLength));
  array.setUint32(0, count, true);
  let position = LENGTH_BYTES + count;
  for (let index = 0; index < count; index++) {
    array.setUint8(LENGTH_BYTES + index, elements.hasValue(first + index) ? 1 : 0);
    position = elements.writeElement(first + index, array, position);
  }
  arrays.appendBytes(array, 0, position);
}
