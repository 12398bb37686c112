// Tests a block, as it is stored, against a bitmap with a bit for each integer from `first` and then a clear one.
import { get, put } from "../common/vector";
import { maxOf, minOf, stepOf, widthOf } from "./entry";

/** Looking through more of a bitmap than this would cost more than testing the block. */
const SEARCH_BITS_MAX: u64 = 1 << 17;

// @inline
export function bitAt(bitmap: usize, bit: u32): u32 {
  return (get<u32>(bitmap, bit >>> 5) >>> bit) & 1;
}

/** False if no integer of the block's range is in the set. That range must overlap the bitmap's. */
export function mayMeetSet(entry: usize, bitmap: usize, first: i64, bitCount: u32): bool {
  const low = <u64>(max(minOf(entry), first) - first);
  const high = min<u64>(maxOf(entry) - first, bitCount);
  if (high - low > SEARCH_BITS_MAX) return true;
  for (let word = <u32>low >>> 5; word <= <u32>high >>> 5; word++) {
    if (get<u32>(bitmap, word) !== 0) return true;
  }
  return false;
}

// @inline
function isMember<Narrow, Wide>(number: usize, bitmap: usize, start: Wide, step: Wide, bitCount: u32): u32 {
  const offset = step === 1 ? start + <Wide>load<Narrow>(number) : start + step * <Wide>load<Narrow>(number);
  return bitAt(bitmap, <u32>min<Wide>(offset, bitCount));
}

// @inline
function maskAll<Narrow, Wide>(
  numbers: usize,
  bitmap: usize,
  start: Wide,
  step: Wide,
  bitCount: u32,
  count: usize,
  mask: usize,
): void {
  const width = sizeof<Narrow>();
  for (let flags = mask; flags < mask + count; flags += 4) {
    let members = isMember<Narrow, Wide>(numbers, bitmap, start, step, bitCount);
    members |= isMember<Narrow, Wide>(numbers + width, bitmap, start, step, bitCount) << 8;
    members |= isMember<Narrow, Wide>(numbers + 2 * width, bitmap, start, step, bitCount) << 16;
    members |= isMember<Narrow, Wide>(numbers + 3 * width, bitmap, start, step, bitCount) << 24;
    store<u32>(flags, load<u32>(flags) & members);
    numbers += 4 * width;
  }
}

function maskBlock<Narrow>(
  entry: usize,
  numbers: usize,
  bitmap: usize,
  first: i64,
  bitCount: u32,
  count: usize,
  mask: usize,
): void {
  const start = minOf(entry) - first;
  // The usual case needs no multiplying, and no more than 32 bits.
  const isSimple = stepOf(entry) === 1 && <u64>(maxOf(entry) - minOf(entry)) < <u64>(1 << 30);
  if (isSimple) maskAll<Narrow, u32>(numbers, bitmap, <u32>start, 1, bitCount, count, mask);
  else maskAll<Narrow, u64>(numbers, bitmap, start, stepOf(entry), bitCount, count, mask);
}

/** One-byte numbers have 256 answers, which fit in two registers and are looked up sixteen rows at a time. */
function maskBytes(
  entry: usize,
  numbers: usize,
  bitmap: usize,
  first: i64,
  bitCount: u32,
  count: usize,
  mask: usize,
  work: usize,
): void {
  memory.fill(work, 0, 32);
  const last = <u32>(<u64>(maxOf(entry) - minOf(entry)) / stepOf(entry));
  for (let number: u32 = 0; number <= min<u32>(last, 255); number++) {
    const bit = bitAt(bitmap, <u32>min<u64>(minOf(entry) - first + stepOf(entry) * number, bitCount));
    put<u32>(work, number >>> 5, get<u32>(work, number >>> 5) | (bit << number));
  }
  const low = v128.load(work);
  const high = v128.load(work, 16);
  const bitOfByte = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  for (let row: usize = 0; row < count; row += 16) {
    const sixteen = v128.load(numbers + row);
    const byte = i8x16.shr_u(sixteen, 3);
    const answers = v128.or(i8x16.swizzle(low, byte), i8x16.swizzle(high, i8x16.sub(byte, i8x16.splat(16))));
    const wanted = i8x16.swizzle(bitOfByte, v128.and(sixteen, i8x16.splat(7)));
    v128.store(mask + row, v128.and(v128.load(mask + row), i8x16.eq(v128.and(answers, wanted), wanted)));
  }
}

/** Clears the mask of each row that is not in the set. The block's range overlaps the bitmap's. `work` has 32 bytes. */
export function testSet(
  entry: usize,
  numbers: usize,
  bitmap: usize,
  first: i64,
  bitCount: u32,
  count: usize,
  mask: usize,
  work: usize,
): void {
  const width = widthOf(entry);
  if (width === 1) maskBytes(entry, numbers, bitmap, first, bitCount, count, mask, work);
  else if (width === 2) maskBlock<u16>(entry, numbers, bitmap, first, bitCount, count, mask);
  else if (width === 4) maskBlock<u32>(entry, numbers, bitmap, first, bitCount, count, mask);
  else if (width === 8) maskBlock<u64>(entry, numbers, bitmap, first, bitCount, count, mask);
  else if (bitAt(bitmap, <u32>min<u64>(minOf(entry) - first, bitCount)) === 0) memory.fill(mask, 0, count);
}

/** Restates a set of merged codes for `count` of a segment's own, whose merged codes are in `codeMap`. */
export function localSet(codeMap: usize, count: u32, bitmap: usize, first: i64, bitCount: u32, target: usize): void {
  for (let code: u32 = 0; code < count; code++) {
    const bit = bitAt(bitmap, <u32>min<u64>(get<i64>(codeMap, code) - first, bitCount));
    put<u32>(target, code >>> 5, get<u32>(target, code >>> 5) | (bit << code));
  }
}
