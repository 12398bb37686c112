// The functions of a row's place in its partition. Each writes the results of `count` rows from `first`.
import { get, put } from "../common/vector";
import { endOfRun, startOfRun } from "./runs";

export function rowNumber(partitions: usize, starts: usize, first: usize, count: usize, target: usize): void {
  for (let row = first; row < first + count; row++) {
    put<u64>(target, row - first, <u32>row - startOfRun(partitions, starts, row) + 1);
  }
}

export function rank(
  partitions: usize,
  starts: usize,
  peers: usize,
  peerStarts: usize,
  first: usize,
  count: usize,
  target: usize,
): void {
  for (let row = first; row < first + count; row++) {
    put<u64>(target, row - first, startOfRun(peers, peerStarts, row) - startOfRun(partitions, starts, row) + 1);
  }
}

export function denseRank(
  partitions: usize,
  starts: usize,
  peers: usize,
  first: usize,
  count: usize,
  target: usize,
): void {
  for (let row = first; row < first + count; row++) {
    put<u64>(target, row - first, get<u32>(peers, row) - get<u32>(peers, startOfRun(partitions, starts, row)) + 1);
  }
}

/** The share of the other rows that come before a row's peers, or if cumulative, of all rows up to its last peer. */
export function relativeRank(
  isCumulative: bool,
  partitions: usize,
  starts: usize,
  peers: usize,
  peerStarts: usize,
  first: usize,
  count: usize,
  target: usize,
): void {
  for (let row = first; row < first + count; row++) {
    const start = startOfRun(partitions, starts, row);
    const size = endOfRun(partitions, starts, row) - start;
    const edge = isCumulative ? endOfRun(peers, peerStarts, row) : startOfRun(peers, peerStarts, row);
    put<f64>(target, row - first, <f64>(edge - start) / <f64>(isCumulative ? size : max<u32>(size - 1, 1)));
  }
}

/** The first tiles take one row more than the others. */
export function ntile(
  tileCount: u32,
  partitions: usize,
  starts: usize,
  first: usize,
  count: usize,
  target: usize,
): void {
  for (let row = first; row < first + count; ) {
    const start = startOfRun(partitions, starts, row);
    const end = endOfRun(partitions, starts, row);
    const smallRows = (end - start) / tileCount;
    const largeTiles = (end - start) % tileCount;
    const place = <u32>row - start;
    const isLarge = place < largeTiles * (smallRows + 1);
    const tile = isLarge ? place / (smallRows + 1) : (place - largeTiles) / smallRows;
    const tileEnd = start + (tile + 1) * smallRows + min(tile + 1, largeTiles);
    for (const stop = min<usize>(tileEnd, first + count); row < stop; row++) put<u64>(target, row - first, tile + 1);
  }
}
