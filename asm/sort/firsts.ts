// Keeps the first row of each group. An entry of the hash table is the top half of a hash above a u32 address, or zero.
import { get, put } from "../common/vector";
import { compareRows, hashRow, rowsEqual } from "./steps";

const ADDRESS_BITS: u64 = 0xffffffff;

/** Writes the rows' entries, and reads ahead where they go, so that the waits for memory overlap. */
export function enterRows(
  groupSteps: usize,
  rows: usize,
  count: usize,
  table: usize,
  tableBits: u32,
  entries: usize,
): u32 {
  for (let index: usize = 0; index < count; index++) {
    const row = get<u32>(rows, index);
    put<u64>(entries, index, (hashRow(groupSteps, row) & ~ADDRESS_BITS) | row);
  }
  let touched: u32 = 0;
  for (let index: usize = 0; index < count; index++) {
    const entry = get<u64>(entries, index);
    const found = get<u64>(table, <usize>(entry >>> (64 - tableBits)));
    touched ^= load<u32>(select<u32>(<u32>found, <u32>entry, found !== 0));
  }
  return touched;
}

/**
 * Lets each of a batch's rows, which are adjacent, challenge its group's first row. Lists the numbers of those that
 * lead at the end, with the place of each one's entry and the stored row that it replaces, or zero. Says how many.
 */
export function challengeFirsts(
  groupSteps: usize,
  steps: usize,
  entries: usize,
  count: usize,
  rowBytes: usize,
  table: usize,
  tableBits: u32,
  list: usize,
  places: usize,
  replaced: usize,
): u32 {
  const mask = ((<usize>1) << tableBits) - 1;
  const first = <usize>load<u32>(entries);
  for (let index: usize = 0; index < count; index++) {
    put<u32>(places, index, 0);
    const entry = get<u64>(entries, index);
    const row = <usize>entry;
    let slot = <usize>(entry >>> (64 - tableBits));
    let found = get<u64>(table, slot);
    while (found !== 0 && ((found ^ entry) >>> 32 !== 0 || !rowsEqual(groupSteps, <usize>found, row))) {
      slot = (slot + 1) & mask;
      found = get<u64>(table, slot);
    }
    const leader = <usize>found;
    if (leader !== 0 && compareRows(steps, row, leader) >= 0) continue;
    put<u64>(table, slot, entry);
    put<u32>(places, index, table + 8 * slot);
    put<u32>(replaced, index, leader);
    if (leader - first >= count * rowBytes) continue;
    const beaten = (leader - first) / rowBytes;
    put<u32>(places, beaten, 0);
    put<u32>(replaced, index, get<u32>(replaced, beaten));
  }
  return listLeaders(places, replaced, count, list);
}

function listLeaders(places: usize, replaced: usize, count: usize, list: usize): u32 {
  let listed: u32 = 0;
  for (let index: usize = 0; index < count; index++) {
    const place = get<u32>(places, index);
    put<u32>(list, listed, index);
    put<u32>(places, listed, place);
    put<u32>(replaced, listed, get<u32>(replaced, index));
    listed += u32(place !== 0);
  }
  return listed;
}

export function countNewGroups(replaced: usize, count: usize): u32 {
  let groups: u32 = 0;
  for (let index: usize = 0; index < count; index++) groups += u32(get<u32>(replaced, index) === 0);
  return groups;
}

/** Gives each leader that replaces no row the next of `added`, and points the entries at the stored rows. */
export function settleFirsts(places: usize, replaced: usize, count: usize, added: usize): void {
  for (let index: usize = 0; index < count; index++) {
    if (get<u32>(replaced, index) === 0) {
      put<u32>(replaced, index, load<u32>(added));
      added += 4;
    }
    store<u32>(get<u32>(places, index), get<u32>(replaced, index));
  }
}

/** `larger` is all zeros. */
export function moveEntries(table: usize, tableBits: u32, larger: usize, largerBits: u32): void {
  const mask = ((<usize>1) << largerBits) - 1;
  for (let index: usize = 0; index < (<usize>1) << tableBits; index++) {
    const entry = get<u64>(table, index);
    if (entry === 0) continue;
    let slot = <usize>(entry >>> (64 - largerBits));
    while (get<u64>(larger, slot) !== 0) slot = (slot + 1) & mask;
    put<u64>(larger, slot, entry);
  }
}
