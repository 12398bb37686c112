// Single values to and from the form in which vectors and segments hold them.
//
// An ARRAY is bytes: a u32 count, a validity byte for each element, then the elements. A boolean takes one byte,
// an integer or double eight, and bytes a u32 length and their content. A NULL element is zeros, so equal arrays
// have equal bytes. A MAP is the u32 length of its array of keys, that array, and its array of values.
import { isText } from "./classes.ts";
import { decodeWideDecimal, encodeWideDecimal, formatDecimal, parseDecimal, unitsAt } from "./decimal.ts";
import { type DataType, kindOf, type Value } from "./types.ts";

export const LENGTH_BYTES = 4;
export const NUMBER_BYTES = 8;
export const ELEMENT_BYTES = { boolean: 1, integer: NUMBER_BYTES, double: NUMBER_BYTES, bytes: LENGTH_BYTES } as const;

/** For a value of the integer kind. */
export function toInteger(type: DataType, value: Value): bigint {
  if (type.name === "BIG_DECIMAL") return unitsAt(parseDecimal(value as string), type.fixed?.scale ?? 0);
  return BigInt(value as number | bigint);
}

export function fromInteger(type: DataType, integer: bigint): Value {
  if (type.name === "BIG_DECIMAL") return formatDecimal({ units: integer, scale: type.fixed?.scale ?? 0 });
  return type.name === "INT" ? Number(integer) : integer;
}

/** For a value of the bytes kind. */
export function toBytes(type: DataType, value: Value): Uint8Array {
  if (type.name === "BIG_DECIMAL") return encodeWideDecimal(value as string);
  if (type.name === "ARRAY") return encodeArray(type.element, value as readonly Value[]);
  if (type.name === "MAP") {
    const map = value as Map<Value, Value>;
    const keys = encodeArray(type.key, [...map.keys()]);
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32LE(keys.length);
    return Buffer.concat([length, keys, encodeArray(type.value, [...map.values()])]);
  }
  return typeof value === "string" ? Buffer.from(value) : (value as Uint8Array);
}

/** Reads the value at `start` to `end` of `source`. The result shares no memory with it. */
export function fromBytes(type: DataType, source: Buffer, start: number, end: number): Value {
  if (isText(type)) return source.toString("utf8", start, end);
  if (type.name === "ARRAY") return decodeArray(type.element, source, start);
  if (type.name === "MAP") {
    const keys = decodeArray(type.key, source, start + LENGTH_BYTES);
    const values = decodeArray(type.value, source, start + LENGTH_BYTES + source.readUInt32LE(start));
    return new Map(keys.map((key, index) => [key, values[index]]));
  }
  const bytes = new Uint8Array(source.subarray(start, end));
  return type.name === "BIG_DECIMAL" ? decodeWideDecimal(bytes) : bytes;
}

/** The same memory, with a Buffer's methods. */
export function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function encodeArray(type: DataType, elements: readonly Value[]): Uint8Array {
  const kind = kindOf(type);
  // Text is written in place, since a buffer for each element would cost more than all the rest.
  const contents =
    kind === "bytes" && !isText(type)
      ? elements.map((value) => (value === null ? null : toBytes(type, value)))
      : elements;
  let byteLength = LENGTH_BYTES + elements.length * (1 + ELEMENT_BYTES[kind]);
  if (kind === "bytes") {
    for (const content of contents)
      byteLength += content === null ? 0 : Buffer.byteLength(content as string | Uint8Array);
  }
  const target = Buffer.alloc(byteLength);
  target.writeUInt32LE(elements.length);
  let position = LENGTH_BYTES + elements.length;
  for (let index = 0; index < contents.length; index++) {
    const content = contents[index];
    if (content !== null) {
      target[LENGTH_BYTES + index] = 1;
      if (kind === "boolean") target[position] = Number(content);
      else if (kind === "integer") target.writeBigInt64LE(toInteger(type, content), position);
      else if (kind === "double") target.writeDoubleLE(content as number, position);
      else position += writeContent(target, position, content as string | Uint8Array);
    }
    position += ELEMENT_BYTES[kind];
  }
  return target;
}

/** Writes its length and then it, and gives that length. */
function writeContent(target: Buffer, position: number, content: string | Uint8Array): number {
  let { length } = content;
  if (typeof content === "string") length = target.write(content, position + LENGTH_BYTES);
  else target.set(content, position + LENGTH_BYTES);
  target.writeUInt32LE(length, position);
  return length;
}

function decodeArray(type: DataType, source: Buffer, start: number): Value[] {
  const kind = kindOf(type);
  const count = source.readUInt32LE(start);
  const elements: Value[] = [];
  let position = start + LENGTH_BYTES + count;
  for (let index = 0; index < count; index++) {
    const end = position + ELEMENT_BYTES[kind] + (kind === "bytes" ? source.readUInt32LE(position) : 0);
    if (source[start + LENGTH_BYTES + index] === 0) elements.push(null);
    else if (kind === "boolean") elements.push(source[position] === 1);
    else if (kind === "integer") elements.push(fromInteger(type, source.readBigInt64LE(position)));
    else if (kind === "double") elements.push(source.readDoubleLE(position));
    else elements.push(fromBytes(type, source, position + LENGTH_BYTES, end));
    position = end;
  }
  return elements;
}
