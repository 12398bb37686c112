// A table for any keys. A chain holds the rows of one 32-bit hash, so a match still has to compare keys.
import { after, hashIn, homeOf, slotOf, TOUCH_COUNT, touch } from "../common/slots";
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
      // One branch for both tests: whether a key is there is hard to predict, and whether it collides is not.
      while ((<u32>(slot !== 0) & <u32>(hashIn(slot) !== hash)) !== 0) {
        position = after(position, bits);
        slot = get<u64>(slots, position);
      }
      put<u32>(chains, row, <u32>slot);
    }
  }
}
