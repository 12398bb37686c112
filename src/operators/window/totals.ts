// Counts and sums over any frames, in constant or logarithmic time for each row.
import { boundsOf, boundsOfType, contains } from "../../columns/bounds.ts";
import type { Pointer } from "../../columns/vector.ts";
import { Selection } from "../../expressions/batch.ts";
import { heap, kernels } from "../../memory/arena.ts";
import { sumOfIntegers } from "../accumulators/sum.ts";
import { StateList } from "./accumulate.ts";
import { filledFrames, partitionFrames } from "./frames.ts";
import type { Method } from "./method.ts";
import { type Links, linkEquals, seenValues } from "./sight.ts";

export const counts: Method = {
  reader: () => (request) => {
    const { spans, frameBytes, count } = request.frames();
    const values = request.scratch.allocate(8 * count);
    kernels.window.countFrames(spans, frameBytes, count, values);
    return { values, validity: 0 };
  },
};

/** Counts of the different values, or their integer sums, in frames with nothing excluded. */
export const distinctTotals: Method<Links & Readonly<{ terms: Pointer }>> = {
  prepare: ({ call, stretch, sight, memory }) => ({
    ...linkEquals(call.inputs, stretch, sight, memory),
    terms: call.name === "sum" ? seenValues(call.inputs[0], stretch, sight, memory).values : 0,
  }),
  reader({ call, memory }, { previous, next, terms }) {
    const lastFrame = memory.filled(16, 0);
    return (request) => {
      const frames = request.frames();
      const values = request.scratch.allocate(8 * frames.count);
      kernels.window.totalDistinct(previous, next, terms, lastFrame, frames.spans, frames.count, values);
      return { values, validity: call.name === "sum" ? filledFrames(frames, request.scratch) : 0 };
    };
  },
};

/** Differences of prefix sums. `halfSums` is 0 if no sum can be out of range. */
export const integerSums: Method<Readonly<{ sums: Pointer; halfSums: Pointer }>> = {
  prepare({ call: { inputs, field }, stretch, sight, memory }) {
    const { values } = seenValues(inputs[0], stretch, sight, memory);
    const { min, max } = boundsOf(inputs[0]);
    const reach = { min: min * BigInt(sight.count), max: max * BigInt(sight.count) };
    const sums = memory.allocate(8 * (sight.count + 1));
    kernels.window.sumBefore(values, sight.count, sums);
    if (field.kind === "integer" && contains(boundsOfType(field.type), reach)) return { sums, halfSums: 0 };
    const halfSums = memory.allocate(8 * (sight.count + 1));
    kernels.window.sumHalvesBefore(values, sight.count, halfSums);
    return { sums, halfSums };
  },
  reader({ call }, { sums, halfSums }) {
    const { field, expressions } = call;
    // The kernel writes wide states, however small the terms are.
    const inputs = [{ ...call.inputs[0], nullable: false }];
    const accumulator = sumOfIntegers({ name: "sum", type: field.type, expressions, inputs, mayBeEmpty: false });
    return (request) => {
      const { scratch } = request;
      const frames = request.frames();
      const { spans, frameBytes, count } = frames;
      const validity = filledFrames(frames, scratch);
      if (halfSums === 0) {
        const values = scratch.allocate(8 * count);
        kernels.window.sumFrames(sums, spans, frameBytes, count, values);
        return { values, validity };
      }
      const states = new StateList(accumulator, count, scratch);
      kernels.window.sumFramesWide(sums, halfSums, spans, frameBytes, count, states.first);
      return { values: states.finish().values, validity };
    };
  },
};

/** For frames that start with their partition. */
export const runningDoubleSums: Method<Pointer> = {
  prepare({ call, stretch, sight, memory }) {
    const { values } = seenValues(call.inputs[0], stretch, sight, memory);
    const partitions = partitionFrames(stretch, sight, memory);
    const sums = memory.allocate(8 * sight.count);
    kernels.window.runDoubleSums(values, partitions.spans, partitions.count, sums);
    return sums;
  },
  reader: (_, sums) => (request) => {
    const { spans, frameBytes, count } = request.frames();
    const lastRows = new Selection(request.scratch.allocate(4 * count), count, request.scratch);
    const validity = request.scratch.allocate(count);
    kernels.window.findInFrames(0, true, spans, frameBytes, count, lastRows.rows, validity);
    return { values: lastRows.pick(sums, 8), validity };
  },
};

export const doubleSums: Method<Pointer> = {
  prepare({ call, stretch, sight, memory }) {
    const { values } = seenValues(call.inputs[0], stretch, sight, memory);
    const tree = memory.allocate(16 * sight.count);
    heap.bytes.copyWithin(tree + 8 * sight.count, values, values + 8 * sight.count);
    kernels.window.buildSumTree(tree, sight.count);
    return tree;
  },
  reader:
    ({ sight }, tree) =>
    (request) => {
      const frames = request.frames();
      const values = request.scratch.allocate(8 * frames.count);
      kernels.window.sumFramesByTree(tree, sight.count, frames.spans, frames.frameBytes, frames.count, values);
      return { values, validity: filledFrames(frames, request.scratch) };
    },
};
