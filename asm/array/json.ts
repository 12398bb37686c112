// Reads the value at a path in each row's JSON text. Whatever is not plain (escapes, containers, long numbers)
// is marked, for a full parser to settle.
import { leadingDigitCount, MINUS, POINT, QUOTE, valueOfDigits, ZERO } from "../common/digits";
import { get, isValid, put } from "../common/vector";
import { bytesOf, lengthOf, VIEW_BYTES, viewAt, writeView } from "../common/view";
import { byteAt, endsValue, HARD, locate, MISSING, mayHoldKey, nextQuoteOrEscape, skipValue } from "./json-paths";
import { clearSlot, isBytes, slotOf } from "./layout";

/** What is left for the parser to read. */
const NOTHING: u8 = 0;
const THE_VALUE: u8 = 1;
const THE_DOCUMENT: u8 = 2;

const NULL_WORD: u32 = 0x6c6c756e;
const TRUE_WORD: u32 = 0x65757274;
/** What follows the `f` of `false`. */
const ALSE_WORD: u32 = 0x65736c61;

const INTEGER_DIGITS_MAX: usize = 18;
/** These digits and their power of ten are exact doubles, so one division rounds correctly. */
const DOUBLE_DIGITS_MAX: usize = 15;
const POWERS_OF_TEN = memory.data<i64>([1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000]);

/**
 * Gives how many rows it left. For those, `left` says what is to be parsed, and `leftViews` has its text. `rareKey` is
 * 0, or a step of the path that most documents lack.
 */
export function readAtPath<T>(
  views: usize,
  validity: usize,
  rowCount: usize,
  path: usize,
  stepCount: usize,
  rareKey: usize,
  out: usize,
  outValidity: usize,
  left: usize,
  leftViews: usize,
): usize {
  const isRoot = stepCount === 0;
  let leftCount: usize = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const start = bytesOf(viewAt(views, row));
    const end = start + <usize>lengthOf(viewAt(views, row));
    const isPossible = isValid(validity, row) && (rareKey === 0 || mayHoldKey(start, end, rareKey));
    const value = isPossible ? locate(start, end, path, stepCount) : MISSING;
    const slot = slotOf<T>(out, row);
    clearSlot<T>(slot);
    const isRead =
      value > HARD && (isBytes<T>() ? readText(value, end, isRoot, slot) : readNumber<T>(value, end, isRoot, slot));
    put<bool>(outValidity, row, isRead);
    put<u8>(left, row, NOTHING);
    if (isRead || value === MISSING || (value > HARD && load<u32>(value) === NULL_WORD)) continue;
    const valueEnd = value === HARD || isRoot ? end : skipValue(value, end);
    const from = valueEnd < end ? value : start;
    writeView(viewAt(leftViews, row), from, <u32>(valueEnd - from));
    put<u8>(left, row, valueEnd < end ? THE_VALUE : THE_DOCUMENT);
    leftCount++;
  }
  return leftCount;
}

/** Copies the valid rows of one vector over those of another. */
export function overlay(
  width: usize,
  values: usize,
  validity: usize,
  rowCount: usize,
  out: usize,
  outValidity: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    if (!isValid(validity, row)) continue;
    put<bool>(outValidity, row, true);
    if (width === VIEW_BYTES) put<v128>(out, row, get<v128>(values, row));
    else put<u64>(out, row, get<u64>(values, row));
  }
}

// @inline
function skipDigits(start: usize): usize {
  let at = start;
  for (let count: usize = 8; count === 8; at += count) count = leadingDigitCount(load<u64>(at));
  return at;
}

/** `number` with the digits from `start` to `end` after it. */
// @inline
function appendDigits(number: i64, start: usize, end: usize): i64 {
  for (let at = start; at < end; at += 8) {
    const count = min<usize>(end - at, 8);
    number = number * get<i64>(POWERS_OF_TEN, count) + valueOfDigits(load<u64>(at), count);
  }
  return number;
}

/** The end of a number with no exponent, whose whole part is from `digits` to `point`, or 0 if it is not one. */
// @inline
function endOfNumber(digits: usize, point: usize, end: usize, isRoot: bool): usize {
  if (point === digits || (load<u8>(digits) === ZERO && point > digits + 1)) return 0;
  const after = load<u8>(point) === POINT ? skipDigits(point + 1) : point;
  return after !== point + 1 && endsValue(after, end, isRoot) ? after : 0;
}

/** The end of `true` or `false`, or 0. */
// @inline
function endOfTruth(value: usize, end: usize, isRoot: bool): usize {
  const isFalse = load<u8>(value) === 0x66;
  const after = value + 4 + usize(isFalse);
  return load<u32>(after - 4) === select<u32>(ALSE_WORD, TRUE_WORD, isFalse) && endsValue(after, end, isRoot)
    ? after
    : 0;
}

// @inline
function readText(value: usize, end: usize, isRoot: bool, view: usize): bool {
  let start = value;
  let after: usize = 0;
  if (byteAt(value, end) === QUOTE) {
    after = nextQuoteOrEscape(++start, end);
    if (byteAt(after, end) !== QUOTE) return false;
  } else {
    const digits = value + usize(load<u8>(value) === MINUS);
    after = endOfNumber(digits, skipDigits(digits), end, isRoot);
    if (after === 0) after = endOfTruth(value, end, isRoot);
    if (after === 0) return false;
  }
  writeView(view, start, <u32>(after - start));
  return true;
}

// @inline
function readNumber<T>(value: usize, end: usize, isRoot: bool, slot: usize): bool {
  const isNegative = load<u8>(value) === MINUS;
  const digits = value + usize(isNegative);
  const point = skipDigits(digits);
  const after = endOfNumber(digits, point, end, isRoot);
  if (after === 0) {
    store<T>(slot, <T>(load<u32>(value) === TRUE_WORD));
    return endOfTruth(value, end, isRoot) !== 0;
  }
  const whole = appendDigits(0, digits, point);
  if (!isFloat<T>()) {
    store<i64>(slot, select<i64>(-whole, whole, isNegative));
    return point - digits <= INTEGER_DIGITS_MAX;
  }
  if (after - digits - usize(after > point) > DOUBLE_DIGITS_MAX) return false;
  const scale = after - point - usize(after > point);
  const divisor = get<i64>(POWERS_OF_TEN, scale >> 1) * get<i64>(POWERS_OF_TEN, scale - (scale >> 1));
  store<f64>(slot, <f64>appendDigits(whole, point + 1, after) / <f64>select<i64>(-divisor, divisor, isNegative));
  return true;
}
