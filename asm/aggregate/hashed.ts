// Groups with any keys, found by hash. The caller compares keys, and asks again for the rare rows that differ.
import { after, hashIn, homeOf, isOther, slotOf, TOUCH_COUNT, touch } from "../common/slots";
import { get, put } from "../common/vector";

/** A table this small is in the nearest cache. */
const NEAR_BITS_MAX: u32 = 12;

/**
 * Writes for each row the group that has its hash, passing over the first `misses` such groups.
 * A new group is the row's own entry of `adoptable` or, with none, the next row from `room` on. New groups are
 * listed in `added` and counted. A table for one partition skips the top `skip` bits, which its hashes share.
 */
export function findHashed(
  slots: usize,
  bits: u32,
  skip: u32,
  hashes: usize,
  count: usize,
  misses: u32,
  adoptable: usize,
  room: u32,
  rowBytes: u32,
  groups: usize,
  added: usize,
): u32 {
  if (misses > 0) return find(slots, bits, skip, hashes, count, misses, adoptable, room, rowBytes, groups, added);
  if (adoptable === 0) return find(slots, bits, skip, hashes, count, 0, 0, room, rowBytes, groups, added);
  return find(slots, bits, skip, hashes, count, 0, adoptable, 0, 0, groups, added);
}

// @inline
function find(
  slots: usize,
  bits: u32,
  skip: u32,
  hashes: usize,
  count: usize,
  misses: u32,
  adoptable: usize,
  room: u32,
  rowBytes: u32,
  groups: usize,
  added: usize,
): u32 {
  let addedCount: u32 = 0;
  for (let start: usize = 0; start < count; start += TOUCH_COUNT) {
    const end = min(start + TOUCH_COUNT, count);
    if (bits > NEAR_BITS_MAX) touch(slots, bits, skip, hashes, start, end, groups);
    for (let row = start; row < end; row++) {
      const hash = get<u32>(hashes, row);
      let position = homeOf(hash << skip, bits);
      let slot = get<u64>(slots, position);
      // Whether a group is new is hard to predict, so only a collision branches.
      let passed: u32 = 0;
      while (isOther(slot, hash) || (misses > 0 && slot !== 0 && passed++ < misses)) {
        position = after(position, bits);
        slot = get<u64>(slots, position);
      }
      const isNew = <u32>(slot === 0);
      const group = select<u32>(adoptable === 0 ? room : get<u32>(adoptable, row), <u32>slot, isNew);
      put<u64>(slots, position, slotOf(hash, group));
      put<u32>(groups, row, group);
      put<u32>(added, addedCount, row);
      addedCount += isNew;
      room += select<u32>(rowBytes, 0, isNew);
    }
  }
  return addedCount;
}

/** Fills a larger, empty table. Both are in hash order, so this reads and writes memory in order too. */
export function growSlots(slots: usize, bits: u32, larger: usize, largerBits: u32): void {
  for (let old: u32 = 0; old < <u32>(1 << bits); old++) {
    const slot = get<u64>(slots, old);
    if (slot === 0) continue;
    let position = homeOf(hashIn(slot), largerBits);
    while (get<u64>(larger, position) !== 0) position = after(position, largerBits);
    put<u64>(larger, position, slot);
  }
}

/** Lists in `kept` the rows that became their own group. Pairs the rest with their groups, and counts those. */
export function splitAdopted(
  groups: usize,
  rows: usize,
  count: usize,
  kept: usize,
  targets: usize,
  sources: usize,
): u32 {
  let pairCount: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const row = get<u32>(rows, index);
    const group = get<u32>(groups, index);
    put<u32>(kept, index - pairCount, row);
    put<u32>(targets, pairCount, group);
    put<u32>(sources, pairCount, row);
    pairCount += <usize>(group !== row);
  }
  return pairCount;
}
