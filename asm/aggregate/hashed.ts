// Groups with any keys, found by hash. The caller compares keys, and asks again for the rare rows that differ.
import { after, hashIn, homeOf, slotOf } from "../common/slots";
import { get, put } from "../common/vector";

/**
 * Writes for each row the group that has its hash, passing over the first `misses` such groups.
 * A new group is the row's own entry of `adoptable` or, with none, the next row from `room` on. New groups are
 * listed in `added`, in no set order, and counted. `added` has room for two u32 a row.
 * A table for one partition skips the top `skip` bits, which its hashes share.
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
  // Whether a group is new, or its slot taken, is hard to predict. So nothing branches on that: each round tries one
  // slot for each row, and lists the rows that have to try the next. That also lets the loads overlap.
  const pending = added + 4 * count;
  let addedCount: u32 = 0;
  for (let round: u32 = 0; count > 0; round++) {
    let pendingCount: usize = 0;
    for (let index: usize = 0; index < count; index++) {
      const row = round === 0 ? <u32>index : get<u32>(pending, index);
      const hash = get<u32>(hashes, row);
      const home = homeOf(hash << skip, bits);
      const position =
        misses === 0 ? (home + round) & ((1 << bits) - 1) : positionPast(slots, bits, home, hash, misses);
      const slot = get<u64>(slots, position);
      const isNew = <u32>(slot === 0);
      const newcomer = adoptable === 0 ? room + rowBytes * addedCount : get<u32>(adoptable, row);
      const taken = select<u64>(slotOf(hash, newcomer), slot, isNew);
      put<u64>(slots, position, taken);
      put<u32>(groups, row, <u32>taken);
      put<u32>(added, addedCount, row);
      put<u32>(pending, pendingCount, row);
      addedCount += isNew;
      pendingCount += <usize>(hashIn(taken) !== hash);
    }
    count = pendingCount;
  }
  return addedCount;
}

/** The first slot that is empty or has the hash, after `misses` that have it. */
// @inline
function positionPast(slots: usize, bits: u32, position: u32, hash: u32, misses: u32): u32 {
  for (let slot = get<u64>(slots, position); slot !== 0; slot = get<u64>(slots, position)) {
    if (hashIn(slot) === hash && misses-- === 0) break;
    position = after(position, bits);
  }
  return position;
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
