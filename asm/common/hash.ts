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
  let left = hash + <u64>length;
  let right = MULTIPLIER;
  // Long steps make the number of turns easier to predict. Words past the end are the last one again.
  const last = bytes + length - 8;
  for (let word = bytes; word < last + 8; word += 32) {
    left = stir(stir(left, load<u64>(min(word, last))), load<u64>(min(word + 16, last)));
    right = stir(stir(right, load<u64>(min(word + 8, last))), load<u64>(min(word + 24, last)));
  }
  return mix(left, right * MULTIPLIER);
}

// @inline
function stir(state: u64, word: u64): u64 {
  return rotl<u64>((state ^ word) * MULTIPLIER, 29);
}
