// Turns each probe row's chain into pairs of a probe row's number and a build row's address.
import { get, put } from "../common/vector";

/** Empties the chains of rows whose mask byte is `byte`. */
export function dropChains(chains: usize, mask: usize, byte: u8, count: usize): void {
  for (let row: usize = 0; row < count; row++) {
    put<u32>(chains, row, select<u32>(0, get<u32>(chains, row), get<u8>(mask, row) === byte));
  }
}

/** Pairs each probe row with the first row of its chain, and returns the number of pairs. */
export function pairFirst(chains: usize, count: usize, probeRows: usize, buildRows: usize): u32 {
  let pairCount: u32 = 0;
  for (let row: usize = 0; row < count; row++) {
    const first = get<u32>(chains, row);
    put<u32>(probeRows, pairCount, row);
    put<u32>(buildRows, pairCount, first);
    pairCount += <u32>(first !== 0);
  }
  return pairCount;
}

export function areAllFound(chains: usize, count: usize): bool {
  let row: usize = 0;
  for (; row + 8 <= count; row += 8) {
    if (!i32x4.all_true(i32x4.min_u(v128.load(chains + 4 * row), v128.load(chains + 4 * row, 16)))) return false;
  }
  while (row < count && get<u32>(chains, row) !== 0) row++;
  return row === count;
}

/** Writes to `walking` how many probe rows have a chain, and then which. */
export function listChains(chains: usize, count: usize, walking: usize): void {
  let walkingCount: u32 = 0;
  for (let row: usize = 0; row < count; row++) {
    put<u32>(walking + 4, walkingCount, row);
    walkingCount += <u32>(get<u32>(chains, row) !== 0);
  }
  store<u32>(walking, walkingCount);
}

/** Takes the rows whose flag is set out of `walking`. */
export function dropMatched(walking: usize, flags: usize): void {
  const count = load<u32>(walking);
  let keptCount: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = get<u32>(walking + 4, index);
    put<u32>(walking + 4, keptCount, row);
    keptCount += 1 - get<u8>(flags, row);
  }
  store<u32>(walking, keptCount);
}

/**
 * Takes one row off each of the `walking` rows' chains, up to `depth` times and while the pairs fit `capacity`, and
 * counts the pairs. Side by side, the chains' misses of the cache overlap, and their ends need no branch.
 */
export function pairChains(
  chains: usize,
  walking: usize,
  depth: u32,
  capacity: u32,
  probeRows: usize,
  buildRows: usize,
): u32 {
  let count = load<u32>(walking);
  let pairCount: u32 = 0;
  for (; depth > 0 && count > 0 && pairCount + count <= capacity; depth--) {
    let keptCount: u32 = 0;
    for (let index: u32 = 0; index < count; index++) {
      const row = get<u32>(walking + 4, index);
      const head = get<u32>(chains, row);
      put<u32>(probeRows, pairCount + index, row);
      put<u32>(buildRows, pairCount + index, head);
      put<u32>(chains, row, load<u32>(head));
    }
    for (let index: u32 = 0; index < count; index++) {
      const row = get<u32>(walking + 4, index);
      put<u32>(walking + 4, keptCount, row);
      keptCount += <u32>(get<u32>(chains, row) !== 0);
    }
    pairCount += count;
    count = keptCount;
  }
  store<u32>(walking, count);
  return pairCount;
}

/** Sets the flags of the listed probe rows, and returns whether any was set already. */
export function flagProbeRows(probeRows: usize, count: usize, flags: usize): bool {
  let repeated: u32 = 0;
  for (let pair: usize = 0; pair < count; pair++) {
    const flag = flags + get<u32>(probeRows, pair);
    repeated |= load<u8>(flag);
    store<u8>(flag, 1);
  }
  return repeated !== 0;
}

/** Lets only the first probe row of each key walk its chain: the rest would set the same flags again. */
export function claimChains(chains: usize, probeRows: usize, count: usize, flagOffset: usize): void {
  for (let pair: usize = 0; pair < count; pair++) {
    const row = get<u32>(probeRows, pair);
    const flag = get<u32>(chains, row) + flagOffset;
    if (load<u8>(flag) === 0) store<u8>(flag, 1);
    else put<u32>(chains, row, 0);
  }
}
