// Vectors to and from JavaScript values: for constants, and for functions that are written in TypeScript.
import { fromBytes, fromInteger, toBytes, toInteger } from "../columns/codec.ts";
import { type DataType, kindOf, type Value } from "../columns/types.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../columns/vector.ts";
import { heap, kernels } from "./arena.ts";
import type { Scratch } from "./scratch.ts";

const INLINE_BYTES_MAX = 12;

export function vectorOf(type: DataType, rows: readonly Value[], scratch: Scratch): Vector {
  const kind = kindOf(type);
  const values = scratch.filled(rows.length * VALUE_BYTES[kind], 0);
  const validity = rows.includes(null) ? scratch.filled(rows.length, 1) : 0;
  for (let row = 0; row < rows.length; row++) {
    const value = rows[row];
    if (value === null) heap.bytes[validity + row] = 0;
    else if (kind === "boolean") heap.bytes[values + row] = Number(value);
    else if (kind === "integer") heap.integers[values / 8 + row] = toInteger(type, value);
    else if (kind === "double") heap.doubles[values / 8 + row] = value as number;
    else writeView(values + row * VALUE_BYTES.bytes, toBytes(type, value), scratch);
  }
  return { values, validity };
}

/** `rowCount` copies of one value. */
export function repeated(type: DataType, value: Value, rowCount: number, scratch: Scratch): Vector {
  const width = VALUE_BYTES[kindOf(type)];
  if (value === null) return { values: scratch.filled(width * rowCount, 0), validity: scratch.filled(rowCount, 0) };
  const values = scratch.allocate(width * rowCount);
  kernels.rows.repeatValue(width, vectorOf(type, [value], scratch).values, rowCount, values);
  return { values, validity: 0 };
}

/** `vector` holds values, not dictionary codes. */
export function valuesOf(type: DataType, { values, validity }: Vector, rowCount: number): Value[] {
  const kind = kindOf(type);
  const rows: Value[] = [];
  for (let row = 0; row < rowCount; row++) {
    if (validity !== 0 && heap.bytes[validity + row] === 0) rows.push(null);
    else if (kind === "boolean") rows.push(heap.bytes[values + row] === 1);
    else if (kind === "integer") rows.push(fromInteger(type, heap.integers[values / 8 + row]));
    else if (kind === "double") rows.push(heap.doubles[values / 8 + row]);
    else rows.push(readView(type, values + row * VALUE_BYTES.bytes));
  }
  return rows;
}

function writeView(view: Pointer, bytes: Uint8Array, scratch: Scratch): void {
  heap.words[view / 4] = bytes.length;
  if (bytes.length <= INLINE_BYTES_MAX) {
    heap.bytes.set(bytes, view + 4);
    return;
  }
  const content = scratch.copyOf(bytes);
  heap.words[view / 4 + 1] = heap.words[content / 4];
  heap.words[view / 4 + 2] = content;
}

function readView(type: DataType, view: Pointer): Value {
  const length = heap.words[view / 4];
  const start = length <= INLINE_BYTES_MAX ? view + 4 : heap.words[view / 4 + 2];
  return fromBytes(type, heap.bytes, start, start + length);
}
