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
  let state = hash + <u64>length;
  for (let offset: usize = 0; offset + 8 < length; offset += 8) {
    state = rotl<u64>((state ^ load<u64>(bytes + offset)) * MULTIPLIER, 29);
  }
  // The last word overlaps the one before it, which spares a mask.
  return mix(state, load<u64>(bytes + length - 8));
}
