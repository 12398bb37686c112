// Hashes of values, for tables in memory. Their high bits are the best mixed.
import { bytesOf, INLINE_BYTES_MAX, lengthOf } from "./view";

const MULTIPLIER: u64 = 0x9e3779b97f4a7c15;

/** Folds one word into a hash. */
// @inline
export function mix(hash: u64, word: u64): u64 {
  const product = (hash ^ word) * MULTIPLIER;
  return (product ^ (product >> 32)) * MULTIPLIER;
}

// @inline
export function mixView(hash: u64, view: usize): u64 {
  const length = <usize>lengthOf(view);
  if (length <= INLINE_BYTES_MAX) return mix(mix(hash, load<u64>(view)), load<u64>(view, 8));
  const bytes = bytesOf(view);
  if (length < 16) return mix(mix(hash + <u64>length, load<u64>(bytes)), load<u64>(bytes + length - 8));
  // Products of halves are quick four at a time. The salts differ with the place, so order counts, and the words
  // are added too, so a half that its salt cancels is not lost. Sixteens past the end are the last one again.
  const last = bytes + length - 16;
  let salts = i64x2(0x243f6a8885a308d3, 0x13198a2e03707344);
  let sums = i64x2.splat(0);
  for (let next = bytes; next < last + 16; next += 32) {
    const first = v128.xor(v128.load(min(next, last)), salts);
    salts = i64x2.add(salts, i64x2(0x452821e638d01377, 0x3e5466cf34e90c6d));
    const second = v128.xor(v128.load(min(next + 16, last)), salts);
    salts = i64x2.add(salts, i64x2(0x452821e638d01377, 0x3e5466cf34e90c6d));
    const lows = i32x4.shuffle(first, second, 0, 2, 4, 6);
    const highs = i32x4.shuffle(first, second, 1, 3, 5, 7);
    const products = i64x2.add(i64x2.extmul_low_i32x4_u(lows, highs), i64x2.extmul_high_i32x4_u(lows, highs));
    const words = i64x2.add(first, i32x4.shuffle(second, second, 1, 0, 3, 2));
    sums = i64x2.add(sums, i64x2.add(products, i64x2.shuffle(words, words, 1, 0)));
  }
  return mix(mix(hash + <u64>length, i64x2.extract_lane(sums, 0)), i64x2.extract_lane(sums, 1));
}
