// A table for one integer key of modest range: a bit for each key, and a chain for each set bit.
// A key's chain is found by counting the set bits before its own, so there is no hashing and no collision.
import { get, isValid, put } from "../common/vector";

// @inline
function flush(word: usize, bits: u32, isShared: bool): void {
  const present = load<u32>(word);
  if ((present & bits) === bits) return;
  if (isShared) atomic.or<u32>(word, bits);
  else store<u32>(word, present | bits);
}

/** Sets bit `value - first` for each row. Neighbouring keys are set together, as atomic writes are slow. */
export function setBits(bitmap: usize, first: i64, values: usize, validity: usize, count: usize, isShared: bool): void {
  let word = bitmap;
  let bits: u32 = 0;
  for (let row: usize = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const bit = <u32>(get<i64>(values, row) - first);
    const next = bitmap + 4 * (bit >>> 5);
    if (next !== word) {
      flush(word, bits, isShared);
      word = next;
      bits = 0;
    }
    bits |= 1 << bit;
  }
  flush(word, bits, isShared);
}

/** Writes how many bits are set before each word, counting on from `before`, and returns the last count. */
export function rankBits(bitmap: usize, wordCount: usize, ranks: usize, before: u32): u32 {
  let total = before;
  for (let word: usize = 0; word < wordCount; word++) {
    put<u32>(ranks, word, total);
    total += popcnt(get<u32>(bitmap, word));
  }
  return total;
}

/** A key's place among the chains, from 1. Place 0 holds no chain and stands for every absent key. */
// @inline
export function placeOf(bitmap: usize, ranks: usize, bit: u32): u32 {
  const upToBit = get<u32>(bitmap, bit >>> 5) << ~bit;
  return (get<u32>(ranks, bit >>> 5) + popcnt(upToBit)) & <u32>(<i32>upToBit >> 31);
}

/** With `ranks` 0, every key has a place of its own, which suits keys that fill most of their range. */
export function linkDense(
  bitmap: usize,
  ranks: usize,
  heads: usize,
  first: i64,
  values: usize,
  validity: usize,
  rows: usize,
  count: usize,
  mayRace: bool,
): void {
  for (let index: usize = 0; index < count; index++) {
    if (!isValid(validity, index)) continue;
    const bit = <u32>(get<i64>(values, index) - first);
    const head = heads + 4 * (ranks === 0 ? bit : placeOf(bitmap, ranks, bit));
    const row = get<u32>(rows, index);
    if (mayRace) {
      store<u32>(row, atomic.xchg<u32>(head, row));
    } else {
      store<u32>(row, load<u32>(head));
      store<u32>(head, row);
    }
  }
}

/** Writes each key's chain, or 0. Keys out of range read the clear bit, or the empty place, at `bitCount`. */
export function findDense(
  bitmap: usize,
  ranks: usize,
  heads: usize,
  first: i64,
  bitCount: u32,
  values: usize,
  count: usize,
  chains: usize,
): void {
  if (ranks === 0) {
    for (let row: usize = 0; row < count; row++) {
      put<u32>(chains, row, get<u32>(heads, <u32>min<u64>(get<i64>(values, row) - first, bitCount)));
    }
    return;
  }
  for (let row: usize = 0; row < count; row++) {
    const bit = <u32>min<u64>(get<i64>(values, row) - first, bitCount);
    put<u32>(chains, row, get<u32>(heads, placeOf(bitmap, ranks, bit)));
  }
}

/** Appends `value - first` to each number as a digit of `size` values. One out of range makes it negative for good. */
export function appendDigit(values: usize, first: i64, size: u32, count: usize, numbers: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const digit = <u64>(get<i64>(values, row) - first);
    put<i64>(numbers, row, select<i64>(get<i64>(numbers, row) * size + <i64>digit, -1, digit < size));
  }
}
