// Doubles and floats as Java prints them: shortest digits, always a fraction, an exponent outside 10^-3 to 10^7.
import {
  POINT,
  QUOTE,
  TEN_TO_EIGHT,
  writeByte,
  writeFraction,
  writeInteger,
  writeScaled,
  writeShort,
  writeSign,
  writeUnsigned,
  ZERO,
} from "../common/digits";
import { decimalExponentOf, shortestDigits } from "./shortest";

const PLAIN_MIN: f64 = 1e-3;
const PLAIN_END: f64 = 1e7;
const LETTER_E: u8 = 0x45;
// Short texts, as little-endian words.
const NAN_TEXT: u32 = 0x4e614e;
const INFINITY_TEXT: u64 = 0x7974696e69666e49;

// @inline
export function writeDouble(output: usize, value: f64, powers: usize): usize {
  // At most one decimal of 15 digits reads back as a double, so one that does is the shortest but for its zeros.
  const magnitude = abs(value);
  const units = nearest(magnitude * 1e8);
  if (magnitude < PLAIN_END && (magnitude >= PLAIN_MIN || magnitude === 0) && units / 1e8 === magnitude) {
    const whole = <u64>magnitude;
    const point = writeShort(writeSign(output, reinterpret<i64>(value) < 0), whole);
    return writeFraction(writeByte(point, POINT), <u64>units - whole * TEN_TO_EIGHT);
  }
  return writeBinary(output, value, reinterpret<u64>(magnitude), 52, -1074, 3, powers);
}

export function writeFloat(output: usize, value: f64, powers: usize): usize {
  if (value === 0) return writeDouble(output, value, powers);
  return writeBinary(output, value, reinterpret<u32>(<f32>abs(value)), 23, -149, 8, powers);
}

/** `bits` are those of the magnitude, which is not zero. Significands below `tinyEnd` would yield only one digit. */
function writeBinary(
  output: usize,
  value: f64,
  bits: u64,
  fractionBits: u64,
  exponentMin: i32,
  tinyEnd: u64,
  powers: usize,
): usize {
  if (!isFinite(value)) return writeNonFinite(output, value);
  const hiddenBit = (<u64>1) << fractionBits;
  const fraction = bits & (hiddenBit - 1);
  const biasedExponent = <i32>(bits >> fractionBits);
  const exponent = exponentMin + max(biasedExponent - 1, 0);
  const startsBinade = fraction === 0 && biasedExponent > 1;
  const significand = biasedExponent === 0 ? fraction : fraction | hiddenBit;
  const isTiny = significand < tinyEnd;
  const digits = shortestDigits(isTiny ? 10 * significand : significand, exponent, startsBinade, powers);
  const decimalExponent = decimalExponentOf(exponent, startsBinade) - <i32>isTiny;

  const start = writeSign(output, value < 0);
  if (abs(value) < PLAIN_MIN || abs(value) >= PLAIN_END) return writeScientific(start, digits, decimalExponent);
  const end = writeScaled(start, digits, -decimalExponent);
  return value === trunc(value) ? writeByte(writeByte(end, POINT), ZERO) : end;
}

/** `digits` has at least two. */
function writeScientific(output: usize, digits: u64, exponent: i32): usize {
  let end = writeUnsigned(output + 1, digits);
  const fractionLength = <i32>(end - output) - 2;
  store<u8>(output, load<u8>(output + 1));
  store<u8>(output + 1, POINT);
  while (end > output + 3 && load<u8>(end - 1) === ZERO) end--;
  return writeInteger(writeByte(end, LETTER_E), exponent + fractionLength);
}

/** JSON has no number for these, so they are strings. */
function writeNonFinite(output: usize, value: f64): usize {
  const text = writeSign(writeByte(output, QUOTE), value < 0);
  store<u64>(text, isNaN(value) ? <u64>NAN_TEXT : INFINITY_TEXT);
  return writeByte(text + (isNaN(value) ? 3 : 8), QUOTE);
}
