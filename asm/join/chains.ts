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

/**
 * Takes up to `depth` rows off each chain, from the probe row at `cursor` on, until there are `capacity` pairs.
 * Returns the number of pairs, and leaves `cursor` at the probe row to go on from.
 */
export function pairChains(
  chains: usize,
  count: usize,
  cursor: usize,
  depth: u32,
  capacity: u32,
  probeRows: usize,
  buildRows: usize,
): u32 {
  let pairCount: u32 = 0;
  let row = <usize>load<u32>(cursor);
  for (; row < count; row++) {
    let next = get<u32>(chains, row);
    if (next === 0) continue;
    const end = min(pairCount + depth, capacity);
    for (; next !== 0 && pairCount < end; pairCount++) {
      put<u32>(probeRows, pairCount, row);
      put<u32>(buildRows, pairCount, next);
      next = load<u32>(next);
    }
    put<u32>(chains, row, next);
    if (pairCount === capacity) break;
  }
  store<u32>(cursor, row);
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
