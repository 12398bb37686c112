// Percentiles and modes, from a tally of values that follows the frame. See `asm/window/tallies.ts`.
import { shapeOf } from "../../columns/bounds.ts";
import type { Pointer } from "../../columns/vector.ts";
import { Batch, fieldsFrom } from "../../expressions/batch.ts";
import { compile } from "../../expressions/compile.ts";
import { Formulas } from "../../expressions/prepare.ts";
import { kernels } from "../../memory/arena.ts";
import type { Expression } from "../../plan/expression.ts";
import { FRAME_SIZE } from "../../plan/plan.ts";
import { planOrdering } from "../sort/keys.ts";
import { type Frames, filledFrames, SPAN_BYTES } from "./frames.ts";
import type { Method, Setting } from "./method.ts";
import { valuesAt } from "./picks.ts";
import { sortSeen } from "./sight.ts";

type Numbering = Readonly<{ numbers: Pointer; holders: Pointer; leafCount: number }>;

const SPANS_MAX = 3;

export const byRank: Method<Numbering> = {
  prepare: numberValues,
  reader(setting, numbering) {
    const { call, memory } = setting;
    const tallyFor = tallyOf(setting, numbering);
    const size = { ...shapeOf(FRAME_SIZE.type, false), id: FRAME_SIZE.id };
    const ranksOf = compile(new Formulas(fieldsFrom([size]), memory, 0).valuesOf(call.rank as Expression), memory);
    return (request) => {
      const { rowCount, scratch } = request;
      const frames = request.frames();
      const sizes = { values: scratch.allocate(8 * rowCount), validity: 0 };
      kernels.window.frameSizes(frames.spans, frames.frameBytes, rowCount, sizes.values);
      const ranks = ranksOf(Batch.of(rowCount, scratch, [[size.id, sizes]])).values;
      const positions = scratch.allocate(4 * rowCount);
      const uppers = call.name === "betweenRanks" ? scratch.allocate(4 * rowCount) : 0;
      const fractions = scratch.allocate(8 * rowCount);
      kernels.window.findRanks(...tallyFor(frames), ranks, positions, uppers, fractions);
      const found = filledFrames(frames, scratch);
      const results = valuesAt(positions, found, setting, request);
      if (uppers === 0) return results;
      kernels.window.interpolate(results.values, valuesAt(uppers, found, setting, request).values, fractions, rowCount);
      return results;
    };
  },
};

export const byFrequency: Method<Numbering> = {
  prepare: numberValues,
  reader(setting, numbering) {
    const tallyFor = tallyOf(setting, numbering);
    return (request) => {
      const frames = request.frames();
      const positions = request.scratch.allocate(4 * request.rowCount);
      kernels.window.findModes(...tallyFor(frames), positions);
      return valuesAt(positions, filledFrames(frames, request.scratch), setting, request);
    };
  },
};

function numberValues({ call, stretch, sight, memory }: Setting): Numbering {
  const field = { ...call.inputs[0], nullable: false };
  const ordering = planOrdering(
    [],
    [{ field, descending: call.name === "greatestMode", nullsFirst: false }],
    [],
    memory,
  );
  const sorted = sortSeen(ordering, call.inputs, stretch, sight, memory);
  const [numbers, holders] = [memory.allocate(4 * sight.count), memory.allocate(4 * sight.count)];
  const count = kernels.window.numberValues(...sorted, numbers, holders);
  return { numbers, holders, leafCount: 2 ** Math.ceil(Math.log2(Math.max(count, 1))) };
}

/** A reader's own tree, as the leading arguments of a kernel. */
function tallyOf({ memory }: Setting, { numbers, holders, leafCount }: Numbering) {
  const tree = memory.filled(8 * leafCount, 0);
  const tallied = memory.filled(SPANS_MAX * SPAN_BYTES, 0);
  return ({ spans, frameBytes, count }: Frames) =>
    [tree, leafCount, tallied, numbers, holders, spans, frameBytes, count] as const;
}
