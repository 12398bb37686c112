// Finds the position of the least or the greatest measure in each frame; among equals, the first. Measures are
// unsigned words, of which the least is wanted, or views. Node i of a tree has the best position of nodes 2i and 2i + 1.
import { get, put } from "../common/vector";
import { compareViews, viewAt } from "../common/view";
import { endOf, SPAN_BYTES, startOf } from "./spans";

/** What the measures are. */
const WORDS: i32 = 0;

/** For views, `sign` is 1 if the least is wanted, and -1 if the greatest is. */
// @inline
function better<T>(sign: i32, measures: usize, one: u32, other: u32): u32 {
  const earlier = min(one, other);
  const later = max(one, other);
  if (isVector<T>())
    return sign * compareViews(viewAt(measures, later), viewAt(measures, earlier)) < 0 ? later : earlier;
  else return select<u32>(later, earlier, get<u64>(measures, later) < get<u64>(measures, earlier));
}

function build<T>(sign: i32, measures: usize, tree: usize, leafCount: u32): void {
  for (let leaf: u32 = 0; leaf < leafCount; leaf++) put<u32>(tree, leafCount + leaf, leaf);
  for (let node = <i32>leafCount - 1; node > 0; node--) {
    put<u32>(tree, node, better<T>(sign, measures, get<u32>(tree, 2 * node), get<u32>(tree, 2 * node + 1)));
  }
}

/** `sign` is 0 for words. */
export function buildExtremeTree(sign: i32, measures: usize, tree: usize, leafCount: u32): void {
  if (sign === WORDS) build<u64>(sign, measures, tree, leafCount);
  else build<v128>(sign, measures, tree, leafCount);
}

function find<T>(
  sign: i32,
  measures: usize,
  tree: usize,
  leafCount: u32,
  spans: usize,
  frameBytes: usize,
  count: usize,
  positions: usize,
  found: usize,
): void {
  let best: u32 = 0;
  let searchedTo: u32 = 0;
  for (let index: usize = 0; index < count; index++, spans += frameBytes) {
    const start = startOf(spans);
    const end = endOf(spans);
    if (start === end) continue;
    // Spans only move forward, so while the last best stays inside, only the rows that are new need a look.
    if (best < start || searchedTo <= start) {
      best = start;
      searchedTo = start + 1;
    }
    for (let left = searchedTo + leafCount, right = end + leafCount; left < right; left >>>= 1, right >>>= 1) {
      if (left & 1) best = better<T>(sign, measures, best, get<u32>(tree, left++));
      if (right & 1) best = better<T>(sign, measures, best, get<u32>(tree, --right));
    }
    searchedTo = end;
    put<u32>(
      positions,
      index,
      get<u8>(found, index) ? better<T>(sign, measures, get<u32>(positions, index), best) : best,
    );
    put<u8>(found, index, 1);
  }
}

/** `positions` and `found` start as zeros, and stay so for an empty frame. */
export function findExtremes(
  sign: i32,
  measures: usize,
  tree: usize,
  leafCount: u32,
  frames: usize,
  frameBytes: usize,
  count: usize,
  positions: usize,
  found: usize,
): void {
  for (let spans = frames; spans < frames + frameBytes; spans += SPAN_BYTES) {
    if (sign === WORDS) find<u64>(sign, measures, tree, leafCount, spans, frameBytes, count, positions, found);
    else find<v128>(sign, measures, tree, leafCount, spans, frameBytes, count, positions, found);
  }
}
