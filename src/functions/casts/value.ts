// Casts of single values: for literals, and for the pairs of types that no kernel converts.

import { boundsOfType } from "../../columns/bounds.ts";
import { isCollection, isFloating, isText } from "../../columns/classes.ts";
import { fromInteger } from "../../columns/codec.ts";
import { type Decimal, formatDecimal, parseDecimal } from "../../columns/decimal.ts";
import { type DataType, sameType, typeText, type Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { excerpt } from "../../errors/excerpt.ts";
import { digitCount, readDecimal, roundedUnits } from "../numbers/decimals.ts";
import { formatFloating, formatTimestamp, parseTimestamp, shortestFloat } from "./text.ts";

const FLOATING_TEXT = /^[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)$/i;

export function canCast(from: DataType, to: DataType): boolean {
  if (from.name === "NULL" || sameType(from, to)) return true;
  if (from.name === "ARRAY" && to.name === "ARRAY") return canCast(from.element, to.element);
  if (from.name === "MAP" && to.name === "MAP") return canCast(from.key, to.key) && canCast(from.value, to.value);
  if (isCollection(from) || isCollection(to) || to.name === "NULL") return false;
  if (isText(from) || isText(to)) return true;
  return from.name !== "BYTES" && to.name !== "BYTES";
}

/** For types that `canCast` allows. Fails if the value has no counterpart in `to`. */
export function castValue(value: Value, from: DataType, to: DataType): Value {
  if (value === null) return null;
  const result = converted(value, from, to);
  if (result !== undefined) return result;
  const shown = excerpt(toText(value, from));
  throw new SoleraError("execution", `Cannot cast ${isText(from) ? `'${shown}'` : shown} to ${typeText(to)}.`);
}

/** A FLOAT or DOUBLE counts as its shortest text. Nothing for what is not a finite number. */
export function toDecimal(value: Value, from: DataType): Decimal | undefined {
  if (from.name === "BIG_DECIMAL") return parseDecimal(value as string);
  if (typeof value === "string") return readDecimal(value.trim());
  if (isFloating(from)) return readDecimal(String(from.name === "FLOAT" ? shortestFloat(value as number) : value));
  return { units: BigInt(value as boolean | number | bigint), scale: 0 };
}

function converted(value: Value, from: DataType, to: DataType): Value | undefined {
  switch (to.name) {
    case "NULL":
      return null;
    case "BOOLEAN":
      return isText(from) ? /^(true|1)$/i.test((value as string).trim()) : value !== "0" && Number(value) !== 0;
    case "INT":
    case "LONG":
    case "TIMESTAMP":
      return toWhole(value, from, to);
    case "FLOAT":
    case "DOUBLE":
      return toFloating(value, from, to);
    case "BIG_DECIMAL": {
      const decimal = toDecimal(value, from);
      if (!decimal || !to.fixed) return decimal && formatDecimal(decimal);
      const units = roundedUnits(decimal, to.fixed.scale, "halfUp");
      return digitCount(units) <= to.fixed.precision ? fromInteger(to, units) : undefined;
    }
    case "STRING":
    case "JSON":
      return toText(value, from);
    case "BYTES":
      if (typeof value !== "string") return value;
      return value.length % 2 === 0 && /^[\da-f]*$/i.test(value) ? Uint8Array.fromHex(value) : undefined;
    case "ARRAY":
      return from.name === "ARRAY" ? (value as Value[]).map((item) => castValue(item, from.element, to.element)) : null;
    case "MAP": {
      if (from.name !== "MAP") return null;
      const entries = [...(value as Map<Value, Value>)];
      return new Map(entries.map(([k, v]) => [castValue(k, from.key, to.key), castValue(v, from.value, to.value)]));
    }
  }
}

function toWhole(value: Value, from: DataType, to: DataType): Value | undefined {
  let whole: bigint | undefined;
  if (isFloating(from)) {
    whole = Number.isFinite(value) ? BigInt(Math.trunc(value as number)) : undefined;
  } else {
    const decimal = toDecimal(value, from);
    whole = decimal && roundedUnits(decimal, 0, "down");
    if (isText(from) && to.name !== "INT") whole ??= parseTimestamp((value as string).trim());
  }
  const { min, max } = boundsOfType(to);
  return whole !== undefined && whole >= min && whole <= max ? fromInteger(to, whole) : undefined;
}

function toFloating(value: Value, from: DataType, to: DataType): number | undefined {
  let number = Number(value);
  if (isText(from)) {
    const text = (value as string).trim();
    if (!FLOATING_TEXT.test(text)) return undefined;
    number = Number(text.replace(/inf(inity)?/i, "Infinity"));
  }
  return to.name === "FLOAT" ? Math.fround(number) : number;
}

function toText(value: Value, from: DataType): string {
  if (isFloating(from))
    return formatFloating(from.name === "FLOAT" ? shortestFloat(value as number) : (value as number));
  if (from.name === "TIMESTAMP") return formatTimestamp(value as bigint);
  return value instanceof Uint8Array ? value.toHex() : String(value);
}
