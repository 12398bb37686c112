// Vectors to and from JavaScript values: for constants, and for functions that are written in TypeScript.
import { isText } from "../columns/classes.ts";
import { fromBytes, fromInteger, toBytes, toInteger } from "../columns/codec.ts";
import { type DataType, kindOf, type Value } from "../columns/types.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../columns/vector.ts";
import { heap, kernels } from "./arena.ts";
import type { Scratch } from "./scratch.ts";

const INLINE_BYTES_MAX = 12;
const UTF8_BYTES_PER_UNIT_MAX = 3;
const SLICED_BYTES_MAX = 2 ** 24;

export function vectorOf(type: DataType, rows: readonly Value[], scratch: Scratch): Vector {
  const kind = kindOf(type);
  const validity = rows.includes(null) ? scratch.copyOf(Uint8Array.from(rows, (value) => Number(value !== null))) : 0;
  if (isText(type)) return { values: viewsOfTexts(rows as readonly (string | null)[], scratch), validity };
  const values = scratch.filled(rows.length * VALUE_BYTES[kind], 0);
  for (let row = 0; row < rows.length; row++) {
    const value = rows[row];
    if (value === null) continue;
    if (kind === "boolean") heap.bytes[values + row] = Number(value);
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

/** Encodes all the texts into one byte list, which costs far less than a buffer for each. */
function viewsOfTexts(texts: readonly (string | null)[], scratch: Scratch): Pointer {
  const headBytes = 4 * (texts.length + 1);
  const unitCount = texts.reduce((total, text) => total + (text?.length ?? 0), 0);
  const list = scratch.allocate(headBytes + UTF8_BYTES_PER_UNIT_MAX * unitCount);
  const { bytes, words } = heap;
  const data = bytes.subarray(list + headBytes, list + headBytes + UTF8_BYTES_PER_UNIT_MAX * unitCount);
  let end = 0;
  words[list / 4] = 0;
  for (let row = 0; row < texts.length; row++) {
    const text = texts[row];
    if (text) end += data.write(text, end);
    words[list / 4 + row + 1] = end;
  }
  const views = scratch.allocate(VALUE_BYTES.bytes * texts.length);
  kernels.scan.decodeViews(list, texts.length, 0, texts.length, views);
  return views;
}

/** As `valuesOf`. Text that is all ASCII is decoded in one piece and then sliced, which is several times quicker. */
export function valuesOfBatch(type: DataType, vector: Vector, rowCount: number, scratch: Scratch): Value[] {
  const byteLength = isText(type) ? kernels.exchange.totalLength(vector.values, rowCount) : 0;
  if (byteLength === 0 || byteLength > SLICED_BYTES_MAX) return valuesOf(type, vector, rowCount);
  const start = 4 * (rowCount + 1);
  const list = scratch.allocate(start + byteLength);
  kernels.exchange.packViews(vector.values, rowCount, list);
  const { bytes, words } = heap;
  const all = bytes.toString("utf8", list + start, list + start + byteLength);
  const rows: Value[] = [];
  for (let row = 0; row < rowCount; row++) {
    const from = words[list / 4 + row];
    const to = words[list / 4 + row + 1];
    if (vector.validity !== 0 && bytes[vector.validity + row] === 0) rows.push(null);
    else
      rows.push(
        all.length === byteLength
          ? all.slice(from, to)
          : bytes.toString("utf8", list + start + from, list + start + to),
      );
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

/** Where the bytes of a view begin and end. */
export function extentOfView(view: Pointer): [start: Pointer, end: Pointer] {
  const length = heap.words[view / 4];
  const start = length <= INLINE_BYTES_MAX ? view + 4 : heap.words[view / 4 + 2];
  return [start, start + length];
}

function readView(type: DataType, view: Pointer): Value {
  const [start, end] = extentOfView(view);
  return fromBytes(type, heap.bytes, start, end);
}
