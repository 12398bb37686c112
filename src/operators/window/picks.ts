// The calls whose result is a value of one row in the frame: the row at a given place, or that with an extreme measure.
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { type Field, Selection } from "../../expressions/batch.ts";
import { onlyWhere } from "../../expressions/choice.ts";
import { compile } from "../../expressions/compile.ts";
import { both, type Extent, either, except } from "../../expressions/masks.ts";
import { kernels } from "../../memory/arena.ts";
import { packWord, planOrdering } from "../sort/keys.ts";
import type { Method, Setting } from "./method.ts";
import { seenBatch } from "./sight.ts";
import { columnOf } from "./stretch.ts";

export const byPlace: Method = {
  reader(setting) {
    const { name, count, otherwise, field } = setting.call;
    const fromEnd = name === "lag" || name === "lastValue";
    const defaultsWhere = otherwise && onlyWhere(otherwise, compile(otherwise, setting.memory));
    return (request) => {
      const { rowCount, scratch } = request;
      const { spans, frameBytes } = request.frames();
      const positions = scratch.allocate(4 * rowCount);
      const found = scratch.allocate(rowCount);
      kernels.window.findInFrames(count, fromEnd, spans, frameBytes, rowCount, positions, found);
      const picked = valuesAt(positions, found, setting, request);
      if (!defaultsWhere) return picked;
      const missing = except(0, found, request);
      const defaults = defaultsWhere(request.batch, missing);
      kernels.rows.blendRows(VALUE_BYTES[field.kind], defaults.values, missing, rowCount, picked.values);
      return { ...picked, validity: either(picked.validity, both(missing, defaults.validity, request), request) };
    };
  },
};

/** See `asm/window/extremes.ts`. */
type Tournament = Readonly<{ sign: number; measures: Pointer; tree: Pointer }>;

export const byMeasure: Method<Tournament> = {
  prepare({ call: { name, inputs }, stretch, sight, memory }) {
    const descending = name === "max" || name === "argMax";
    const field = { ...inputs[0], nullable: false, bounds: undefined };
    const seen = seenBatch([field], stretch, sight, memory);
    const [parts] = planOrdering([], [{ field, descending, nullsFirst: false }], [], memory).words;
    const isBytes = field.kind === "bytes";
    const sign = isBytes ? (descending ? -1 : 1) : 0;
    const measures = isBytes ? seen.column(field).values : packWord(parts, seen);
    const tree = memory.allocate(8 * sight.count);
    kernels.window.buildExtremeTree(sign, measures, tree, sight.count);
    return { sign, measures, tree };
  },
  reader:
    (setting, { sign, measures, tree }) =>
    (request) => {
      const { spans, frameBytes, count } = request.frames();
      const positions = request.scratch.filled(4 * count, 0);
      const found = request.scratch.filled(count, 0);
      kernels.window.findExtremes(
        sign,
        measures,
        tree,
        setting.sight.count,
        spans,
        frameBytes,
        count,
        positions,
        found,
      );
      return valuesAt(positions, found, setting, request);
    },
};

/** The call's last input at some positions, and NULL where none was found. */
export function valuesAt(
  positions: Pointer,
  found: Pointer,
  { call, stretch, sight }: Setting,
  extent: Extent,
): Vector {
  const { rowCount, scratch } = extent;
  const field = call.inputs.at(-1) as Field;
  const seen = new Selection(positions, rowCount, scratch);
  const rows = sight.rows === 0 ? seen : new Selection(seen.pick(sight.rows, 4), rowCount, scratch);
  const { values, validity } = rows.gather(columnOf(stretch, field), field);
  return { values, validity: both(found, validity, extent) };
}
