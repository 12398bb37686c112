// Decodes a block's content into a vector: all of it, or with `rows` just those listed. Only a row's place in its
// block counts, so a list may number rows from the start of the segment.
import { get, put } from "../common/vector";
import { viewAt, writeView } from "../common/view";
import { BLOCK_ROWS } from "./entry";

// @inline
function placeAt(rows: usize, position: usize): usize {
  return get<u32>(rows, position) % BLOCK_ROWS;
}

export function decodeValidity(bits: usize, rows: usize, count: usize, target: usize): void {
  if (rows === 0) {
    for (let byte: usize = 0; byte * 8 < count; byte++) {
      // Copy the byte eight times, keep one bit of each copy, and carry that bit to the top of its byte.
      const spread = (<u64>load<u8>(bits + byte) * 0x0101010101010101) & 0x8040201008040201;
      put<u64>(target, byte, ((spread + 0x7f7f7f7f7f7f7f7f) >>> 7) & 0x0101010101010101);
    }
    return;
  }
  for (let position: usize = 0; position < count; position++) {
    const row = placeAt(rows, position);
    put<u8>(target, position, (load<u8>(bits + (row >>> 3)) >>> <u8>(row & 7)) & 1);
  }
}

// @inline
export function loadFour<Narrow>(numbers: usize): v128 {
  if (sizeof<Narrow>() === 1) return i32x4.extend_low_i16x8_u(v128.load8x8_u(numbers));
  else if (sizeof<Narrow>() === 2) return v128.load16x4_u(numbers);
  else return v128.load(numbers);
}

/** The compiler unrolls nothing, and with one row a turn the loop would cost as much as its work. */
// @inline
function decodeListed<Narrow>(numbers: usize, first: i64, step: u64, rows: usize, count: usize, target: usize): void {
  const end = rows + 4 * count;
  for (; rows + 16 <= end; rows += 16) {
    store<i64>(target, first + step * <u64>get<Narrow>(numbers, load<u32>(rows) % BLOCK_ROWS));
    store<i64>(target, first + step * <u64>get<Narrow>(numbers, load<u32>(rows, 4) % BLOCK_ROWS), 8);
    store<i64>(target, first + step * <u64>get<Narrow>(numbers, load<u32>(rows, 8) % BLOCK_ROWS), 16);
    store<i64>(target, first + step * <u64>get<Narrow>(numbers, load<u32>(rows, 12) % BLOCK_ROWS), 24);
    target += 32;
  }
  for (; rows < end; rows += 4) {
    store<i64>(target, first + step * <u64>get<Narrow>(numbers, placeAt(rows, 0)));
    target += 8;
  }
}

function decode<Narrow>(numbers: usize, first: i64, step: u64, rows: usize, count: usize, target: usize): void {
  if (rows !== 0) {
    // Products of 64 bits are slow, and most steps are 1.
    if (step === 1) decodeListed<Narrow>(numbers, first, 1, rows, count, target);
    else decodeListed<Narrow>(numbers, first, step, rows, count, target);
  } else if (sizeof<Narrow>() === 8 || step > u32.MAX_VALUE) {
    for (let row: usize = 0; row < count; row++) put<i64>(target, row, first + step * <u64>get<Narrow>(numbers, row));
  } else {
    const firsts = i64x2.splat(first);
    const steps = i32x4.splat(<u32>step);
    for (const end = target + 8 * count; target < end; target += 32) {
      const four = loadFour<Narrow>(numbers);
      v128.store(target, i64x2.add(firsts, i64x2.extmul_low_i32x4_u(four, steps)));
      v128.store(target, i64x2.add(firsts, i64x2.extmul_high_i32x4_u(four, steps)), 16);
      numbers += 4 * sizeof<Narrow>();
    }
  }
}

/** Writes `first + step * number` for each row. */
export function decodeIntegers(
  width: u32,
  numbers: usize,
  first: i64,
  step: u64,
  rows: usize,
  count: usize,
  target: usize,
): void {
  if (width === 1) decode<u8>(numbers, first, step, rows, count, target);
  else if (width === 2) decode<u16>(numbers, first, step, rows, count, target);
  else if (width === 4) decode<u32>(numbers, first, step, rows, count, target);
  else if (width === 8) decode<u64>(numbers, first, step, rows, count, target);
  else for (let row: usize = 0; row < count; row += 2) v128.store(target + 8 * row, i64x2.splat(first));
}

/** Views into a byte list of `listCount` values. */
export function decodeViews(list: usize, listCount: usize, rows: usize, count: usize, target: usize): void {
  const bytes = list + 4 * (listCount + 1);
  for (let position: usize = 0; position < count; position++) {
    const row = rows === 0 ? position : placeAt(rows, position);
    const start = get<u32>(list, row);
    writeView(viewAt(target, position), bytes + start, get<u32>(list, row + 1) - start);
  }
}
