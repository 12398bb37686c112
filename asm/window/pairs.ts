// Turns frames into the pairs that an accumulator takes: the number of a frame, and something to add to its state.
import { put } from "../common/vector";
import { endOf, SPAN_BYTES, sizeOfFrame, startOf } from "./spans";

/**
 * Pairs frames with each of their positions, until `capacity` pairs are listed or none is left, and says how many.
 * `cursor` is two u32s that start as zeros: the span to go on from, and how much of it is done.
 */
export function listPairs(
  frames: usize,
  frameBytes: usize,
  count: usize,
  cursor: usize,
  capacity: u32,
  numbers: usize,
  positions: usize,
): u32 {
  const spansPerFrame = <u32>(frameBytes / SPAN_BYTES);
  let spanIndex = load<u32>(cursor);
  let done = load<u32>(cursor, 4);
  let listed: u32 = 0;
  while (spanIndex < <u32>count * spansPerFrame && listed < capacity) {
    const span = frames + spanIndex * SPAN_BYTES;
    const start = startOf(span) + done;
    const taken = min(endOf(span) - start, capacity - listed);
    const number = i32x4.splat(spanIndex / spansPerFrame);
    for (let index: u32 = 0; index < taken; index += 4) {
      v128.store(numbers + (listed + index) * 4, number);
      v128.store(positions + (listed + index) * 4, i32x4.add(i32x4.splat(start + index), i32x4(0, 1, 2, 3)));
    }
    listed += taken;
    done += taken;
    if (start + taken === endOf(span)) {
      spanIndex++;
      done = 0;
    }
  }
  store<u32>(cursor, spanIndex);
  store<u32>(cursor, done, 4);
  return listed;
}

/** How many of the frames, at least one, have at most `pairsMax` positions in all. A repeat costs nothing. */
export function framesWithin(frames: usize, frameBytes: usize, count: usize, pairsMax: u32): u32 {
  let total = sizeOfFrame(frames, frameBytes);
  let index: usize = 1;
  for (; index < count; index++) {
    const frame = frames + index * frameBytes;
    if (frameBytes === SPAN_BYTES && load<u64>(frame) === load<u64>(frame - frameBytes)) continue;
    total += sizeOfFrame(frame, frameBytes);
    if (total > pairsMax) break;
  }
  return <u32>index;
}

/** Splits each span into the whole blocks that it covers, in `blocks`, and the two spans of rows beside them. */
export function splitAtBlocks(spans: usize, spanCount: usize, blockBits: u32, blocks: usize, ends: usize): void {
  for (let index: usize = 0; index < spanCount; index++) {
    const start = startOf(spans + index * SPAN_BYTES);
    const end = endOf(spans + index * SPAN_BYTES);
    const firstBlock = (start + (1 << blockBits) - 1) >>> blockBits;
    const endBlock = max(end >>> blockBits, firstBlock);
    put<u32>(blocks, 2 * index, firstBlock);
    put<u32>(blocks, 2 * index + 1, endBlock);
    put<u32>(ends, 4 * index, start);
    put<u32>(ends, 4 * index + 1, min(firstBlock << blockBits, end));
    put<u32>(ends, 4 * index + 2, min(endBlock << blockBits, end));
    put<u32>(ends, 4 * index + 3, end);
  }
}

/**
 * For frames whose spans count the nodes of one level of a binary tree: lists the addresses of each frame's state and
 * of the odd nodes at the ends of its spans, and leaves the spans counting the nodes of the level above.
 */
export function peelLevel(
  frames: usize,
  frameBytes: usize,
  count: usize,
  states: usize,
  nodes: usize,
  stateBytes: usize,
  targets: usize,
  sources: usize,
): u32 {
  let listed: u32 = 0;
  for (let frame = frames; frame < frames + count * frameBytes; frame += frameBytes, states += stateBytes) {
    for (let span = frame; span < frame + frameBytes; span += SPAN_BYTES) {
      const left = startOf(span);
      const right = endOf(span);
      const isOpen = u32(left < right);
      put<usize>(targets, listed, states);
      put<usize>(sources, listed, nodes + left * stateBytes);
      listed += left & isOpen;
      put<usize>(targets, listed, states);
      put<usize>(sources, listed, nodes + (right - 1) * stateBytes);
      listed += right & isOpen;
      store<u32>(span, ((left + 1) >>> 1) * isOpen);
      store<u32>(span, (right >>> 1) * isOpen, 4);
    }
  }
  return listed;
}
