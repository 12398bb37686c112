// Packs keys into unsigned words that order as the keys do.
import { mixView } from "../common/hash";
import { get, orderedBits, put } from "../common/vector";
import { bytesOf, firstDifference, lengthOf, viewAt } from "../common/view";

const BOOLEAN: u32 = 0;
const INTEGER: u32 = 1;
const DOUBLE: u32 = 2;
const PREFIX: u32 = 3;
const HASH: u32 = 4;

// @inline
function codeOf(coding: u32, values: usize, row: usize): u64 {
  if (coding === BOOLEAN) return get<u8>(values, row);
  if (coding === INTEGER) return get<u64>(values, row);
  if (coding === DOUBLE) return orderedBits(get<f64>(values, row));
  if (coding === PREFIX) return bswap(load<u64>(bytesOf(viewAt(values, row))));
  return mixView(0, viewAt(values, row));
}

// @inline
function pack(
  coding: u32,
  values: usize,
  validity: usize,
  count: usize,
  base: u64,
  flip: u64,
  left: u64,
  right: u64,
  words: usize,
): void {
  // The part at the top of a word is its first, and replaces whatever the word held.
  const kept: u64 = right === 0 ? 0 : u64.MAX_VALUE;
  for (let row: usize = 0; row < count; row++) {
    let bits = (((codeOf(coding, values, row) - base) ^ flip) << left) >>> right;
    if (validity !== 0) bits *= get<u8>(validity, row);
    put<u64>(words, row, (get<u64>(words, row) & kept) | bits);
  }
}

/** Adds `((code - base) ^ flip) << left >>> right` to each word, or no bits for a NULL. */
export function packKey(
  coding: u32,
  values: usize,
  validity: usize,
  count: usize,
  base: u64,
  flip: u64,
  left: u32,
  right: u32,
  words: usize,
): void {
  if (coding === BOOLEAN) pack(BOOLEAN, values, validity, count, base, flip, left, right, words);
  else if (coding === INTEGER) pack(INTEGER, values, validity, count, base, flip, left, right, words);
  else if (coding === DOUBLE) pack(DOUBLE, values, validity, count, base, flip, left, right, words);
  else if (coding === PREFIX) pack(PREFIX, values, validity, count, base, flip, left, right, words);
  else pack(HASH, values, validity, count, base, flip, left, right, words);
}

/** How many leading bytes two views share. */
export function commonPrefixLength(left: usize, right: usize): u32 {
  const length = <usize>min(lengthOf(left), lengthOf(right));
  return <u32>min(length, firstDifference(bytesOf(left), bytesOf(right), length));
}

/**
 * Packs into the first word of adjacent rows, from bit `right` down, the bytes that follow `length` bytes of the view
 * `prefix`. A string that does not start with those gets the least or the greatest bits, so the order is the same.
 */
export function packPastPrefix(
  first: usize,
  rowBytes: usize,
  count: usize,
  offset: usize,
  prefix: usize,
  length: usize,
  flip: u64,
  right: u32,
): void {
  const prefixBytes = bytesOf(prefix);
  const kept = ~(u64.MAX_VALUE >>> right);
  for (let row = first; row < first + count * rowBytes; row += rowBytes) {
    const bytes = bytesOf(row + offset);
    const ownLength = <usize>lengthOf(row + offset);
    const compared = min(ownLength, length);
    const difference = firstDifference(bytes, prefixBytes, compared);
    let code: u64 = 0;
    if (difference < compared) {
      if (load<u8>(bytes + difference) > load<u8>(prefixBytes + difference)) code = u64.MAX_VALUE;
    } else if (ownLength > length) {
      const missingBits = 64 - 8 * <u64>min<usize>(ownLength - length, 8);
      code = bswap(load<u64>(bytes + length)) & (u64.MAX_VALUE << missingBits);
    }
    store<u64>(row, (load<u64>(row) & kept) | ((code ^ flip) >>> right));
  }
}

/** Empties the stored views of NULL rows, so that they tie. */
export function clearNullViews(validity: usize, rows: usize, offset: usize, count: usize): void {
  for (let row: usize = 0; row < count; row++) {
    if (get<u8>(validity, row) === 0) v128.store(<usize>get<u32>(rows, row) + offset, i64x2.splat(0));
  }
}
