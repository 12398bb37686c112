// The text of timestamps and floating-point numbers, as Pinot writes and reads it.
import { epochDayOf, isDate, MS_PER_DAY, utcDateOf } from "../time/calendar.ts";

const TIMESTAMP_TEXT =
  /^([-+]?\d{4,6})-(\d\d?)-(\d\d?)(?:[ T](\d\d?)(?::(\d\d?)(?::(\d\d?)(?:[.,](\d+))?)?)?)? ?(?:Z|UTC|([-+])(\d\d)(?::?(\d\d))?)?$/i;
const FLOAT_DIGITS_MAX = 9;

/** Reads a date, with an optional time and offset. Digits past the millisecond are dropped. */
export function parseTimestamp(text: string): bigint | undefined {
  const match = TIMESTAMP_TEXT.exec(text);
  if (!match) return undefined;
  const [year, month, day, hour, minute, second] = match.slice(1, 7).map((digits) => Number(digits ?? 0));
  if (!isDate(year, month, day) || hour > 23 || minute > 59 || second > 59) return undefined;
  const [fraction = "", sign, offsetHours = 0, offsetMinutes = 0] = match.slice(7);
  const offset = (sign === "-" ? -1 : 1) * (Number(offsetHours) * 60 + Number(offsetMinutes));
  const seconds = (hour * 60 + minute - offset) * 60 + second;
  const milliseconds = Number(fraction.padEnd(3, "0").slice(0, 3));
  return BigInt(epochDayOf(year, month, day)) * BigInt(MS_PER_DAY) + BigInt(seconds * 1000 + milliseconds);
}

/** Such as `2024-01-02 03:04:05.0`. */
export function formatTimestamp(epochMs: bigint): string {
  const iso = utcDateOf(Number(epochMs)).toISOString();
  return iso
    .replace(/^(?:\+|(-))0{0,2}/, "$1")
    .replace("T", " ")
    .replace(/0{0,2}Z$/, "");
}

/** The double with the fewest digits that rounds to this 32-bit float. */
export function shortestFloat(value: number): number {
  if (value === 0) return value;
  for (let digits = 1; digits < FLOAT_DIGITS_MAX; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
  return Number(value.toPrecision(FLOAT_DIGITS_MAX));
}

/** As Java does: `1.0`, `0.001`, `1.0E7`. */
export function formatFloating(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (Object.is(value, -0)) return "-0.0";
  const magnitude = Math.abs(value);
  const isPlain = magnitude === 0 || (magnitude >= 1e-3 && magnitude < 1e7);
  const [digits, exponent] = (isPlain ? String(value) : value.toExponential()).split("e");
  return `${digits}${digits.includes(".") ? "" : ".0"}${isPlain ? "" : `E${Number(exponent)}`}`;
}
