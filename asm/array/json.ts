// Reads a plain value at a path of keys and indexes in each row's JSON text, without parsing the rest of it.
// Whatever is harder (escapes, containers, long numbers, broken text) is marked, for a full parser to settle.
import { get, isValid, put } from "../common/vector";
import { bytesOf, firstDifference, lengthOf, VIEW_BYTES, viewAt, writeView } from "../common/view";
import { clearSlot, isBytes, slotOf } from "./layout";

/** What a search gives in place of a pointer. */
const MISSING: usize = 0;
const HARD: usize = 1;

const QUOTE: u8 = 0x22;
const COMMA: u8 = 0x2c;
const MINUS: u8 = 0x2d;
const POINT: u8 = 0x2e;
const ZERO: u8 = 0x30;
const COLON: u8 = 0x3a;
const OPEN_BRACKET: u8 = 0x5b;
const BACKSLASH: u8 = 0x5c;
const CLOSE_BRACKET: u8 = 0x5d;
const OPEN_BRACE: u8 = 0x7b;
const CLOSE_BRACE: u8 = 0x7d;
/** Turns a bracket into the matching brace. */
const BRACE_BIT: u8 = 0x20;

const INTEGER_DIGITS_MAX = 18;
/** These digits and their power of ten are exact doubles, so one division rounds correctly. */
const DOUBLE_DIGITS_MAX = 15;

/**
 * Each step of `path` is an i32: the length of the key that follows it, or the complement of an index.
 * Gives how many rows it marked in `hard`.
 */
export function readAtPath<T>(
  views: usize,
  validity: usize,
  rowCount: usize,
  path: usize,
  stepCount: usize,
  out: usize,
  outValidity: usize,
  hard: usize,
): usize {
  let hardCount: usize = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const start = bytesOf(viewAt(views, row));
    const end = start + <usize>lengthOf(viewAt(views, row));
    const value = isValid(validity, row) ? locate(start, end, path, stepCount) : MISSING;
    const slot = slotOf<T>(out, row);
    clearSlot<T>(slot);
    const isRead = value > HARD && (isBytes<T>() ? readText(value, end, slot) : readNumber<T>(value, end, slot));
    put<bool>(outValidity, row, isRead);
    put<bool>(hard, row, !isRead && value !== MISSING);
    hardCount += <usize>(!isRead && value !== MISSING);
  }
  return hardCount;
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

function locate(at: usize, end: usize, path: usize, stepCount: usize): usize {
  for (let step: usize = 0; step < stepCount; step++) {
    const code = load<i32>(path);
    path += sizeof<i32>();
    at = skipSpace(at, end);
    if (byteAt(at, end) !== (code < 0 ? OPEN_BRACKET : OPEN_BRACE)) return MISSING;
    at = code < 0 ? findItem(at + 1, end, ~code) : findMember(at + 1, end, path, code);
    if (at <= HARD) return at;
    path += max(code, 0);
  }
  return skipSpace(at, end);
}

function findMember(at: usize, end: usize, key: usize, keyLength: usize): usize {
  while (true) {
    at = skipSpace(at, end);
    if (byteAt(at, end) !== QUOTE) return byteAt(at, end) === CLOSE_BRACE ? MISSING : HARD;
    const name = at + 1;
    const close = nextQuoteOrEscape(name, end);
    at = skipSpace(close + 1, end);
    if (byteAt(close, end) !== QUOTE || byteAt(at, end) !== COLON) return HARD;
    if (close - name === keyLength && firstDifference(name, key, keyLength) >= keyLength) return at + 1;
    at = skipValue(at + 1, end);
    if (byteAt(at, end) !== COMMA) return byteAt(at, end) === CLOSE_BRACE ? MISSING : HARD;
    at++;
  }
}

function findItem(at: usize, end: usize, index: i32): usize {
  for (let skipped = 0; skipped < index; skipped++) {
    at = skipValue(at, end);
    if (byteAt(at, end) !== COMMA) return byteAt(at, end) === CLOSE_BRACKET ? MISSING : HARD;
    at++;
  }
  return at;
}

