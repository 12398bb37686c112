// Tests a block, as it is stored, against a bitmap with a bit for each integer from `first` and then a clear one.
import { get, put } from "../common/vector";
import { loadFour } from "./decode";
import { maxOf, minOf, stepOf, widthOf } from "./entry";

/** Looking through more of a bitmap than this would cost more than testing the block. */
const SEARCH_BITS_MAX: u64 = 1 << 17;

/** A test needs five bytes of work space for each. */
const STRETCH_ROWS: usize = 256;

/** The bits that a register holds, and how many of them lie below the first of sixteen rows. */
const WINDOW_BITS: u32 = 128;
const WINDOW_BITS_BELOW: u32 = 16;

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

/** For each lane's place in a byte, that bit. */
// @inline
function bitsAt(places: v128): v128 {
  return i8x16.swizzle(i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0), places);
}

/** Writes the address of the byte for each of four numbers, and gives the places of their bits in those. */
// @inline
function locateFour<Narrow>(numbers: usize, bitmaps: v128, starts: v128, bitCounts: v128, addresses: usize): v128 {
  const bits = i32x4.min_u(i32x4.add(loadFour<Narrow>(numbers), starts), bitCounts);
  v128.store(addresses, i32x4.add(bitmaps, i32x4.shr_u(bits, 3)));
  return v128.and(bits, i32x4.splat(7));
}

// @inline
function fetchEight(addresses: usize): v128 {
  let bytes = v128.load8_splat(load<u32>(addresses));
  bytes = v128.load8_lane(load<u32>(addresses, 4), bytes, 1);
  bytes = v128.load8_lane(load<u32>(addresses, 8), bytes, 2);
  bytes = v128.load8_lane(load<u32>(addresses, 12), bytes, 3);
  bytes = v128.load8_lane(load<u32>(addresses, 16), bytes, 4);
  bytes = v128.load8_lane(load<u32>(addresses, 20), bytes, 5);
  bytes = v128.load8_lane(load<u32>(addresses, 24), bytes, 6);
  return v128.load8_lane(load<u32>(addresses, 28), bytes, 7);
}

/** For each lane's place in a bitmap, and the bitmap's byte that has it, whether that bit is set. */
// @inline
function areSet(bytes: v128, places: v128): v128 {
  const wanted = bitsAt(v128.and(places, i8x16.splat(7)));
  return i8x16.eq(v128.and(bytes, wanted), wanted);
}

/** Sums that a lane of 16 bits cannot hold become its least or greatest value. */
// @inline
function addToEight<Narrow>(numbers: usize, terms: v128): v128 {
  const high = i32x4.add(loadFour<Narrow>(numbers + 4 * sizeof<Narrow>()), terms);
  return i16x8.narrow_i32x4_s(i32x4.add(loadFour<Narrow>(numbers), terms), high);
}

/**
 * In a column that is more or less in order, the bits of sixteen rows are all in one load of the bitmap.
 * Gives up, with false, at the first rows for which they are not.
 */
// @inline
function maskClustered<Narrow>(
  numbers: usize,
  bitmap: usize,
  start: u32,
  bitCount: u32,
  count: usize,
  mask: usize,
): bool {
  if (bitCount < WINDOW_BITS) return false;
  for (let row: usize = 0; row < count; row += 16) {
    const sixteen = numbers + sizeof<Narrow>() * row;
    const firstBit = (start + <u32>load<Narrow>(sixteen) - WINDOW_BITS_BELOW) & ~7;
    const terms = i32x4.splat(start - firstBit);
    const high = addToEight<Narrow>(sixteen + 8 * sizeof<Narrow>(), terms);
    const places = i8x16.narrow_i16x8_s(addToEight<Narrow>(sixteen, terms), high);
    // The last place also stands for all beyond it.
    const areInside = i8x16.all_true(i8x16.lt_u(places, i8x16.splat(<i8>(WINDOW_BITS - 1))));
    if (!areInside || firstBit > bitCount - WINDOW_BITS) return false;
    const bytes = i8x16.swizzle(v128.load(bitmap + (firstBit >>> 3)), i8x16.shr_u(places, 3));
    v128.store(mask + row, v128.and(v128.load(mask + row), areSet(bytes, places)));
  }
  return true;
}

