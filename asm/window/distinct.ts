// DISTINCT over frames. Each position is linked to the nearest ones before and after it that have the same value.
// A link is an i32 position: -1 if there is none before, and the largest i32 if there is none after.
import { get, put } from "../common/vector";
import { endOf, frameHolds, SPAN_BYTES, startOf } from "./spans";

/** `rows` lists adjacent rows, from `first`, so that equal ones are together and in order; `changes` parts them. */
export function linkEquals(
  rows: usize,
  changes: usize,
  count: usize,
  first: u32,
  rowBytes: u32,
  previous: usize,
  next: usize,
): void {
  let before: i32 = -1;
  for (let index: usize = 0; index < count; index++) {
    const position = <i32>((get<u32>(rows, index) - first) / rowBytes);
    if (get<u8>(changes, index)) before = -1;
    else put<i32>(next, before, position);
    put<i32>(previous, position, before);
    put<i32>(next, position, i32.MAX_VALUE);
    before = position;
  }
}

/** Sets the mask where a value first appears in its partition. */
export function markFirstInPartitions(previous: usize, partitions: usize, partitionCount: usize, mask: usize): void {
  for (let span = partitions; span < partitions + partitionCount * SPAN_BYTES; span += SPAN_BYTES) {
    const start = <i32>startOf(span);
    for (let position = start; position < <i32>endOf(span); position++) {
      put<bool>(mask, position, get<i32>(previous, position) < start);
    }
  }
}

/** Sets the mask for the pairs whose value first appears in its frame. */
export function markFirstInFrames(
  previous: usize,
  frames: usize,
  frameBytes: usize,
  numbers: usize,
  positions: usize,
  pairCount: usize,
  mask: usize,
): void {
  for (let pair: usize = 0; pair < pairCount; pair++) {
    const frame = frames + get<u32>(numbers, pair) * frameBytes;
    const start = <i32>startOf(frame);
    let before = get<i32>(previous, get<u32>(positions, pair));
    while (before >= start && !frameHolds(frame, frameBytes, before)) before = get<i32>(previous, before);
    put<bool>(mask, pair, before < start);
  }
}

// @inline
function termAt(terms: usize, position: i32): i64 {
  return terms === 0 ? 1 : get<i64>(terms, position);
}

/**
 * Sums the different values in frames of one span, or without `terms` counts them, by sliding each edge forward from
 * the frame before. `window` starts as zeros, and has that frame's i32 start and end, and its i64 total.
 */
export function totalDistinct(
  previous: usize,
  next: usize,
  terms: usize,
  window: usize,
  frames: usize,
  count: usize,
  target: usize,
): void {
  let start = load<i32>(window);
  let end = load<i32>(window, 4);
  let total = load<i64>(window, 8);
  for (let index: usize = 0; index < count; index++) {
    const newStart = <i32>startOf(frames + index * SPAN_BYTES);
    const newEnd = <i32>endOf(frames + index * SPAN_BYTES);
    if (newStart >= end) {
      start = newStart;
      end = newStart;
      total = 0;
    }
    for (; end < newEnd; end++) total += termAt(terms, end) * i64(get<i32>(previous, end) < start);
    for (; start < newStart; start++) total -= termAt(terms, start) * i64(get<i32>(next, start) >= end);
    put<i64>(target, index, total);
  }
  store<i32>(window, start);
  store<i32>(window, end, 4);
  store<i64>(window, total, 8);
}