/** Gives the comma or closing mark that ends the value. */
function skipValue(at: usize, end: usize): usize {
  for (let depth = 0; at < end; at++) {
    const byte = load<u8>(at);
    if (byte === QUOTE) {
      at = nextQuoteOrEscape(at + 1, end);
      while (byteAt(at, end) === BACKSLASH) at = nextQuoteOrEscape(at + 2, end);
    } else if ((byte | BRACE_BIT) === OPEN_BRACE) depth++;
    else if ((byte | BRACE_BIT) === CLOSE_BRACE) {
      if (depth-- === 0) break;
    } else if (byte === COMMA && depth === 0) break;
  }
  return at;
}

/** At or past `end` if there is none. */
// @inline
function nextQuoteOrEscape(at: usize, end: usize): usize {
  for (; at < end; at += 8) {
    const word = load<u64>(at);
    const found = firstZeroByte(word ^ 0x2222222222222222) | firstZeroByte(word ^ 0x5c5c5c5c5c5c5c5c);
    if (found !== 0) return at + <usize>(ctz(found) >> 3);
  }
  return at;
}

/** Sets the top bit of the lowest zero byte, and perhaps of higher bytes. */
// @inline
function firstZeroByte(word: u64): u64 {
  return (word - 0x0101010101010101) & ~word & 0x8080808080808080;
}

// @inline
function byteAt(at: usize, end: usize): u8 {
  return at < end ? load<u8>(at) : 0;
}

// @inline
function skipSpace(at: usize, end: usize): usize {
  while (at < end && load<u8>(at) <= 0x20) at++;
  return at;
}

// @inline
function endsValue(at: usize, end: usize): bool {
  const byte = byteAt(skipSpace(at, end), end);
  return byte === COMMA || (byte | BRACE_BIT) === CLOSE_BRACE;
}

// @inline
function skipDigits(at: usize, end: usize): usize {
  while (<u8>(byteAt(at, end) - ZERO) < 10) at++;
  return at;
}

/** The end of a number with no exponent, or 0 if that is not what is there. */
function endOfNumber(start: usize, end: usize): usize {
  const digits = start + <usize>(byteAt(start, end) === MINUS);
  const point = skipDigits(digits, end);
  if (point === digits || (load<u8>(digits) === ZERO && point > digits + 1)) return 0;
  const after = byteAt(point, end) === POINT ? skipDigits(point + 1, end) : point;
  return after !== point + 1 && endsValue(after, end) ? after : 0;
}

function readText(value: usize, end: usize, view: usize): bool {
  const isString = byteAt(value, end) === QUOTE;
  const start = value + <usize>isString;
  const after = isString ? nextQuoteOrEscape(start, end) : endOfNumber(start, end);
  if (isString ? byteAt(after, end) !== QUOTE : after === 0) return false;
  writeView(view, start, <u32>(after - start));
  return true;
}

function readNumber<T>(value: usize, end: usize, slot: usize): bool {
  const after = endOfNumber(value, end);
  if (after === 0) return false;
  const isNegative = load<u8>(value) === MINUS;
  let units: i64 = 0;
  let digitCount = 0;
  let divisor: i64 = 1;
  let isFraction = false;
  for (let at = value + <usize>isNegative; at < after; at++) {
    if (load<u8>(at) === POINT) isFraction = true;
    else {
      if (++digitCount > (isFloat<T>() ? DOUBLE_DIGITS_MAX : INTEGER_DIGITS_MAX)) return false;
      units = units * 10 + <i64>(load<u8>(at) - ZERO);
      if (isFraction) divisor *= 10;
    }
  }
  if (isFloat<T>()) store<f64>(slot, (<f64>units / <f64>divisor) * (isNegative ? -1 : 1));
  else store<i64>(slot, (isFraction ? units / divisor : units) * (isNegative ? -1 : 1));
  return true;
}
