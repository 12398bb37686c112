// JSON text to and from JavaScript values, keeping every digit of its numbers.
import type { DataType, Value } from "../../columns/types.ts";
import { shortestFloat } from "../casts/text.ts";

/** A number that a double would change is kept as its text. */
type RawNumber = Readonly<{ rawJSON: string }>;

export type Json = null | boolean | number | string | RawNumber | readonly Json[] | { readonly [key: string]: Json };

/** Raw numbers and the source text of a parsed value, which TypeScript's own declarations lack. */
const ExactJson = JSON as unknown as Readonly<{
  parse(text: string, revive?: (key: string, value: Json, context: { source: string }) => Json): Json;
  rawJSON(text: string): RawNumber;
  isRawJSON(value: unknown): value is RawNumber;
}>;

/** Long numbers, trailing or leading zeros, and exponents. */
const MAY_CHANGE = /\d[\d.]{15}|\.\d*0\b|-0\b|\.0{6}|\d[eE][-+\d]/;

/** Every number is a double. Nothing if `text` is not JSON. */
export function parseRounded(text: string): Json | undefined {
  try {
    return ExactJson.parse(text);
  } catch {
    return undefined;
  }
}

/** `rounded` is what `parseRounded` gave for `text`. */
export function withExactNumbers(rounded: Json, text: string): Json {
  if (!MAY_CHANGE.test(text)) return rounded;
  return ExactJson.parse(text, (_, value, { source }) =>
    typeof value === "number" && String(value) !== source ? ExactJson.rawJSON(source) : value,
  );
}

export function parseExact(text: string): Json | undefined {
  const rounded = parseRounded(text);
  return rounded === undefined ? undefined : withExactNumbers(rounded, text);
}

export function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

export function isRecord(value: Json | undefined): value is { readonly [key: string]: Json } {
  return typeof value === "object" && value !== null && !isList(value) && !ExactJson.isRawJSON(value);
}

/** A key of an object, or an index of an array. Nothing if there is no such child. */
export function childOf(parent: Json | undefined, step: string | number): Json | undefined {
  if (typeof step === "number") return isList(parent) ? parent[step] : undefined;
  return isRecord(parent) && Object.hasOwn(parent, step) ? (parent as Record<string, Json>)[step] : undefined;
}

/** A string without its quotes, and anything else as JSON. */
export function textOf(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** JSON has no NaN or infinity, so those are strings, and BYTES are base64. */
export function toJson(value: Value, type: DataType): Json {
  if (value === null) return null;
  if (type.name === "ARRAY") return (value as Value[]).map((element) => toJson(element, type.element));
  if (type.name === "MAP") {
    const entries = [...(value as Map<Value, Value>)];
    return Object.fromEntries(entries.map(([key, item]) => [textOf(toJson(key, type.key)), toJson(item, type.value)]));
  }
  if (type.name === "JSON") {
    const parsed = parseExact(value as string);
    return parsed === undefined ? (value as string) : parsed;
  }
  if (type.name === "BIG_DECIMAL" || typeof value === "bigint") return ExactJson.rawJSON(String(value));
  if (value instanceof Uint8Array) return value.toBase64();
  if (typeof value !== "number") return value as boolean | string;
  if (!Number.isFinite(value)) return String(value);
  return type.name === "FLOAT" ? shortestFloat(value) : value;
}
