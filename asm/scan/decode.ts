// Decodes a block into a vector: all of it, or with `rows` just those listed.
import { get, put } from "../common/vector";
import { viewAt, writeView } from "../common/view";
import { minOf, stepOf, widthOf } from "./entry";

// @inline
function rowAt(rows: usize, position: usize): usize {
  return rows === 0 ? position : <usize>get<u32>(rows, position);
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
    const row = get<u32>(rows, position);
    put<u8>(target, position, (load<u8>(bits + (row >>> 3)) >>> <u8>(row & 7)) & 1);
  }
}

// @inline
function loadFour<Narrow>(numbers: usize): v128 {
  if (sizeof<Narrow>() === 1) return i32x4.extend_low_i16x8_u(v128.load8x8_u(numbers));
  else if (sizeof<Narrow>() === 2) return v128.load16x4_u(numbers);
  else return v128.load(numbers);
}

function decode<Narrow>(numbers: usize, first: i64, step: u64, rows: usize, count: usize, target: usize): void {
  if (rows !== 0) {
    for (let position: usize = 0; position < count; position++) {
      put<i64>(target, position, first + step * <u64>get<Narrow>(numbers, get<u32>(rows, position)));
    }
  } else if (sizeof<Narrow>() === 8 || step > u32.MAX_VALUE) {
    for (let row: usize = 0; row < count; row++) put<i64>(target, row, first + step * <u64>get<Narrow>(numbers, row));
  } else {
    const firsts = i64x2.splat(first);
    const steps = i32x4.splat(<u32>step);
    for (let row: usize = 0; row < count; row += 4) {
      const four = loadFour<Narrow>(numbers + row * sizeof<Narrow>());
      v128.store(target + row * 8, i64x2.add(firsts, i64x2.extmul_low_i32x4_u(four, steps)));
      v128.store(target + row * 8, i64x2.add(firsts, i64x2.extmul_high_i32x4_u(four, steps)), 16);
    }
  }
}

function repeat(value: i64, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row += 2) v128.store(target + row * 8, i64x2.splat(value));
}

/** `factor` brings a segment's decimals to the table's scale. */
export function decodeIntegers(
  entry: usize,
  numbers: usize,
  factor: i64,
  rows: usize,
  count: usize,
  target: usize,
): void {
  const width = widthOf(entry);
  const first = minOf(entry) * factor;
  const step = stepOf(entry) * factor;
  if (width === 0) repeat(first, count, target);
  else if (width === 1) decode<u8>(numbers, first, step, rows, count, target);
  else if (width === 2) decode<u16>(numbers, first, step, rows, count, target);
  else if (width === 4) decode<u32>(numbers, first, step, rows, count, target);
  else decode<u64>(numbers, first, step, rows, count, target);
}

/** Adding an integer below 2^51 to the bits of this double adds it to the double, which converts two at a time. */
const CONVERSION_BIAS: f64 = 6755399441055744.0;

/** Turns integers into doubles in place. It divides, since multiplying by a reciprocal would not be exact. */
export function divideToDoubles(values: usize, count: usize, divisor: f64): void {
  const bias = f64x2.splat(CONVERSION_BIAS);
  const divisors = f64x2.splat(divisor);
  const divides = divisor !== 1;
  for (let pair = values; pair < values + count * 8; pair += 16) {
    const whole = f64x2.sub(i64x2.add(v128.load(pair), bias), bias);
    v128.store(pair, divides ? f64x2.div(whole, divisors) : whole);
  }
}

/** Turns ordered bits back into doubles, in place. */
export function unorderDoubles(values: usize, count: usize): void {
  for (let pair = values; pair < values + count * 8; pair += 16) {
    const bits = v128.load(pair);
    v128.store(pair, v128.xor(bits, i64x2.shr_u(i64x2.shr_s(bits, 63), 1)));
  }
}

/** Views into a byte list of `listCount` values. */
export function decodeViews(list: usize, listCount: usize, rows: usize, count: usize, target: usize): void {
  const bytes = list + 4 * (listCount + 1);
  for (let position: usize = 0; position < count; position++) {
    const row = rowAt(rows, position);
    const start = get<u32>(list, row);
    writeView(viewAt(target, position), bytes + start, get<u32>(list, row + 1) - start);
  }
}
