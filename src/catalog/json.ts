// JSON whose numbers keep every digit.

export type JsonObject = { [key: string]: unknown };

/** A number as it was written, where a double would print differently. */
export type ExactNumber = Readonly<{ rawJSON: string }>;

const rawJson = JSON as unknown as { rawJSON(text: string): ExactNumber; isRawJSON(value: unknown): boolean };

/** Many digits, a whole number with a point, or a huge exponent. Reviving is slow, so other texts skip it. */
const MAY_LOSE_DIGITS = /[:,[]\s*-?(?:\d[\d.]{15}|\d+\.0+\b|[\d.]+[eE][+-]?\d{3})/;

export function parseJson(text: string): unknown {
  return MAY_LOSE_DIGITS.test(text) ? JSON.parse(text, keepDigits) : JSON.parse(text);
}

function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  if (typeof value !== "number" || context?.source === undefined) return value;
  const isExact = Math.abs(value) <= Number.MAX_SAFE_INTEGER && String(value) === context.source;
  return isExact ? value : rawJson.rawJSON(context.source);
}

/** Also takes bigints, maps, bytes (as hex), and NaN and the infinities (as text). */
export function stringifyJson(value: unknown): string {
  return JSON.stringify(value, function (this: JsonObject, key, item) {
    const original = this[key];
    if (original instanceof Uint8Array) return Buffer.from(original).toString("hex");
    if (typeof item === "number" && !Number.isFinite(item)) return String(item);
    if (item instanceof Map) return Object.fromEntries(item);
    return typeof item === "bigint" ? rawJson.rawJSON(String(item)) : item;
  });
}

export function exactNumber(digits: string): ExactNumber {
  return rawJson.rawJSON(digits);
}

export function isExactNumber(value: unknown): value is ExactNumber {
  return rawJson.isRawJSON(value);
}

export function isJsonObject(value: unknown): value is JsonObject {
  if (typeof value !== "object" || value === null) return false;
  return !(Array.isArray(value) || isExactNumber(value) || value instanceof Uint8Array || value instanceof Date);
}
