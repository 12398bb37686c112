// Any accumulation over frames, in the quickest way that the frames and the accumulator's state allow.
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { Selection } from "../../expressions/batch.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { accumulatorOf, type Inputs, StateList } from "./accumulate.ts";
import { type Frames, partitionFrames, SPAN_BYTES } from "./frames.ts";
import type { CallPlan, Method, Reader, Setting } from "./method.ts";
import { linkEquals, seenValues } from "./sight.ts";
import { byRun, runsOf } from "./stretch.ts";

/** For frames that are their whole partition. */
export const byPartition: Method<Vector> = {
  prepare(setting) {
    const { call, stretch, sight, memory } = setting;
    const states = new StateList(accumulatorOf(call), stretch.partitions.count, memory);
    states.add(partitionFrames(stretch, sight, memory), inputsOf(setting));
    return states.finish();
  },
  reader:
    ({ call, stretch }, results) =>
    (request) =>
      byRun(stretch.partitions, request.first, request).gather(results, call.field),
};

/** Starts afresh for each frame. */
export const byFrame: Method<Inputs> = {
  visitsEveryRow: true,
  prepare: inputsOf,
  reader({ call }, inputs) {
    const accumulator = accumulatorOf(call);
    return oncePerFrame(call, (frames, scratch) => {
      const states = new StateList(accumulator, frames.count, scratch);
      states.add(frames, inputs);
      return states.finish();
    });
  },
};

/** For frames that start with their partition, and results of a fixed width: one state takes each frame's new rows. */
export const byGrowth: Method<Inputs> = {
  prepare: inputsOf,
  reader({ call, memory }, inputs) {
    const accumulator = accumulatorOf(call);
    const width = VALUE_BYTES[call.field.kind];
    const added = { spans: memory.allocate(SPAN_BYTES), frameBytes: SPAN_BYTES, count: 1 };
    let state = new StateList(accumulator, 1, memory);
    let [stateStart, stateEnd] = [0, 0];
    return oncePerFrame(call, ({ spans, count }, scratch) => {
      const results = { values: scratch.allocate(width * count), validity: scratch.filled(count, 1) };
      for (let index = 0; index < count; index++) {
        const [start, end] = heap.words.subarray(spans / 4 + 2 * index, spans / 4 + 2 * index + 2);
        if (start !== stateStart) [state, stateStart, stateEnd] = [new StateList(accumulator, 1, memory), start, start];
        heap.words.set([stateEnd, end], added.spans / 4);
        state.add(added, inputs);
        stateEnd = end;
        const { values, validity } = state.finish(scratch);
        heap.bytes.copyWithin(results.values + width * index, values, values + width);
        if (validity !== 0) heap.bytes[results.validity + index] = heap.bytes[validity];
      }
      return results;
    });
  },
};

const BLOCK_BITS = 2;

/** For states that a merge leaves as they were. Each level has a state for two of the level below, down to blocks. */
export const byTree: Method<Readonly<{ inputs: Inputs; levels: readonly Pointer[] }>> = {
  prepare(setting) {
    const { call, sight, memory } = setting;
    const accumulator = accumulatorOf(call);
    const inputs = inputsOf(setting);
    const count = sight.count >>> BLOCK_BITS;
    const starts = memory.allocate(4 * (count + 1));
    kernels.rows.sequence(0, 2 ** BLOCK_BITS, count + 1, starts);
    const spans = memory.allocate(SPAN_BYTES * count);
    kernels.window.spansOfRuns(starts, count, spans);
    let level = new StateList(accumulator, count, memory);
    level.add({ spans, frameBytes: SPAN_BYTES, count }, inputs);
    const levels = [level.first];
    while (level.count > 1) {
      const below = level;
      level = new StateList(accumulator, below.count >>> 1, memory);
      level.addHalves(below);
      levels.push(level.first);
    }
    return { inputs, levels };
  },
  reader({ call }, { inputs, levels }) {
    const accumulator = accumulatorOf(call);
    return oncePerFrame(call, ({ spans, frameBytes, count }, scratch) => {
      const byteLength = frameBytes * count;
      const blocks = scratch.allocate(byteLength);
      const ends = scratch.allocate(2 * byteLength);
      kernels.window.splitAtBlocks(spans, byteLength / SPAN_BYTES, BLOCK_BITS, blocks, ends);
      const states = new StateList(accumulator, count, scratch);
      states.add({ spans: ends, frameBytes: 2 * frameBytes, count }, inputs);
      const [targets, sources] = [scratch.allocate(byteLength), scratch.allocate(byteLength)];
      const { first, stateBytes } = states;
      for (const nodes of levels) {
        const pairCount = kernels.window.peelLevel(
          blocks,
          frameBytes,
          count,
          first,
          nodes,
          stateBytes,
          targets,
          sources,
        );
        states.merge(targets, sources, pairCount);
      }
      return states.finish();
    });
  },
};

function inputsOf({ call, stretch, sight, memory }: Setting): Inputs {
  return {
    fields: call.inputs,
    vectors: call.inputs.map((field) => seenValues(field, stretch, sight, memory)),
    previous: call.distinct ? linkEquals(call.inputs, stretch, sight, memory).previous : undefined,
  };
}

/** Peers often have one frame, and then share one result. */
function oncePerFrame(call: CallPlan, compute: (frames: Frames, scratch: Scratch) => Vector): Reader {
  return (request) => {
    const { scratch } = request;
    const { spans, frameBytes, count } = request.frames();
    const changes = scratch.allocate(count);
    kernels.window.markNewFrames(spans, frameBytes, count, changes);
    const runs = runsOf(changes, request);
    const addresses = scratch.allocate(4 * count);
    kernels.rows.sequence(spans, frameBytes, count, addresses);
    const different = { spans: scratch.allocate(frameBytes * runs.count), frameBytes, count: runs.count };
    const firsts = new Selection(runs.starts, runs.count, scratch).pick(addresses, 4);
    kernels.sort.copyRows(firsts, frameBytes, runs.count, different.spans);
    return byRun(runs, 0, request).gather(compute(different, scratch), call.field);
  };
}
