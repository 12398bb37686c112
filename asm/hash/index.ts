// Hashes keys, a column at a time, into a u32 for each row. Tables index by its top bits.
import { mix, mixView } from "../common/hash";
import { get, isValid, orderedBits, put } from "../common/vector";
import { viewAt } from "../common/view";

const NULL_WORD: u64 = 0x5bd1e9955bd1e995;

// @inline
function mixValue<T>(hash: u64, values: usize, row: usize): u64 {
  if (isVector<T>()) return mixView(hash, viewAt(values, row));
  else if (isFloat<T>()) return mix(hash, orderedBits(get<f64>(values, row)));
  else return mix(hash, <u64>get<T>(values, row));
}

/** The high halves of two hashes, side by side. */
// @inline
function pairOf(first: u64, second: u64): u64 {
  return (first >>> 32) | (second & 0xffffffff00000000);
}

function hashAll<T>(values: usize, validity: usize, count: usize, isFirst: bool, hashes: usize): void {
  if (validity === 0 && isFirst) {
    let row: usize = 0;
    for (; !isVector<T>() && row + 4 <= count; row += 4) {
      const four = values + row * sizeof<T>();
      store<u64>(hashes + 4 * row, pairOf(mixValue<T>(0, four, 0), mixValue<T>(0, four, 1)));
      store<u64>(hashes + 4 * row, pairOf(mixValue<T>(0, four, 2), mixValue<T>(0, four, 3)), 8);
    }
    for (; row < count; row++) put<u32>(hashes, row, <u32>(mixValue<T>(0, values, row) >>> 32));
    return;
  }
  for (let row: usize = 0; row < count; row++) {
    // In the high half, the hash so far cannot cancel a small key.
    const sofar = isFirst ? 0 : (<u64>get<u32>(hashes, row)) << 32;
    const hash = isValid(validity, row) ? mixValue<T>(sofar, values, row) : mix(sofar, NULL_WORD);
    put<u32>(hashes, row, <u32>(hash >>> 32));
  }
}

/** Starts the hashes with a column, or folds one more into them. */
export function hashColumn(
  width: u32,
  isDouble: bool,
  values: usize,
  validity: usize,
  count: usize,
  isFirst: bool,
  hashes: usize,
): void {
  if (isDouble) hashAll<f64>(values, validity, count, isFirst, hashes);
  else if (width === 1) hashAll<u8>(values, validity, count, isFirst, hashes);
  else if (width === 8) hashAll<u64>(values, validity, count, isFirst, hashes);
  else hashAll<v128>(values, validity, count, isFirst, hashes);
}

/** Turns each u32 into a hash of it. Every step can be undone, so no two numbers share one. */
export function scrambleWords(words: usize, count: usize): void {
  for (const end = words + 4 * count; words < end; words += 16) {
    const products = i32x4.mul(v128.load(words), i32x4.splat(0x9e3779b1));
    v128.store(words, i32x4.mul(v128.xor(products, i32x4.shr_u(products, 15)), i32x4.splat(0x85ebca6b)));
  }
}

/** The top bits of each hash as an i64, to index a bitmap. */
export function topBits(hashes: usize, count: usize, bits: u32, target: usize): void {
  for (let row: usize = 0; row < count; row++) put<u64>(target, row, get<u32>(hashes, row) >>> (32 - bits));
}
