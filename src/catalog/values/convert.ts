// Reads a value from a file or a config as a field's type: as its writer meant it, or not at all.

import { type DataType, typeText, type Value } from "../../columns/types.ts";
import { excerpt } from "../../errors/excerpt.ts";
import { isExactNumber, isJsonObject, parseJson, stringifyJson } from "../json.ts";
import { type DecimalSeparator, exactDecimal, fitsLong, plainNumber, specialDouble } from "./numbers.ts";
import { type DateOrder, needsDateOrder, readTimestamp } from "./timestamps.ts";

/** How a column writes what a single value cannot always tell. */
export type Spelling = Readonly<{
  decimalSeparator?: DecimalSeparator;
  dateOrder?: DateOrder;
  /** The first of the hundred years that two digits stand for. */
  firstYear?: number;
  /** Splits text into the elements of an array. */
  multiValueDelimiter?: string;
  /** Is told of each time that has digits below a millisecond, which TIMESTAMP drops. */
  onFineTime?(raw: unknown): void;
}>;

/** The message says what is wrong with the value. The caller knows where it is. */
export class BadValue extends Error {}

/** The value may be good, but reading it takes a part of the spelling that was not given. */
export class UnknownSpelling extends BadValue {}

/** A date or time that a file holds as a count of days, microseconds or the like. A number column gets the count. */
export class CountedDate extends Date {
  constructor(
    epochMs: number,
    readonly count: number | bigint,
    /** Past `epochMs`. */
    readonly nanoseconds = 0,
  ) {
    super(epochMs);
  }

  /** As text it keeps every digit. */
  override toJSON(): string {
    const text = super.toJSON();
    if (!text || this.nanoseconds === 0) return text;
    return `${text.slice(0, -1)}${String(this.nanoseconds).padStart(6, "0").replace(/000$/, "")}Z`;
  }
}

export const TIMESTAMP_MS_MAX = 8.64e15;
const BOOLEANS = new Map([
  ...["true", "t", "yes", "y", "on", "1"].map((word) => [word, true] as const),
  ...["false", "f", "no", "n", "off", "0"].map((word) => [word, false] as const),
]);

/** In a column that is not text, these can only mean that there is no value. */
export function meansNull(text: string): boolean {
  return text === "" || text === "NULL" || text === "null" || text === "\\N";
}

export function quoted(raw: unknown): string {
  return excerpt(typeof raw === "number" ? String(raw) : stringifyJson(raw));
}

/** A LONG or TIMESTAMP comes back as a number where one holds it, which saves a BigInt. `toValue` makes it one. */
export function convert(raw: unknown, type: DataType, spelling: Spelling): Value {
  if (raw === null || raw === undefined) return null;
  if (type.name === "STRING") return typeof raw === "string" ? raw : textOf(raw);
  if (type.name === "JSON") return toJsonText(raw);
  if (type.name === "BYTES" && raw === "") return new Uint8Array();
  const given = typeof raw === "string" ? raw.trim() : raw;
  if (typeof given === "string" && meansNull(given)) return null;
  const value = convertPresent(given, type, spelling);
  if (value !== undefined) return value;
  throw new BadValue(`${quoted(raw)} is not ${type.name === "INT" ? "an" : "a"} ${typeText(type)}`);
}

export function toValue(converted: Value, type: DataType): Value {
  const isLong = type.name === "LONG" || type.name === "TIMESTAMP";
  return isLong && converted !== null ? BigInt(converted as number | bigint) : converted;
}

function convertPresent(raw: unknown, type: DataType, spelling: Spelling): Value | undefined {
  if (type.name === "ARRAY") {
    const { element } = type;
    return elementsOf(raw, spelling).map((item) => toValue(convert(item, element, spelling), element));
  }
  if (type.name === "MAP") return toMap(raw, type.key, type.value, spelling);
  if (Array.isArray(raw)) return raw.length <= 1 ? convert(raw[0], type, spelling) : undefined;
  switch (type.name) {
    case "BOOLEAN":
      return typeof raw === "boolean" ? raw : BOOLEANS.get(textOf(raw).toLowerCase());
    case "INT":
    case "LONG":
      return toInteger(raw, type.name, spelling);
    case "FLOAT":
    case "DOUBLE":
      return toDouble(raw, type.name, spelling);
    case "BIG_DECIMAL": {
      const plain = numberText(raw, spelling);
      return plain && exactDecimal(plain);
    }
    case "TIMESTAMP":
      return toTimestamp(raw, spelling);
    case "BYTES":
      if (raw instanceof Uint8Array) return raw;
      return typeof raw === "string" && isHex(raw) ? new Uint8Array(Buffer.from(raw, "hex")) : undefined;
    default:
      return undefined;
  }
}

function isHex(text: string): boolean {
  return text.length % 2 === 0 && !/[^\da-f]/i.test(text);
}

function textOf(raw: unknown): string {
  if (typeof raw !== "object") return String(raw);
  if (raw instanceof Uint8Array) return Buffer.from(raw).toString("hex");
  return raw instanceof Date ? String(raw.toJSON()) : stringifyJson(raw);
}

