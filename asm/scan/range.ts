// Tests a range on a block as it is stored, sixteen narrow numbers at a time.
import { get, put } from "../common/vector";
import { maxOf, minOf, stepOf, widthOf } from "./entry";

export enum Verdict {
  none,
  some,
  all,
}

/** From its entry alone, how many of a block's values are in the range. */
export function overlap(entry: usize, low: i64, high: i64): Verdict {
  if (low > high || high < minOf(entry) || low > maxOf(entry)) return Verdict.none;
  return low <= minOf(entry) && high >= maxOf(entry) ? Verdict.all : Verdict.some;
}

/** A number is in range when, less the range's start, it is at most the range's span without sign. */
// @inline
function within<Narrow>(numbers: usize, start: v128, span: v128): v128 {
  return v128.le<Narrow>(v128.sub<Narrow>(v128.load(numbers), start), span);
}

// @inline
function withinSixteen<Narrow>(numbers: usize, start: v128, span: v128): v128 {
  const first = within<Narrow>(numbers, start, span);
  if (sizeof<Narrow>() === 1) return first;
  const second = within<Narrow>(numbers + 16, start, span);
  if (sizeof<Narrow>() === 2) return i8x16.narrow_i16x8_s(first, second);
  const lastEight = i16x8.narrow_i32x4_s(
    within<Narrow>(numbers + 32, start, span),
    within<Narrow>(numbers + 48, start, span),
  );
  return i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(first, second), lastEight);
}

function narrowMask<Narrow>(numbers: usize, start: u64, span: u64, negate: bool, count: usize, mask: usize): void {
  const starts = v128.splat<Narrow>(<Narrow>start);
  const spans = v128.splat<Narrow>(<Narrow>span);
  const flip = i8x16.splat(negate);
  for (let row: usize = 0; row < count; row += 16) {
    const passes = v128.xor(withinSixteen<Narrow>(numbers + row * sizeof<Narrow>(), starts, spans), flip);
    v128.store(mask + row, v128.and(v128.load(mask + row), passes));
  }
}

/** Clears the mask of each row that fails. The block's `overlap` must be `some`. */
export function testRange(
  entry: usize,
  numbers: usize,
  low: i64,
  high: i64,
  negate: bool,
  count: usize,
  mask: usize,
): void {
  const step = stepOf(entry);
  const lowOffset = <u64>(max(low, minOf(entry)) - minOf(entry));
  const start = lowOffset / step + <u64>(lowOffset % step !== 0);
  const last = <u64>(min(high, maxOf(entry)) - minOf(entry)) / step;
  if (start > last) {
    // The range falls between two steps.
    if (!negate) memory.fill(mask, 0, count);
    return;
  }
  const width = widthOf(entry);
  if (width === 1) narrowMask<u8>(numbers, start, last - start, negate, count, mask);
  else if (width === 2) narrowMask<u16>(numbers, start, last - start, negate, count, mask);
  else if (width === 4) narrowMask<u32>(numbers, start, last - start, negate, count, mask);
  else {
    for (let row: usize = 0; row < count; row++) {
      const isWithin = get<u64>(numbers, row) - start <= last - start;
      put<u8>(mask, row, get<u8>(mask, row) & <u8>(isWithin !== negate));
    }
  }
}

/** How many of `count` entries, `stride` bytes apart, come before the first whose block meets the range. */
export function countMissing(entry: usize, stride: i32, count: u32, low: i64, high: i64): u32 {
  let missing: u32 = 0;
  while (missing < count && overlap(entry + stride * missing, low, high) === Verdict.none) missing++;
  return missing;
}
