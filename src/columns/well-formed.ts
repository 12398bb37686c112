// Whether bytes from a file or another node have the inner layout of their type, which kernels take on trust.

import { ELEMENT_BYTES, LENGTH_BYTES } from "./codec.ts";
import { isWideDecimal } from "./decimal.ts";
import { type DataType, kindOf } from "./types.ts";

/** Any bytes will do for the other types. */
export function hasInnerLayout(type: DataType): boolean {
  return type.name === "ARRAY" || type.name === "MAP" || (type.name === "BIG_DECIMAL" && kindOf(type) === "bytes");
}

/** Of the values of a byte list whose offsets are sound. A NULL is empty, or has the bytes of some value. */
export function areWellFormed(type: DataType, list: Buffer, count: number, isNull: (row: number) => boolean): boolean {
  const content = LENGTH_BYTES * (count + 1);
  for (let row = 0; row < count; row++) {
    const start = content + list.readUInt32LE(LENGTH_BYTES * row);
    const end = content + list.readUInt32LE(LENGTH_BYTES * (row + 1));
    if (!((start === end && isNull(row)) || isWellFormed(type, list, start, end))) return false;
  }
  return true;
}

function isWellFormed(type: DataType, source: Buffer, start: number, end: number): boolean {
  if (!hasInnerLayout(type)) return true;
  if (type.name === "ARRAY") return isArray(type.element, source, start, end);
  if (type.name !== "MAP") return isWideDecimal(source.subarray(start, end));
  const keys = start + LENGTH_BYTES;
  const values = keys <= end ? keys + source.readUInt32LE(start) : Number.POSITIVE_INFINITY;
  return (
    values <= end &&
    isArray(type.key, source, keys, values) &&
    isArray(type.value, source, values, end) &&
    source.readUInt32LE(keys) === source.readUInt32LE(values)
  );
}

function isArray(element: DataType, source: Buffer, start: number, end: number): boolean {
  if (start + LENGTH_BYTES > end) return false;
  const kind = kindOf(element);
  const count = source.readUInt32LE(start);
  let position = start + LENGTH_BYTES + count;
  if (position + count * ELEMENT_BYTES[kind] > end) return false;
  for (let index = 0; index < count; index++) {
    const validity = source[start + LENGTH_BYTES + index];
    const content = position + ELEMENT_BYTES[kind];
    if (validity > 1 || content > end) return false;
    position = content + (kind === "bytes" ? source.readUInt32LE(position) : 0);
    if (position > end || (kind === "boolean" && source[content - 1] > 1)) return false;
    if (kind === "bytes" && validity === 1 && !isWellFormed(element, source, content, position)) return false;
  }
  return position === end;
}
