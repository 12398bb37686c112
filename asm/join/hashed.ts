// A table for any keys. A chain holds the rows of one 32-bit hash, so a match still has to compare keys.
import { after, hashIn, homeOf, isOther, slotOf, TOUCH_COUNT, touch } from "../common/slots";
import { get, isValid, put } from "../common/vector";

/** Returns the row that was first in the chain, or 0. */
// @inline
function link(slots: usize, bits: u32, hash: u32, row: u32, isShared: bool): u32 {
  let position = homeOf(hash, bits);
  while (true) {
    const slot = slots + 8 * position;
    const present = load<u64>(slot);
    if (present !== 0 && hashIn(present) !== hash) {
      position = after(position, bits);
    } else if (!isShared) {
      store<u64>(slot, slotOf(hash, row));
      return <u32>present;
    } else if (atomic.cmpxchg<u64>(slot, present, slotOf(hash, row)) === present) {
      return <u32>present;
    }
  }
}

/** Returns whether any chain got a second row. `sink` has room for a u32 a row. */
export function linkHashed(
  slots: usize,
  bits: u32,
  hashes: usize,
  validity: usize,
  rows: usize,
  count: usize,
  isShared: bool,
  sink: usize,
): bool {
  let chained: u32 = 0;
  for (let start: usize = 0; start < count; start += TOUCH_COUNT) {
    const end = min(start + TOUCH_COUNT, count);
    touch(slots, bits, 0, hashes, start, end, sink);
    for (let index = start; index < end; index++) {
      if (!isValid(validity, index)) continue;
      const row = get<u32>(rows, index);
      const next = link(slots, bits, get<u32>(hashes, index), row, isShared);
      store<u32>(row, next);
      chained |= next;
    }
  }
  return chained !== 0;
}

/** Writes each hash's chain, or 0. */
export function findHashed(slots: usize, bits: u32, hashes: usize, count: usize, chains: usize): void {
  for (let start: usize = 0; start < count; start += TOUCH_COUNT) {
    const end = min(start + TOUCH_COUNT, count);
    touch(slots, bits, 0, hashes, start, end, chains);
    for (let row = start; row < end; row++) {
      const hash = get<u32>(hashes, row);
      let position = homeOf(hash, bits);
      let slot = get<u64>(slots, position);
      while (isOther(slot, hash)) {
        position = after(position, bits);
        slot = get<u64>(slots, position);
      }
      put<u32>(chains, row, <u32>slot);
    }
  }
}

/** A screen has a word for each eight slots. A hash sets up to three bits in its home's word. */
// @inline
function screenBitsOf(hash: u32): u32 {
  const mixed = hash * 0x9e3779b1;
  return (1 << hash) | (1 << (hash >>> 5)) | (1 << (mixed >>> 27));
}

export function fillScreen(slots: usize, bits: u32, screen: usize): void {
  for (let position: u32 = 0; position < <u32>(1 << bits); position++) {
    const slot = get<u64>(slots, position);
    // An empty slot changes its own word by nothing, which keeps the writes in order.
    const word = select<u32>(homeOf(hashIn(slot), bits), position, slot !== 0) >>> 3;
    put<u32>(screen, word, get<u32>(screen, word) | select<u32>(screenBitsOf(hashIn(slot)), 0, slot !== 0));
  }
}

/** Lists and counts the rows whose hash may be in the table, and empties every row's chain. */
export function listScreened(screen: usize, bits: u32, hashes: usize, count: usize, rows: usize, chains: usize): u32 {
  let passedCount: u32 = 0;
  for (let row: usize = 0; row < count; row++) {
    const hash = get<u32>(hashes, row);
    put<u32>(rows, passedCount, row);
    passedCount += <u32>((screenBitsOf(hash) & ~get<u32>(screen, homeOf(hash, bits - 3))) === 0);
  }
  memory.fill(chains, 0, 4 * count);
  return passedCount;
}
