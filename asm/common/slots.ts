// Open-addressing tables of `2 ** bits` slots. A slot has a key's 32-bit hash in its high half and the address
// of a row in its low half, or is 0. A key's home is the top bits of its hash, so slots lie in hash order.
import { get, put } from "./vector";

/** Slots are touched this many at a time: enough misses to overlap, and few enough to stay in the cache. */
export const TOUCH_COUNT: usize = 256;

// @inline
export function homeOf(hash: u32, bits: u32): u32 {
  return hash >>> (32 - bits);
}

// @inline
export function after(position: u32, bits: u32): u32 {
  return (position + 1) & ((1 << bits) - 1);
}

// @inline
export function slotOf(hash: u32, row: u32): u64 {
  return ((<u64>hash) << 32) | <u64>row;
}

// @inline
export function hashIn(slot: u64): u32 {
  return <u32>(slot >>> 32);
}

/** Whether a slot is taken by another hash. It is one test, since whether a slot is empty is hard to predict. */
// @inline
export function isOther(slot: u64, hash: u32): bool {
  return select<u32>(hashIn(slot), hash, slot !== 0) !== hash;
}

/**
 * WebAssembly has no prefetch, but the loads of a loop with no branch overlap just as well.
 * They are stored in `sink` only so that the compiler keeps them.
 */
// @inline
export function touch(slots: usize, bits: u32, skip: u32, hashes: usize, start: usize, end: usize, sink: usize): void {
  for (let row = start; row < end; row++) {
    put<u32>(sink, row, <u32>get<u64>(slots, homeOf(get<u32>(hashes, row) << skip, bits)));
  }
}
