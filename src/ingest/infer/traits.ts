// What one value shows about the type and spelling of its column.
import { isExactNumber } from "../../catalog/json.ts";
import { meansNull } from "../../catalog/values/convert.ts";
import { exactDecimal, fitsLong, plainNumber, specialDouble } from "../../catalog/values/numbers.ts";
import { needsDateOrder, readTimestamp } from "../../catalog/values/timestamps.ts";

export type Trait =
  | "text"
  /** So much text that the rest of the column need not be looked at. */
  | "prose"
  /** Text that is a number with a currency or a percent sign. */
  | "unit"
  | "boolean"
  /** A boolean other than NO, which alone may as well be Norway. */
  | "clearBoolean"
  | "number"
  | "timestamp"
  | "single"
  | "array"
  | "object"
  /** Digits that are a name: 007, +4930123456. */
  | "code"
  /** A number that is not written as a whole one. */
  | "fraction"
  /** An integer beyond LONG. */
  | "huge"
  /** A number that DOUBLE would round. */
  | "precise"
  /** NaN or an infinity. */
  | "special"
  /** A number that shows its decimal separator: 1.5 and 1,5. */
  | "point"
  | "comma"
  /** A number that does not: 1.234 and 1,234. */
  | "pointOrThousands"
  | "commaOrThousands"
  /** A number, or else an address or a phone number: 192.168.100.200 and 555 123 456. */
  | "pointGroups"
  | "spaceGroups"
  | "dayFirst"
  | "monthFirst"
  | "eitherOrder"
  /** A date that TIMESTAMP would have to guess. */
  | "shortYear";

const SIGNIFICANT_DIGITS_MAX = 17;

/** For a value that has a type of its own, and is neither text nor an array. */
export function traitsOfValue(value: unknown): Trait[] {
  if (typeof value === "boolean") return ["boolean", "clearBoolean"];
  if (typeof value === "number") return Number.isSafeInteger(value) ? ["number"] : ["number", "fraction"];
  return isExactNumber(value) ? sizeOf(value.rawJSON) : ["object"];
}

/** Where a file has types of its own, as JSON does, only dates are looked for in its text. */
export function traitsOfText(written: string, isUntyped: boolean, firstYear?: number): Trait[] {
  const text = written.trim();
  if (meansNull(text)) return [];
  if (!isUntyped) return traitsOfDate(text, firstYear) ?? ["text"];
  if (/^(true|false|yes|no)$/i.test(text)) return /^no$/i.test(text) ? ["boolean"] : ["boolean", "clearBoolean"];
  const hasUnit = /^-?\p{Sc} ?-?\d[\d.,]*$|^-?\d[\d.,]* ?[%\p{Sc}]$/u.test(text);
  return traitsOfNumber(text) ?? traitsOfDate(text, firstYear) ?? (hasUnit ? ["text", "unit"] : ["text"]);
}

function traitsOfNumber(text: string): Trait[] | undefined {
  const withPoint = plainNumber(text, ".");
  const withComma = plainNumber(text, ",");
  const plain = withPoint ?? withComma;
  if (plain === undefined) return specialDouble(text) === undefined ? undefined : ["number", "fraction", "special"];
  if (withPoint !== undefined && withComma !== undefined && withPoint !== withComma) {
    return ["number", text.includes(".") ? "pointOrThousands" : "commaOrThousands"];
  }
  const traits = sizeOf(plain);
  if (withComma === undefined) traits.push("point");
  if (withPoint === undefined) traits.push(text.includes(",") ? "comma" : "pointGroups");
  if (/^[\d ]+$/.test(text) && text.includes(" ")) traits.push("spaceGroups");
  if (/^([+-]?0\d|\+\d{7,}$)/.test(plain)) traits.push("code");
  return traits;
}

function sizeOf(plain: string): Trait[] {
  const exact = exactDecimal(plain);
  if (exact === undefined) return ["text"];
  const traits: Trait[] = ["number"];
  const isWhole = /^[+-]?\d+$/.test(plain);
  if (!isWhole) traits.push("fraction");
  if (isWhole && !fitsLong(BigInt(exact))) traits.push("huge");
  if (!survivesAsDouble(exact)) traits.push("precise");
  return traits;
}

/** Whether the nearest double prints as the same number. */
function survivesAsDouble(exact: string): boolean {
  const digitCount = exact.replace(/[-.]/g, "").replace(/^0+|0+$/g, "").length;
  const nearest = Number(exact);
  if (!Number.isFinite(nearest) || digitCount > SIGNIFICANT_DIGITS_MAX) return false;
  return exactDecimal(String(nearest)) === exact || exactDecimal(nearest.toPrecision(digitCount)) === exact;
}

function traitsOfDate(text: string, firstYear: number | undefined): Trait[] | undefined {
  const isOrdered = needsDateOrder(text);
  const dayFirst = readTimestamp(text, "DMY", firstYear ?? 2000);
  const monthFirst = isOrdered ? readTimestamp(text, "MDY", firstYear ?? 2000) : dayFirst;
  if (Number.isNaN(dayFirst) && Number.isNaN(monthFirst)) return undefined;
  const traits: Trait[] = ["timestamp"];
  if (Number.isNaN(dayFirst)) traits.push("monthFirst");
  // Only the day comes first where dates are written with points.
  else if (Number.isNaN(monthFirst) || (isOrdered && /^\d+\./.test(text))) traits.push("dayFirst");
  else if (dayFirst !== monthFirst) traits.push("eitherOrder");
  if (Number.isNaN(readTimestamp(text, Number.isNaN(dayFirst) ? "MDY" : "DMY", firstYear))) traits.push("shortYear");
  return traits;
}
