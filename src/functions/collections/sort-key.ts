// Bytes that sort as an array or map does, element by element, so that ORDER BY needs no code for nested values.

import { isText } from "../../columns/classes.ts";
import { toBytes, toInteger } from "../../columns/codec.ts";
import { type DataType, kindOf, type Value } from "../../columns/types.ts";
import { type Functions, scalar } from "../declare.ts";

/** A shorter list comes first, and NULL last. */
const Mark = { end: 0, value: 1, null: 2 } as const;
const SIGN_BIT = 1n << 63n;

export const sortKeys: Functions = {
  sortKey: scalar({
    summary: "Bytes whose order is that of the value. Arrays compare element by element, with NULL last.",
    parameters: { value: "ANY" },
    returns: "BYTES",
    example: ["sortKey(ARRAY[2]) < sortKey(ARRAY[10])", true],
    canFail: false,
    specialize:
      ({ inputs }) =>
      (value: Value) =>
        Uint8Array.from(keyOf(value, inputs[0].type)),
  }),
};

function keyOf(value: Value, type: DataType): number[] {
  return value === null ? [Mark.null] : [Mark.value, ...contentOf(value, type)];
}

function contentOf(value: Value, type: DataType): Iterable<number> {
  if (type.name === "ARRAY")
    return [...(value as Value[]).flatMap((element) => keyOf(element, type.element)), Mark.end];
  if (type.name === "MAP") {
    const entries = [...(value as Map<Value, Value>)];
    return [...entries.flatMap(([key, item]) => [...keyOf(key, type.key), ...keyOf(item, type.value)]), Mark.end];
  }
  switch (kindOf(type)) {
    case "boolean":
      return [Number(value)];
    case "integer":
      return bigEndian(toInteger(type, value) + SIGN_BIT);
    case "double":
      return bigEndian(orderedBits(value as number));
    case "bytes": {
      const bytes = isText(type) ? Buffer.from(value as string, "utf16le").swap16() : toBytes(type, value);
      // Two zeros end the bytes, so a zero within them is followed by a one.
      return [...[...bytes].flatMap((byte) => (byte === 0 ? [0, 1] : byte)), 0, 0];
    }
  }
}

function orderedBits(value: number): bigint {
  if (Number.isNaN(value)) return 2n * SIGN_BIT - 1n;
  const [magnitude] = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer);
  return value < 0 ? SIGN_BIT - magnitude : SIGN_BIT + magnitude;
}

function bigEndian(bits: bigint): Uint8Array {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64BE(bits);
  return bytes;
}
