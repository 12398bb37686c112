// Integers and fixed-point decimals as digits. Every writer returns the address after its text, and may
// overwrite a few bytes beyond it.

export const QUOTE: u8 = 0x22;
export const MINUS: u8 = 0x2d;
export const POINT: u8 = 0x2e;
export const ZERO: u8 = 0x30;
export const EIGHT_ZEROS: u64 = 0x3030303030303030;
export const TEN_TO_EIGHT: u64 = 100_000_000;

// @inline
export function writeByte(output: usize, byte: u8): usize {
  store<u8>(output, byte);
  return output + 1;
}

// @inline
export function writeSign(output: usize, isNegative: bool): usize {
  store<u8>(output, MINUS);
  return output + <usize>isNegative;
}

/** The digits of a number below 10^8, one in each byte, first digit lowest. Each step halves every lane at once. */
// @inline
export function eightDigits(value: u64): u64 {
  const myriads = (value * 109951163) >> 40;
  const quads = myriads | ((value - myriads * 10_000) << 32);
  const hundreds = ((quads * 10486) >> 20) & 0x0000007f0000007f;
  const pairs = hundreds | ((quads - hundreds * 100) << 16);
  const tens = ((pairs * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((pairs - tens * 10) << 8);
}

/** For a number below 10^8. */
// @inline
export function writeShort(output: usize, value: u64): usize {
  const digits = eightDigits(value);
  const leadingZeroBits = ctz(digits | ((<u64>1) << 56)) & 56;
  store<u64>(output, (digits | EIGHT_ZEROS) >> leadingZeroBits);
  return output + 8 - <usize>(leadingZeroBits >> 3);
}

/** The last `width` digits, at most eight, of a number below 10^8. */
// @inline
export function writePadded(output: usize, value: u64, width: usize): usize {
  store<u64>(output, (eightDigits(value) | EIGHT_ZEROS) >> (64 - 8 * <u64>width));
  return output + width;
}

/** The digits after a point, given in units of 10^-8: no trailing zeros, but at least one digit. */
// @inline
export function writeFraction(output: usize, units: u64): usize {
  const digits = eightDigits(units);
  store<u64>(output, digits | EIGHT_ZEROS);
  return output + 8 - <usize>(clz(digits | 1) >> 3);
}

export function writeUnsigned(output: usize, value: u64): usize {
  if (value < TEN_TO_EIGHT) return writeShort(output, value);
  const high = value / TEN_TO_EIGHT;
  return writePadded(writeUnsigned(output, high), value - high * TEN_TO_EIGHT, 8);
}

// @inline
export function writeInteger(output: usize, value: i64): usize {
  if (<u64>value < TEN_TO_EIGHT) return writeShort(output, value);
  return writeUnsigned(writeSign(output, value < 0), abs(value));
}

/** `units / 10^scale` in plain digits, with no trailing zeros and no point if it is whole. */
export function writeScaled(output: usize, units: u64, scale: i32): usize {
  if (units === 0) return writeByte(output, ZERO);
  let end = writeUnsigned(output, units);
  let fractionLength = scale;
  for (; fractionLength > 0 && load<u8>(end - 1) === ZERO; fractionLength--) end--;
  if (fractionLength === 0) return end;

  const wholeLength = <i32>(end - output) - fractionLength;
  const moved = wholeLength > 0 ? end - fractionLength : output;
  const gap = wholeLength > 0 ? 1 : 2 - wholeLength;
  for (let position = end; position > moved; position--) store<u8>(position - 1 + gap, load<u8>(position - 1));
  for (let offset = 0; offset < gap; offset++) store<u8>(moved + offset, ZERO);
  store<u8>(output + max(wholeLength, 1), POINT);
  return end + gap;
}

export function writeDecimal(output: usize, units: i64, scale: i32): usize {
  const digits = writeSign(writeByte(output, QUOTE), units < 0);
  return writeByte(writeScaled(digits, abs(units), scale), QUOTE);
}

/** How many of the eight characters in a word are digits, before one that is not. */
// @inline
export function leadingDigitCount(word: u64): usize {
  const values = word ^ EIGHT_ZEROS;
  return <usize>(ctz((values | (values + 0x7676767676767676)) & 0x8080808080808080) >> 3);
}

/** Of the first `count` characters, at least one. Each step joins every pair of lanes at once. */
// @inline
export function valueOfDigits(word: u64, count: usize): i64 {
  const digits = (word ^ EIGHT_ZEROS) << (64 - 8 * <u64>count);
  const pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
  const quads = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffff;
  return <u32>(quads * 10_000 + (quads >> 32));
}
