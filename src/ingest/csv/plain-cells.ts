// Quick ways to read the plainest numbers and dates straight from their bytes.

import { startOfDay } from "../../catalog/values/timestamps.ts";
import { DOUBLE_DIGITS } from "../../columns/decimal.ts";

const [ZERO, MINUS, COLON, POINT, SPACE, LETTER_T, LETTER_Z] = Buffer.from("0-:. TZ");
const MS_PER_LAST_DIGIT = [100, 10, 1];

/** Reads `-123.45` as `units` and `scale`. It is used again for each cell, so that none makes an object. */
export class PlainNumber {
  /** Not a plain field, which would box most doubles. */
  private readonly result = new Float64Array(1);
  scale = 0;

  constructor(private readonly point: number = POINT) {}

  get units(): number {
    return this.result[0];
  }

  /** False for any other text, which takes the general way. */
  read(bytes: Uint8Array, start: number, end: number): boolean {
    const isNegative = bytes[start] === MINUS;
    const first = isNegative ? start + 1 : start;
    if (first === end || end - first > DOUBLE_DIGITS) return false;
    let units = 0;
    let scale = 0;
    for (let position = first; position < end; position++) {
      const digit = bytes[position] - ZERO;
      if (digit >= 0 && digit <= 9) units = 10 * units + digit;
      else if (bytes[position] === this.point && scale === 0 && position > first && position < end - 1) {
        scale = end - 1 - position;
      } else return false;
    }
    this.result[0] = isNegative ? -units : units;
    this.scale = scale;
    return true;
  }
}

/** Epoch milliseconds of `2026-03-14`, with perhaps ` 10:30:00`, `.25` and `Z`. NaN for any other text. */
export function plainTimestamp(bytes: Uint8Array, start: number, end: number): number {
  const length = end - start > 19 && bytes[end - 1] === LETTER_Z ? end - start - 1 : end - start;
  if (length !== 10 && length !== 19 && (length < 21 || length > 23)) return Number.NaN;
  const year = digitsAt(bytes, start, 4);
  if (year < 0 || bytes[start + 4] !== MINUS || bytes[start + 7] !== MINUS) return Number.NaN;
  const dayMs = startOfDay(year, digitsAt(bytes, start + 5, 2), digitsAt(bytes, start + 8, 2));
  if (length === 10) return dayMs;

  const isMarked =
    (bytes[start + 10] === SPACE || bytes[start + 10] === LETTER_T) &&
    bytes[start + 13] === COLON &&
    bytes[start + 16] === COLON &&
    (length === 19 || bytes[start + 19] === POINT);
  const hour = digitsAt(bytes, start + 11, 2);
  const minute = digitsAt(bytes, start + 14, 2);
  const second = digitsAt(bytes, start + 17, 2);
  const millisecond = length === 19 ? 0 : digitsAt(bytes, start + 20, length - 20) * MS_PER_LAST_DIGIT[length - 21];
  if (!isMarked || (hour | minute | second | millisecond) < 0 || hour > 23 || minute > 59 || second > 59)
    return Number.NaN;
  return dayMs + 1000 * (60 * (60 * hour + minute) + second) + millisecond;
}

/** -1 unless they are all digits. */
function digitsAt(bytes: Uint8Array, start: number, count: number): number {
  let value = 0;
  for (let position = start; position < start + count; position++) {
    const digit = bytes[position] - ZERO;
    if (digit < 0 || digit > 9) return -1;
    value = 10 * value + digit;
  }
  return value;
}