function numberText(raw: unknown, { decimalSeparator }: Spelling): string | undefined {
  if (typeof raw === "boolean") return String(Number(raw));
  if (raw instanceof CountedDate) return String(raw.count);
  if (typeof raw !== "string") return plainNumber(isExactNumber(raw) ? raw.rawJSON : textOf(raw), ".");
  if (decimalSeparator) return plainNumber(raw, decimalSeparator);
  const withPoint = plainNumber(raw, ".");
  const needsSeparator = withPoint === undefined ? plainNumber(raw, ",") !== undefined : raw.includes(",");
  if (needsSeparator) throw new UnknownSpelling(`${quoted(raw)} needs the reader option decimalSeparator`);
  return withPoint;
}

function toInteger(raw: unknown, typeName: "INT" | "LONG", spelling: Spelling): number | bigint | undefined {
  if (typeof raw === "number" && (typeName === "INT" ? raw === (raw | 0) : Number.isSafeInteger(raw))) return raw + 0;
  if (typeof raw === "string" && /^-?\d{1,9}$/.test(raw)) return Number(raw) + 0;
  if (typeof raw === "bigint" && typeName === "LONG" && fitsLong(raw)) return raw;
  const plain = numberText(raw, spelling);
  const digits = plain && (/^-?\d{1,19}$/.test(plain) ? plain : exactDecimal(plain));
  if (digits === undefined || digits.includes(".")) return undefined;
  const nearest = Number(digits) + 0;
  if (typeName === "INT" ? nearest !== (nearest | 0) : !Number.isSafeInteger(nearest) && !fitsLong(BigInt(digits))) {
    throw new BadValue(`${quoted(raw)} is outside the range of ${typeName}`);
  }
  return Number.isSafeInteger(nearest) ? nearest : BigInt(digits);
}

function toDouble(raw: unknown, typeName: "FLOAT" | "DOUBLE", spelling: Spelling): number | undefined {
  if (typeof raw === "number" && (typeName === "DOUBLE" || !Number.isFinite(raw))) return raw;
  const plain = typeof raw === "number" ? raw : numberText(raw, spelling);
  if (plain === undefined) return typeof raw === "string" ? specialDouble(raw) : undefined;
  const value = typeName === "FLOAT" ? Math.fround(Number(plain)) : Number(plain);
  if (!Number.isFinite(value)) throw new BadValue(`${quoted(raw)} is outside the range of ${typeName}`);
  return value;
}

function toTimestamp(raw: unknown, spelling: Spelling): number | bigint | undefined {
  if (isFineTime(raw)) spelling.onFineTime?.(raw);
  if (raw instanceof Date) return Number.isNaN(raw.getTime()) ? undefined : raw.getTime();
  if (typeof raw !== "string" || /^-?\d+$/.test(raw)) {
    const epochMs = typeof raw === "boolean" ? undefined : toInteger(raw, "LONG", spelling);
    if (epochMs === undefined || Math.abs(Number(epochMs)) <= TIMESTAMP_MS_MAX) return epochMs;
    throw new BadValue(`${quoted(raw)} is outside the range of TIMESTAMP, which counts milliseconds`);
  }
  const epochMs = readTimestamp(raw, spelling.dateOrder ?? "DMY", spelling.firstYear);
  if (!spelling.dateOrder && needsDateOrder(raw)) {
    throw new UnknownSpelling(`${quoted(raw)} needs the reader option dateOrder`);
  }
  if (!Number.isNaN(epochMs)) return epochMs;
  if (Number.isNaN(readTimestamp(raw, spelling.dateOrder ?? "DMY", 2000))) return undefined;
  throw new BadValue(
    `${quoted(raw)} does not say its century. ` +
      "Set the reader option firstYear: with firstYear=1950, two digits mean 1950 to 2049",
  );
}

function isFineTime(raw: unknown): boolean {
  if (raw instanceof CountedDate) return raw.nanoseconds !== 0;
  return typeof raw === "string" && /:\d\d[.,]\d{3}0*[1-9]/.test(raw);
}

/** JSON text loses its spaces, and other text becomes a JSON string, as in Pinot. */
function toJsonText(raw: unknown): string {
  if (typeof raw !== "string") return stringifyJson(raw);
  try {
    JSON.parse(raw);
  } catch {
    if (/^\s*[{[]/.test(raw)) throw new BadValue(`${quoted(raw)} is not valid JSON`);
    return JSON.stringify(raw);
  }
  if (!/\s/.test(raw)) return raw;
  return raw.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, "$1");
}

export function elementsOf(raw: unknown, { multiValueDelimiter }: Spelling): readonly unknown[] {
  if (Array.isArray(raw)) return raw;
  if (typeof raw !== "string" || !multiValueDelimiter) return [raw];
  return jsonElementsOf(raw) ?? raw.split(multiValueDelimiter).filter((piece) => piece !== "");
}

/** Most programs, this one included, write an array into a CSV cell as JSON. */
function jsonElementsOf(text: string): readonly unknown[] | undefined {
  if (!text.startsWith("[") || !text.endsWith("]")) return undefined;
  try {
    return parseJson(text) as unknown[];
  } catch {
    return undefined;
  }
}

function toMap(raw: unknown, keyType: DataType, valueType: DataType, spelling: Spelling): Value | undefined {
  const source = typeof raw === "string" ? parseJson(toJsonText(raw)) : raw;
  if (!isJsonObject(source)) return undefined;
  const entries = source instanceof Map ? [...source] : Object.entries(source);
  return new Map(
    entries.map(([key, value]) => [
      toValue(convert(key, keyType, spelling), keyType),
      toValue(convert(value, valueType, spelling), valueType),
    ]),
  );
}
