// Percentiles and modes over frames. The different values are numbered in order, and a binary tree over those numbers
// tallies one frame: a leaf counts its value, and a node has the sum, or for modes the greater, of its two below.
// Frames only move forward, so each row enters and leaves the tree at most once for each span.
import { between, get, put } from "../common/vector";
import { endOf, SPAN_BYTES, sizeOfFrame, startOf } from "./spans";

/**
 * `rows` lists adjacent rows, from `first`, in the order of their values; `changes` parts them. Gives each position its
 * value's number and each number a position, and says how many numbers there are.
 */
export function numberValues(
  rows: usize,
  changes: usize,
  count: usize,
  first: u32,
  rowBytes: u32,
  numbers: usize,
  holders: usize,
): u32 {
  let numberCount: u32 = 0;
  for (let index: usize = 0; index < count; index++) {
    const position = (get<u32>(rows, index) - first) / rowBytes;
    if (get<u8>(changes, index)) put<u32>(holders, numberCount++, position);
    put<u32>(numbers, position, numberCount - 1);
  }
  return numberCount;
}

export function frameSizes(frames: usize, frameBytes: usize, count: usize, sizes: usize): void {
  for (let row: usize = 0; row < count; row++) put<f64>(sizes, row, sizeOfFrame(frames + row * frameBytes, frameBytes));
}

/**
 * Finds the position of the value at each frame's rank, rounded down, and unless `uppers` is 0 that of the next one
 * and the fraction that the rounding dropped. `tallied` is the frame that the tree holds.
 */
export function findRanks(
  tree: usize,
  leafCount: u32,
  tallied: usize,
  numbers: usize,
  holders: usize,
  frames: usize,
  frameBytes: usize,
  count: usize,
  ranks: usize,
  positions: usize,
  uppers: usize,
  fractions: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    moveFrame(false, tree, leafCount, tallied, numbers, frames + row * frameBytes, frameBytes);
    const size = get<i32>(tree, 1);
    const exactRank = max(min(get<f64>(ranks, row), <f64>(size - 1)), 0);
    const rank = <i32>exactRank;
    const position = size === 0 ? 0 : get<u32>(holders, numberAtRank(tree, leafCount, rank));
    put<u32>(positions, row, position);
    if (uppers === 0) continue;
    const fraction = exactRank - <f64>rank;
    put<u32>(uppers, row, fraction > 0 ? get<u32>(holders, numberAtRank(tree, leafCount, rank + 1)) : position);
    put<f64>(fractions, row, fraction);
  }
}

/** Writes over `lowers`. */
export function interpolate(lowers: usize, uppers: usize, fractions: usize, count: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const fraction = get<f64>(fractions, row);
    if (fraction > 0) put<f64>(lowers, row, between(get<f64>(lowers, row), get<f64>(uppers, row), fraction));
  }
}

/** Finds the position of each frame's most frequent value. Of several, the one with the lowest number wins. */
export function findModes(
  tree: usize,
  leafCount: u32,
  tallied: usize,
  numbers: usize,
  holders: usize,
  frames: usize,
  frameBytes: usize,
  count: usize,
  positions: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    moveFrame(true, tree, leafCount, tallied, numbers, frames + row * frameBytes, frameBytes);
    const most = get<i32>(tree, 1);
    let node: u32 = 1;
    while (node < leafCount) node = 2 * node + u32(get<i32>(tree, 2 * node) !== most);
    put<u32>(positions, row, most === 0 ? 0 : get<u32>(holders, node - leafCount));
  }
}

// @inline
function numberAtRank(tree: usize, leafCount: u32, rank: i32): u32 {
  let node: u32 = 1;
  let remaining = rank;
  while (node < leafCount) {
    const left = get<i32>(tree, 2 * node);
    node = 2 * node + u32(remaining >= left);
    remaining -= select<i32>(left, 0, remaining >= left);
  }
  return node - leafCount;
}

// @inline
function moveFrame(
  forModes: bool,
  tree: usize,
  leafCount: u32,
  tallied: usize,
  numbers: usize,
  frame: usize,
  frameBytes: usize,
): void {
  for (let offset: usize = 0; offset < frameBytes; offset += SPAN_BYTES) {
    const before = tallied + offset;
    const after = frame + offset;
    tally(forModes, tree, leafCount, numbers, startOf(before), min(endOf(before), startOf(after)), -1);
    tally(forModes, tree, leafCount, numbers, max(startOf(before), endOf(after)), endOf(before), -1);
    tally(forModes, tree, leafCount, numbers, startOf(after), min(endOf(after), startOf(before)), 1);
    tally(forModes, tree, leafCount, numbers, max(startOf(after), endOf(before)), endOf(after), 1);
    store<u64>(before, load<u64>(after));
  }
}

// @inline
function tally(forModes: bool, tree: usize, leafCount: u32, numbers: usize, start: u32, end: u32, change: i32): void {
  for (let position = start; position < end; position++) {
    let node = leafCount + get<u32>(numbers, position);
    let total = get<i32>(tree, node) + change;
    for (; node > 0; node >>= 1) {
      put<i32>(tree, node, total);
      const sibling = get<i32>(tree, node ^ 1);
      total = forModes ? max(total, sibling) : total + sibling;
    }
  }
}
