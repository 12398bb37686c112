// Describes a type to the encoding kernels. A style is three u32: a form, and two details that depend on it.

import { powersOfTen } from "../../columns/powers-of-ten.ts";
import type { DataType } from "../../columns/types.ts";
import type { Pointer } from "../../columns/vector.ts";
import { heap } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";

/** The numbers of `Form` in `asm/encode/cells.ts`. */
const FORMS: Readonly<Record<DataType["name"], number>> = {
  NULL: 0,
  BOOLEAN: 1,
  INT: 2,
  LONG: 2,
  BIG_DECIMAL: 3,
  TIMESTAMP: 4,
  DOUBLE: 5,
  FLOAT: 6,
  STRING: 7,
  JSON: 7,
  BYTES: 8,
  ARRAY: 9,
  MAP: 10,
};

/** None of the types may hold a wide decimal. */
export function writeStyles(types: readonly DataType[], constants: Scratch): Pointer[] {
  let powers: Pointer | undefined;

  function detailsOf(type: DataType): number[] {
    if (type.name === "BIG_DECIMAL") return [type.fixed?.scale ?? 0];
    if (type.name === "ARRAY") return [writeStyle(type.element)];
    if (type.name === "MAP") return [writeStyle(type.key), writeStyle(type.value)];
    if (type.name !== "DOUBLE" && type.name !== "FLOAT") return [];
    powers ??= constants.copyOf(powersOfTen());
    return [powers];
  }

  function writeStyle(type: DataType): Pointer {
    return writeWords([FORMS[type.name], ...detailsOf(type)], constants);
  }

  return types.map(writeStyle);
}

export function writeWords(words: readonly number[], scratch: Scratch): Pointer {
  const pointer = scratch.allocate(4 * words.length);
  heap.words.set(words, pointer / 4);
  return pointer;
}
