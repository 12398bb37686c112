// Orders single values as the engine orders columns.

import { isText } from "../../columns/classes.ts";
import { compareDecimals, parseDecimal } from "../../columns/decimal.ts";
import type { DataType, Value } from "../../columns/types.ts";

type Comparator = (left: Value, right: Value) => number;

/** NULL and then NaN are the largest values. */
export function comparatorFor(type: DataType): Comparator {
  const compare = presentComparatorFor(type);
  return (left, right) =>
    left === null || right === null ? Number(left === null) - Number(right === null) : compare(left, right);
}

function presentComparatorFor(type: DataType): Comparator {
  if (isText(type)) return (left, right) => compareTexts(left as string, right as string);
  if (type.name === "BYTES") return (left, right) => Buffer.compare(left as Uint8Array, right as Uint8Array);
  if (type.name === "BIG_DECIMAL")
    return (left, right) => compareDecimals(parseDecimal(left as string), parseDecimal(right as string));
  if (type.name !== "ARRAY") return (left, right) => compareNumbers(left as number, right as number);
  const compare = comparatorFor(type.element);
  return (left, right) => compareLists(left as Value[], right as Value[], compare);
}

function compareNumbers(left: number | bigint, right: number | bigint): number {
  return Number(left > right) - Number(left < right) || Number(Number.isNaN(left)) - Number(Number.isNaN(right));
}

/** By UTF-16 unit. */
export function compareTexts(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}

function compareLists(left: readonly Value[], right: readonly Value[], compare: Comparator): number {
  for (let index = 0; index < Math.min(left.length, right.length); index++) {
    const order = compare(left[index], right[index]);
    if (order !== 0) return order;
  }
  return left.length - right.length;
}
