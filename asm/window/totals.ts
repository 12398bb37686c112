// Counts and sums over frames.
import { get, put } from "../common/vector";
import { endOf, SPAN_BYTES, sizeOfFrame, startOf } from "./spans";

export function countFrames(frames: usize, frameBytes: usize, count: usize, target: usize): void {
  for (let index: usize = 0; index < count; index++) {
    put<u64>(target, index, sizeOfFrame(frames + index * frameBytes, frameBytes));
  }
}

/** For each position, and for the end, the sum of the integers before it, which may wrap. */
export function sumBefore(values: usize, count: usize, sums: usize): void {
  let total: i64 = 0;
  for (let position: usize = 0; position < count; position++) {
    put<i64>(sums, position, total);
    total += get<i64>(values, position);
  }
  put<i64>(sums, count, total);
}

/** The same for the integers' upper halves, whose sum cannot wrap. */
export function sumHalvesBefore(values: usize, count: usize, sums: usize): void {
  let total: i64 = 0;
  for (let position: usize = 0; position < count; position++) {
    put<i64>(sums, position, total);
    total += get<i64>(values, position) >> 32;
  }
  put<i64>(sums, count, total);
}

// @inline
function sumOfFrame(sums: usize, frame: usize, frameBytes: usize): i64 {
  let total: i64 = 0;
  for (let span = frame; span < frame + frameBytes; span += SPAN_BYTES) {
    total += get<i64>(sums, endOf(span)) - get<i64>(sums, startOf(span));
  }
  return total;
}

/** For sums that are known to fit in 64 bits. */
export function sumFrames(sums: usize, frames: usize, frameBytes: usize, count: usize, target: usize): void {
  for (let index: usize = 0; index < count; index++) {
    put<i64>(target, index, sumOfFrame(sums, frames + index * frameBytes, frameBytes));
  }
}

/** Writes the state of an aggregate's integer sum: a wrapping i64, and an i64 count of the times that it wrapped. */
export function sumFramesWide(
  sums: usize,
  halfSums: usize,
  frames: usize,
  frameBytes: usize,
  count: usize,
  states: usize,
): void {
  for (let index: usize = 0; index < count; index++) {
    const frame = frames + index * frameBytes;
    const wrapped = sumOfFrame(sums, frame, frameBytes);
    const ofUpperHalves = sumOfFrame(halfSums, frame, frameBytes);
    const ofLowerHalves = wrapped - (ofUpperHalves << 32);
    put<i64>(states, 2 * index, wrapped);
    put<i64>(states, 2 * index + 1, ((ofUpperHalves + (ofLowerHalves >>> 32)) >> 32) + i64(wrapped < 0));
  }
}

/** For each position, the sum of the doubles from the start of its partition to itself. */
export function runDoubleSums(values: usize, partitions: usize, partitionCount: usize, sums: usize): void {
  for (let span = partitions; span < partitions + partitionCount * SPAN_BYTES; span += SPAN_BYTES) {
    let total: f64 = 0;
    for (let position = startOf(span), end = endOf(span); position < end; position++) {
      total += get<f64>(values, position);
      put<f64>(sums, position, total);
    }
  }
}

/** Fills in a tree whose leaves are at `leafCount` onward, and in which node i is the sum of nodes 2i and 2i + 1. */
export function buildSumTree(tree: usize, leafCount: usize): void {
  for (let node = <isize>leafCount - 1; node > 0; node--) {
    put<f64>(tree, node, get<f64>(tree, 2 * node) + get<f64>(tree, 2 * node + 1));
  }
  put<f64>(tree, 0, 0);
}

/** Adds only what is in the frame, so nothing outside it can cancel digits or bring in an infinity. */
export function sumFramesByTree(
  tree: usize,
  leafCount: u32,
  frames: usize,
  frameBytes: usize,
  count: usize,
  target: usize,
): void {
  for (let index: usize = 0; index < count; index++) {
    const frame = frames + index * frameBytes;
    let ofLeft: f64 = 0;
    let ofRight: f64 = 0;
    for (let span = frame; span < frame + frameBytes; span += SPAN_BYTES) {
      let left = startOf(span) + leafCount;
      let right = endOf(span) + leafCount;
      for (; left < right; left = (left + 1) >>> 1, right >>>= 1) {
        // Node 0 is zero, and stands in for a node that is not wanted.
        ofLeft += get<f64>(tree, left * (left & 1));
        ofRight += get<f64>(tree, (right - 1) * (right & 1));
      }
    }
    put<f64>(target, index, ofLeft + ofRight);
  }
}
