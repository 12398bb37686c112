// Finds the value at a path of keys and indexes in JSON text, without parsing the rest of it.
import { QUOTE } from "../common/digits";
import { firstDifference } from "../common/view";

/** What a search gives in place of a pointer. A key with escapes is hard, and left to a full parser. */
export const MISSING: usize = 0;
export const HARD: usize = 1;

export const BACKSLASH: u8 = 0x5c;
export const COMMA: u8 = 0x2c;
const COLON: u8 = 0x3a;
export const OPEN_BRACKET: u8 = 0x5b;
export const CLOSE_BRACKET: u8 = 0x5d;
const OPEN_BRACE: u8 = 0x7b;
const CLOSE_BRACE: u8 = 0x7d;
/** Turns a bracket into the matching brace. */
const BRACE_BIT: u8 = 0x20;

/** Each step of `path` is an i32: the length of the key that follows it, or the complement of an index. */
// @inline
export function locate(start: usize, end: usize, path: usize, stepCount: usize): usize {
  let at = skipSpace(start, end);
  for (let step: usize = 0; step < stepCount; step++) {
    const code = load<i32>(path);
    path += sizeof<i32>();
    if (byteAt(at, end) !== (code < 0 ? OPEN_BRACKET : OPEN_BRACE)) return MISSING;
    at = code < 0 ? findItem(at + 1, end, ~code) : findMember(at + 1, end, path, code);
    if (at <= HARD) return at;
    at = skipSpace(at, end);
    path += max(code, 0);
  }
  return at;
}

/**
 * Looks at 32 bytes at a time for the few that matter: brackets outside strings, strings that could be the key,
 * and backslashes. The key is not empty, and holds no quote or backslash.
 */
// @inline
function findMember(start: usize, end: usize, key: usize, keyLength: usize): usize {
  let found = valueIfKeyAt(start, end, key, keyLength);
  const initial = v128.load8_splat(key);
  let inString = i8x16.splat(0);
  let depth = 0;
  for (let block = start; found === MISSING && block < end; ) {
    const low = stringMask(block, inString);
    const high = stringMask(block + 16, lastLane(low));
    let marks = marksAt(block, low, initial, keyLength) | (marksAt(block + 16, high, initial, keyLength) << 16);
    let next = block + 32;
    inString = lastLane(high);
    for (; marks !== 0 && found === MISSING; marks &= marks - 1) {
      const at = block + <usize>ctz(marks);
      const byte = load<u8>(at);
      if (at >= end) break;
      if (byte === QUOTE) {
        if (depth === 0) found = valueIfKeyAt(at, end, key, keyLength);
      } else if (byte === BACKSLASH) {
        // An escaped quote would upset the mask, so start afresh after this string.
        next = skipSpace(closingQuote(at, end) + 1, end);
        if (depth === 0 && byteAt(next, end) === COLON) found = HARD;
        inString = i8x16.splat(0);
        break;
      } else {
        depth += (byte | BRACE_BIT) === OPEN_BRACE ? 1 : -1;
        if (depth < 0) return MISSING;
      }
    }
    block = next;
  }
  return found;
}

/** Sets the bytes from each opening quote up to its closing one: a running XOR of the quotes. */
// @inline
function stringMask(block: usize, before: v128): v128 {
  const none = i8x16.splat(0);
  let mask = i8x16.eq(v128.load(block), i8x16.splat(QUOTE));
  mask = v128.xor(mask, i64x2.shl(mask, 8));
  mask = v128.xor(mask, i64x2.shl(mask, 16));
  mask = v128.xor(mask, i64x2.shl(mask, 32));
  const carried = i8x16.shuffle(mask, none, 16, 16, 16, 16, 16, 16, 16, 16, 7, 7, 7, 7, 7, 7, 7, 7);
  return v128.xor(v128.xor(mask, carried), before);
}

// @inline
function lastLane(bytes: v128): v128 {
  return i8x16.shuffle(bytes, bytes, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15);
}

