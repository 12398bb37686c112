// Reads numbers that are written in plain digits. Each kernel clears the `pending` marks of the rows that it could read.
import { MINUS, POINT, ZERO } from "../common/digits";
import { get, put } from "../common/vector";
import { bytesOf, lengthOf, viewAt } from "../common/view";

const INTEGER_LENGTH_MAX: u32 = 18;
/** So that the digits and their power of ten are both exact, and one division rounds correctly. */
const DOUBLE_LENGTH_MAX: u32 = 15;
const NOT_DIGITS: i64 = -1;

/** `start` to `end` appended to the digits of `number`. */
// @inline
function appendDigits(number: i64, start: usize, end: usize): i64 {
  let result = number;
  for (let place = start; place < end; place++) {
    const digit = <u32>load<u8>(place) - ZERO;
    if (digit > 9) return NOT_DIGITS;
    result = 10 * result + digit;
  }
  return result;
}

export function readIntegers(rowCount: usize, result: usize, texts: usize, pending: usize, largest: i64): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    const isNegative = load<u8>(bytesOf(text)) === MINUS;
    const start = bytesOf(text) + usize(isNegative);
    const end = bytesOf(text) + lengthOf(text);
    if (start >= end || lengthOf(text) > INTEGER_LENGTH_MAX) continue;
    const magnitude = appendDigits(0, start, end);
    if (magnitude === NOT_DIGITS || magnitude > largest) continue;
    put<i64>(result, row, isNegative ? -magnitude : magnitude);
    put<bool>(pending, row, false);
  }
}

export function readDoubles(rowCount: usize, result: usize, texts: usize, pending: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    const isNegative = load<u8>(bytesOf(text)) === MINUS;
    const start = bytesOf(text) + usize(isNegative);
    const end = bytesOf(text) + lengthOf(text);
    if (lengthOf(text) > DOUBLE_LENGTH_MAX) continue;
    let point = start;
    while (point < end && load<u8>(point) !== POINT) point++;
    const whole = point > start ? appendDigits(0, start, point) : NOT_DIGITS;
    const units = whole === NOT_DIGITS ? NOT_DIGITS : appendDigits(whole, point + 1, end);
    if (units === NOT_DIGITS) continue;
    let divisor: f64 = isNegative ? -1 : 1;
    for (let place = point + 1; place < end; place++) divisor *= 10;
    put<f64>(result, row, <f64>units / divisor);
    put<bool>(pending, row, false);
  }
}

/** Reads `true`, `false`, `1` and `0`, by the first half of their views. */
export function readBooleans(rowCount: usize, result: usize, texts: usize, pending: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const head = load<u64>(viewAt(texts, row));
    const isTrue = u32(head === 0x65757274_00000004) | u32(head === 0x31_00000001);
    // Whatever follows `fals`, it is not true.
    const isFalse = u32(head === 0x736c6166_00000005) | u32(head === 0x30_00000001);
    put<u8>(result, row, <u8>isTrue);
    put<u8>(pending, row, get<u8>(pending, row) & ~(<u8>(isTrue | isFalse)));
  }
}
