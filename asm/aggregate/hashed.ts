// Groups with any keys, found by hash. The caller compares keys, and asks again for the rare rows that differ.
import { after, hashIn, homeOf, slotOf, TOUCH_COUNT, touch } from "../common/slots";
import { get, put } from "../common/vector";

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
  let addedCount: u32 = 0;
  for (let start: usize = 0; start < count; start += TOUCH_COUNT) {
    const end = min(start + TOUCH_COUNT, count);
    touch(slots, bits, skip, hashes, start, end, groups);
    for (let row = start; row < end; row++) {
      const hash = get<u32>(hashes, row);
      let position = homeOf(hash << skip, bits);
      let slot = get<u64>(slots, position);
      for (let passed: u32 = 0; slot !== 0 && (hashIn(slot) !== hash || passed++ < misses); ) {
        position = after(position, bits);
        slot = get<u64>(slots, position);
      }
      if (slot === 0) {
        slot = slotOf(hash, adoptable === 0 ? room + rowBytes * addedCount : get<u32>(adoptable, row));
        put<u64>(slots, position, slot);
        put<u32>(added, addedCount++, row);
      }
      put<u32>(groups, row, <u32>slot);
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

/** How many slots from `first` on can hold the groups whose homes are the `homeCount` slots there. */
export function reachOf(slots: usize, bits: u32, first: u32, homeCount: u32): u32 {
  const slotCount = <u32>(1 << bits);
  let reach = homeCount;
  while (reach < slotCount && get<u64>(slots, (first + reach) & (slotCount - 1)) !== 0) reach++;
  return reach;
}

/** Lists the hashes and groups in `reach` slots from `first` whose top `partitionBits` are `partition`. */
export function listPartition(
  slots: usize,
  bits: u32,
  first: u32,
  reach: u32,
  partitionBits: u32,
  partition: u32,
  hashes: usize,
  groups: usize,
): u32 {
  let count: u32 = 0;
  for (let offset: u32 = 0; offset < reach; offset++) {
    const slot = get<u64>(slots, (first + offset) & ((1 << bits) - 1));
    put<u32>(hashes, count, hashIn(slot));
    put<u32>(groups, count, <u32>slot);
    count += <u32>(slot !== 0) & <u32>(<u32>(<u64>hashIn(slot) >>> (32 - partitionBits)) === partition);
  }
  return count;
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

/**
 * Lists the rows whose hash has not come just before, and writes for every row its hash's place in that list.
 * `recent` has `2 ** bits` u64, all 0 at first. Without a branch, this is far quicker than a look in a large table.
 */
export function listFirsts(hashes: usize, count: usize, recent: usize, bits: u32, firsts: usize, places: usize): u32 {
  let firstCount: u32 = 0;
  for (let row: usize = 0; row < count; row++) {
    const hash = get<u32>(hashes, row);
    const seen = get<u64>(recent, homeOf(hash, bits));
    const isRepeat = <u32>(hashIn(seen) === hash) & <u32>(seen !== 0);
    const place = select<u32>(<u32>seen - 1, firstCount, isRepeat);
    put<u64>(recent, homeOf(hash, bits), slotOf(hash, place + 1));
    put<u32>(places, row, place);
    put<u32>(firsts, firstCount, row);
    firstCount += 1 - isRepeat;
  }
  return firstCount;
}