// @inline
function marksAt(block: usize, inString: v128, initial: v128, keyLength: usize): u32 {
  const bytes = v128.load(block);
  const braces = v128.or(bytes, i8x16.splat(BRACE_BIT));
  const isBracket = v128.or(i8x16.eq(braces, i8x16.splat(OPEN_BRACE)), i8x16.eq(braces, i8x16.splat(CLOSE_BRACE)));
  const matters = v128.bitselect(fitsKey(block, initial, keyLength), isBracket, inString);
  return i8x16.bitmask(v128.or(matters, i8x16.eq(bytes, i8x16.splat(BACKSLASH))));
}

/** Sets the quotes that are followed by the key's first letter, and by another quote at its length. */
// @inline
function fitsKey(block: usize, initial: v128, keyLength: usize): v128 {
  const quotes = i8x16.splat(QUOTE);
  const isQuoted = v128.and(i8x16.eq(v128.load(block), quotes), i8x16.eq(v128.load(block + keyLength, 1), quotes));
  return v128.and(isQuoted, i8x16.eq(v128.load(block, 1), initial));
}

/** A look that takes no note of structure, for the key of one `step` of a path. */
// @inline
export function mayHoldKey(start: usize, end: usize, step: usize): bool {
  const keyLength = <usize>load<u32>(step);
  const initial = v128.load8_splat(step, 4);
  let seen = i8x16.splat(0);
  for (let block = start; block < end; block += 16) {
    const isEscape = i8x16.eq(v128.load(block), i8x16.splat(BACKSLASH));
    seen = v128.or(seen, v128.or(fitsKey(block, initial, keyLength), isEscape));
  }
  return v128.any_true(seen);
}

// @inline
function valueIfKeyAt(at: usize, end: usize, key: usize, keyLength: usize): usize {
  const close = at + 1 + keyLength;
  if (byteAt(close, end) !== QUOTE || load<u8>(at) !== QUOTE) return MISSING;
  if (firstDifference(at + 1, key, keyLength) < keyLength) return MISSING;
  const colon = skipSpace(close + 1, end);
  return byteAt(colon, end) === COLON ? colon + 1 : MISSING;
}

// @inline
function findItem(at: usize, end: usize, index: i32): usize {
  for (let skipped = 0; skipped < index; skipped++) {
    at = skipValue(at, end);
    if (byteAt(at, end) !== COMMA) return MISSING;
    at++;
  }
  return byteAt(skipSpace(at, end), end) === CLOSE_BRACKET ? MISSING : at;
}

/** Gives the comma or closing mark that ends the value, or else `end`. */
export function skipValue(at: usize, end: usize): usize {
  for (let depth = 0; at < end; at++) {
    const byte = load<u8>(at);
    if (byte === QUOTE) at = closingQuote(at + 1, end);
    else if ((byte | BRACE_BIT) === OPEN_BRACE) depth++;
    else if ((byte | BRACE_BIT) === CLOSE_BRACE) {
      if (depth-- === 0) break;
    } else if (byte === COMMA && depth === 0) break;
  }
  return min(at, end);
}

/** From inside a string. At or past `end` if there is none. */
function closingQuote(inside: usize, end: usize): usize {
  let at = nextQuoteOrEscape(inside, end);
  while (byteAt(at, end) === BACKSLASH) at = nextQuoteOrEscape(at + 2, end);
  return at;
}

/** At or past `end` if there is none. */
// @inline
export function nextQuoteOrEscape(at: usize, end: usize): usize {
  for (; at < end; at += 16) {
    const bytes = v128.load(at);
    const found = i8x16.bitmask(v128.or(i8x16.eq(bytes, i8x16.splat(QUOTE)), i8x16.eq(bytes, i8x16.splat(BACKSLASH))));
    if (found !== 0) return at + <usize>ctz(found);
  }
  return at;
}

// @inline
export function byteAt(at: usize, end: usize): u8 {
  return select<u8>(load<u8>(at), 0, at < end);
}

// @inline
export function skipSpace(at: usize, end: usize): usize {
  while (load<u8>(at) <= 0x20 && at < end) at++;
  return at;
}

/** A value that is the whole text ends with it. Any other that does so may have been cut short. */
// @inline
export function endsValue(at: usize, end: usize, isRoot: bool): bool {
  const next = skipSpace(at, end);
  const byte = byteAt(next, end);
  return isRoot ? next === end : byte === COMMA || (byte | BRACE_BIT) === CLOSE_BRACE;
}