/** For a step of 1 and offsets of 32 bits. Only the fetching of the bitmap's bytes is done a row at a time. */
function maskNear<Narrow>(
  numbers: usize,
  bitmap: usize,
  start: u32,
  bitCount: u32,
  count: usize,
  mask: usize,
  work: usize,
): void {
  const width = sizeof<Narrow>();
  const bitmaps = i32x4.splat(bitmap);
  const starts = i32x4.splat(start);
  const bitCounts = i32x4.splat(bitCount);
  const wanted = work + 4 * STRETCH_ROWS;
  for (let first: usize = 0; first < count; first += STRETCH_ROWS) {
    const length = min(STRETCH_ROWS, count - first);
    if (maskClustered<Narrow>(numbers + width * first, bitmap, start, bitCount, length, mask + first)) continue;
    for (let row: usize = 0; row < length; row += 16) {
      const sixteen = numbers + width * (first + row);
      const addresses = work + 4 * row;
      const low = i16x8.narrow_i32x4_u(
        locateFour<Narrow>(sixteen, bitmaps, starts, bitCounts, addresses),
        locateFour<Narrow>(sixteen + 4 * width, bitmaps, starts, bitCounts, addresses + 16),
      );
      const high = i16x8.narrow_i32x4_u(
        locateFour<Narrow>(sixteen + 8 * width, bitmaps, starts, bitCounts, addresses + 32),
        locateFour<Narrow>(sixteen + 12 * width, bitmaps, starts, bitCounts, addresses + 48),
      );
      v128.store(wanted + row, bitsAt(i8x16.narrow_i16x8_u(low, high)));
    }
    for (let row: usize = 0; row < length; row += 16) {
      const bytes = i64x2.shuffle(fetchEight(work + 4 * row), fetchEight(work + 4 * row + 32), 0, 2);
      const isMember = i8x16.ne(v128.and(bytes, v128.load(wanted + row)), i8x16.splat(0));
      v128.store(mask + first + row, v128.and(v128.load(mask + first + row), isMember));
    }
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
  work: usize,
): void {
  const start = minOf(entry) - first;
  const step = stepOf(entry);
  if (sizeof<Narrow>() < 8 && step === 1 && <u64>(maxOf(entry) - minOf(entry)) < <u64>(1 << 30)) {
    maskNear<Narrow>(numbers, bitmap, <u32>start, bitCount, count, mask, work);
    return;
  }
  for (let row: usize = 0; row < count; row++) {
    const bit = <u32>min<u64>(start + step * <u64>get<Narrow>(numbers, row), bitCount);
    put<u8>(mask, row, get<u8>(mask, row) & <u8>bitAt(bitmap, bit));
  }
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
  for (let row: usize = 0; row < count; row += 16) {
    const sixteen = v128.load(numbers + row);
    const byte = i8x16.shr_u(sixteen, 3);
    const answers = v128.or(i8x16.swizzle(low, byte), i8x16.swizzle(high, i8x16.sub(byte, i8x16.splat(16))));
    v128.store(mask + row, v128.and(v128.load(mask + row), areSet(answers, sixteen)));
  }
}

/** Clears the mask of each row that is not in the set. The block's range overlaps the bitmap's. */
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
  else if (width === 2) maskBlock<u16>(entry, numbers, bitmap, first, bitCount, count, mask, work);
  else if (width === 4) maskBlock<u32>(entry, numbers, bitmap, first, bitCount, count, mask, work);
  else if (width === 8) maskBlock<u64>(entry, numbers, bitmap, first, bitCount, count, mask, work);
  else if (bitAt(bitmap, <u32>min<u64>(minOf(entry) - first, bitCount)) === 0) memory.fill(mask, 0, count);
}

/** Restates a set of merged codes for `count` of a segment's own, whose merged codes are in `codeMap`. */
export function localSet(codeMap: usize, count: u32, bitmap: usize, first: i64, bitCount: u32, target: usize): void {
  for (let code: u32 = 0; code < count; code++) {
    const bit = bitAt(bitmap, <u32>min<u64>(get<i64>(codeMap, code) - first, bitCount));
    put<u32>(target, code >>> 5, get<u32>(target, code >>> 5) | (bit << code));
  }
}
