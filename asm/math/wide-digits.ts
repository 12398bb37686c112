// Wide decimals, whose bytes `src/columns/decimal.ts` describes, to and from limbs: u32s of eight digits, lowest first.
// An exponent says which power of ten a digit is worth.
import { EIGHT_ZEROS, eightDigits, valueOfDigits, ZERO } from "../common/digits";
import { get, put } from "../common/vector";
import { bytesOf, copyBytes, lengthOf } from "../common/view";

export const LIMB_DIGITS = 8;
export const LIMB_BASE: u64 = 100_000_000;

const NEGATIVE_MARK: u8 = 0;
const ZERO_MARK: u8 = 1;
const POSITIVE_MARK: u8 = 2;
const HEADER_BYTES = 5;

// @inline
export function isNegative(view: usize): bool {
  return load<u8>(view, 4) === NEGATIVE_MARK;
}

/** Zero has none. */
// @inline
export function digitCountOf(view: usize): i32 {
  return max(<i32>lengthOf(view) - HEADER_BYTES - 1, 0);
}

/** The exponent just above the first digit. */
// @inline
export function pointOf(view: usize): i32 {
  return digitCountOf(view) === 0 ? 0 : bswap(load<i32>(bytesOf(view), 1)) ^ -i32(isNegative(view)) ^ i32.MIN_VALUE;
}

/** The exponent of the last digit. */
// @inline
export function lowestOf(view: usize): i32 {
  return pointOf(view) - digitCountOf(view);
}

// @inline
export function limbCountFor(digitCount: i32): i32 {
  return (digitCount + LIMB_DIGITS - 1) >> 3;
}

/** The magnitude in units of 10^`lowest`, which must leave out no digit. */
export function readLimbs(view: usize, lowest: i32, limbs: usize, count: i32): void {
  const digits = bytesOf(view) + HEADER_BYTES;
  const inversion = <u64>-i64(isNegative(view));
  for (let limb = 0, end = pointOf(view) - lowest; limb < count; limb++, end -= LIMB_DIGITS) {
    const first = max(end - LIMB_DIGITS, 0);
    const present = min(end, digitCountOf(view)) - first;
    let value: i64 = 0;
    if (present > 0) {
      const mask = u64.MAX_VALUE >> (64 - 8 * <u64>present);
      value = valueOfDigits(((load<u64>(digits + first) ^ inversion) & mask) | (EIGHT_ZEROS & ~mask), end - first);
    }
    put<u32>(limbs, limb, <u32>value);
  }
}

/**
 * Writes the number at `target`, and gives its length. It keeps the digits down to the exponent `keptLowest`, or
 * `significant` of them if that is more, and rounds half up. `text` has room for the digits of one limb more.
 */
export function writeWide(
  limbs: usize,
  count: i32,
  lowest: i32,
  hasMinus: bool,
  keptLowest: i32,
  significant: i32,
  text: usize,
  target: usize,
): u32 {
  store<u64>(text, EIGHT_ZEROS);
  for (let limb = 0; limb < count; limb++)
    put<u64>(text, count - limb, eightDigits(get<u32>(limbs, limb)) | EIGHT_ZEROS);
  const length = LIMB_DIGITS * (count + 1);
  let first = firstNonZero(text, length);
  let end = min(max(length - (keptLowest - lowest), significant > 0 ? first + significant : 0), length);
  if (end < length && load<u8>(text + end) >= ZERO + 5) {
    while (load<u8>(text + end - 1) === ZERO + 9) end--;
    store<u8>(text + end - 1, load<u8>(text + end - 1) + 1);
    first = min(first, end - 1);
  }
  if (first >= end) {
    store<u8>(target, ZERO_MARK);
    return 1;
  }
  end = pastLastNonZero(text, end);

  const byteCount = HEADER_BYTES + (end - first) + 1;
  store<i32>(target, bswap((lowest + length - first) ^ i32.MIN_VALUE), 1);
  copyBytes(target + HEADER_BYTES, text + first, end - first);
  store<u8>(target + byteCount - 1, 0);
  for (let offset = 0; hasMinus && offset < byteCount; offset += 16)
    v128.store(target + offset, v128.not(v128.load(target + offset)));
  store<u8>(target, hasMinus ? NEGATIVE_MARK : POSITIVE_MARK);
  return byteCount;
}

// @inline
function firstNonZero(text: usize, length: i32): i32 {
  for (let offset = LIMB_DIGITS; offset < length; offset += LIMB_DIGITS) {
    const digits = load<u64>(text + offset) ^ EIGHT_ZEROS;
    if (digits !== 0) return offset + <i32>(ctz(digits) >> 3);
  }
  return length;
}

/** There must be one. */
// @inline
function pastLastNonZero(text: usize, end: i32): i32 {
  while (load<u64>(text + end - LIMB_DIGITS) === EIGHT_ZEROS) end -= LIMB_DIGITS;
  return end - <i32>(clz(load<u64>(text + end - LIMB_DIGITS) ^ EIGHT_ZEROS) >> 3);
}
