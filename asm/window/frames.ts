// Finds the frames of `count` rows from `first`, one edge at a time, and the rows at given places in frames.
import { get, isValid, orderedBits, put } from "../common/vector";
import { endOfRun, startOfRun } from "./runs";
import { endOf, SPAN_BYTES, sizeOfFrame, startOf } from "./spans";

// @inline
function clamp(position: i32, low: i32, high: i32): i32 {
  return min(max(position, low), high);
}

/** An edge that is `offset` rows on from each row. */
export function edgeByRows(
  offset: i32,
  partitions: usize,
  starts: usize,
  first: usize,
  count: usize,
  edges: usize,
  frameBytes: usize,
): void {
  for (let row = first; row < first + count; row++, edges += frameBytes) {
    store<i32>(edges, clamp(<i32>row + offset, startOfRun(partitions, starts, row), endOfRun(partitions, starts, row)));
  }
}

/** An edge at the start of the peer group that is `offset` groups on from each row's. */
export function edgeByGroups(
  offset: i32,
  peers: usize,
  peerStarts: usize,
  peerCount: i32,
  partitions: usize,
  starts: usize,
  first: usize,
  count: usize,
  edges: usize,
  frameBytes: usize,
): void {
  for (let row = first; row < first + count; row++, edges += frameBytes) {
    const edge = get<i32>(peerStarts, clamp(get<i32>(peers, row) + offset, 0, peerCount));
    store<i32>(edges, clamp(edge, startOfRun(partitions, starts, row), endOfRun(partitions, starts, row)));
  }
}

/** An integer that orders as the key does, in the direction of the sort. */
// @inline
function ordered(isDouble: bool, bits: i64, descending: bool): i64 {
  return (isDouble ? orderedBits(reinterpret<f64>(bits)) : bits) ^ -i64(descending);
}

/** An edge where the order key passes each row's own plus an offset. The frame of a NULL key is its peers. */
export function edgeByDistance(
  isDouble: bool,
  integerOffset: i64,
  doubleOffset: f64,
  isEnd: bool,
  descending: bool,
  nullsFirst: bool,
  keys: usize,
  validity: usize,
  partitions: usize,
  starts: usize,
  first: usize,
  count: usize,
  edges: usize,
  frameBytes: usize,
): void {
  const subtracts = integerOffset < 0;
  let low: u32 = 0;
  for (let row = first; row < first + count; row++, edges += frameBytes) {
    // The edge comes after the keys below `target`, and after those equal to it if `passesEqual`.
    const key = get<i64>(keys, row);
    const sum = isDouble ? reinterpret<i64>(reinterpret<f64>(key) + doubleOffset) : key + integerOffset;
    let target = ordered(isDouble, sum, descending);
    let passesEqual = isEnd;
    const hasKey = isValid(validity, row);
    const passesNulls = hasKey ? nullsFirst : isEnd;
    const overflows = !isDouble && (subtracts ? sum > key : sum < key);
    if (overflows || !hasKey) {
      passesEqual = hasKey ? subtracts === descending : !nullsFirst;
      target = passesEqual ? i64.MAX_VALUE : i64.MIN_VALUE;
    }

    // Edges only move forward, and seldom far, so the search gallops from the last one until it overshoots.
    low = max(low, startOfRun(partitions, starts, row));
    let high = endOfRun(partitions, starts, row);
    for (let reach: u32 = 1; low < high; ) {
      const probe = low + min((reach - 1) >>> 2, (high - low) >>> 1);
      const probed = ordered(isDouble, get<i64>(keys, probe), descending);
      if (isValid(validity, probe) ? probed < target || (passesEqual && probed === target) : passesNulls) {
        low = probe + 1;
        reach = min<u32>(reach * 2, 1 << 30);
      } else high = probe;
    }
    store<u32>(edges, low);
  }
}

/** Keeps each frame from ending before it starts, and its inner edges within its outer ones. */
export function settleFrames(frames: usize, frameBytes: usize, count: usize): void {
  for (let frame = frames; frame < frames + count * frameBytes; frame += frameBytes) {
    const last = frame + frameBytes - 4;
    const start = load<i32>(frame);
    const end = max(start, load<i32>(last));
    store<i32>(last, end);
    for (let edge = frame + 4; edge < last; edge += 4) store<i32>(edge, clamp(load<i32>(edge), start, end));
  }
}

/** Makes a span of each run, from its list of starts. */
export function spansOfRuns(starts: usize, runCount: usize, spans: usize): void {
  for (let run: usize = 0; run < runCount; run++) put<u64>(spans, run, load<u64>(starts + 4 * run));
}

/** Sets the mask for the first frame, and for each that is not the same as the one before it. */
export function markNewFrames(frames: usize, frameBytes: usize, count: usize, mask: usize): void {
  put<u8>(mask, 0, 1);
  for (let index: usize = 1; index < count; index++) {
    const frame = frames + index * frameBytes;
    let difference: u64 = 0;
    for (let span = frame; span < frame + frameBytes; span += SPAN_BYTES) {
      difference |= load<u64>(span) ^ load<u64>(span - frameBytes);
    }
    put<bool>(mask, index, difference !== 0);
  }
}

export function markFilledFrames(frames: usize, frameBytes: usize, count: usize, mask: usize): void {
  for (let index: usize = 0; index < count; index++) {
    put<bool>(mask, index, sizeOfFrame(frames + index * frameBytes, frameBytes) > 0);
  }
}

/** The position that has `skipped` rows of its frame before it, or after it. It is 0 where `found` is clear. */
export function findInFrames(
  skipped: u32,
  fromEnd: bool,
  frames: usize,
  frameBytes: usize,
  count: usize,
  positions: usize,
  found: usize,
): void {
  for (let index: usize = 0; index < count; index++) {
    let span = frames + index * frameBytes;
    const size = sizeOfFrame(span, frameBytes);
    const isFound = skipped < size;
    let place = fromEnd ? size - 1 - skipped : skipped;
    if (frameBytes > SPAN_BYTES && isFound) {
      for (; place >= endOf(span) - startOf(span); span += SPAN_BYTES) place -= endOf(span) - startOf(span);
    }
    put<u32>(positions, index, select<u32>(startOf(span) + place, 0, isFound));
    put<bool>(found, index, isFound);
  }
}
