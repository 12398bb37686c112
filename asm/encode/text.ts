// Text as a JSON string, and bytes as a string of hex digits.
import { QUOTE, writeByte } from "../common/digits";

const BACKSLASH: u8 = 0x5c;
const SPACE: u8 = 0x20;
/** `\u00`, as a little-endian word. */
const UNICODE_ESCAPE: u32 = 0x3030755c;
const ESCAPE_BYTES_MAX: u64 = 6;
/** The letter that follows the backslash for each byte from backspace to carriage return. Vertical tab has none. */
const SHORT_ESCAPES = memory.data<u8>([0x62, 0x74, 0x6e, 0, 0x66, 0x72]);
const BACKSPACE: u32 = 8;
const CARRIAGE_RETURN: u32 = 13;

/** A bit for each of the first `count` bytes, of sixteen, that must be escaped. */
// @inline
function escapesIn(block: v128, count: usize): u32 {
  const quotes = i8x16.eq(block, i8x16.splat(QUOTE));
  const backslashes = i8x16.eq(block, i8x16.splat(BACKSLASH));
  const controls = i8x16.lt_u(block, i8x16.splat(SPACE));
  return i8x16.bitmask(v128.or(v128.or(quotes, backslashes), controls)) & ((1 << (<u32>min<usize>(count, 16))) - 1);
}

/** At least the bytes that `writeText` writes between its quotes. */
// @inline
export function measureText(bytes: usize, length: usize): u64 {
  let escapeCount: u64 = 0;
  for (let offset: usize = 0; offset < length; offset += 16) {
    escapeCount += popcnt(escapesIn(v128.load(bytes + offset), length - offset));
  }
  return <u64>length + escapeCount * (ESCAPE_BYTES_MAX - 1);
}

// @inline
export function writeText(output: usize, bytes: usize, length: usize): usize {
  let target = writeByte(output, QUOTE);
  for (let offset: usize = 0; offset < length; ) {
    const block = v128.load(bytes + offset);
    v128.store(target, block);
    const escapes = escapesIn(block, length - offset);
    if (escapes === 0) {
      target += min<usize>(length - offset, 16);
      offset += 16;
    } else {
      const plainCount = <usize>ctz(escapes);
      target = writeEscape(target + plainCount, load<u8>(bytes + offset + plainCount));
      offset += plainCount + 1;
    }
  }
  return writeByte(target, QUOTE);
}

function writeEscape(output: usize, byte: u32): usize {
  if (byte >= SPACE) return writeByte(writeByte(output, BACKSLASH), <u8>byte);
  const letter = byte >= BACKSPACE && byte <= CARRIAGE_RETURN ? load<u8>(SHORT_ESCAPES + byte - BACKSPACE) : 0;
  if (letter !== 0) return writeByte(writeByte(output, BACKSLASH), <u8>letter);
  store<u32>(output, UNICODE_ESCAPE);
  v128.store(output + 4, hexDigits(i8x16.splat(<i8>byte)));
  return output + <usize>ESCAPE_BYTES_MAX;
}

export function writeHex(output: usize, bytes: usize, length: usize): usize {
  const digits = writeByte(output, QUOTE);
  for (let offset: usize = 0; offset < length; offset += 8) {
    v128.store(digits + 2 * offset, hexDigits(v128.load(bytes + offset)));
  }
  return writeByte(digits + 2 * length, QUOTE);
}

/** Two lower-case digits for each of the block's first eight bytes. */
// @inline
function hexDigits(block: v128): v128 {
  const bytes = i16x8.extend_low_i8x16_u(block);
  const nibbles = v128.or(i16x8.shr_u(bytes, 4), i16x8.shl(v128.and(bytes, i16x8.splat(15)), 8));
  return i8x16.swizzle(i64x2(0x3736353433323130, 0x6665646362613938), nibbles);
}
