// Keeps the value of the row with each group's smallest or largest measure.
import { type Shape, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { Batch, Selection } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { readSlot, type Slot, writeSlot } from "../rows.ts";
import type { AccumulatorKind, States } from "./accumulator.ts";

/** The kernel's own word, which comes before the measure. */
const HEADER_BYTES = 4;

export const argMin = leaders(false);
export const argMax = leaders(true);

function leaders(wantsLargest: boolean): AccumulatorKind {
  return {
    takesCodes: true,
    create({ inputs: [measure, value] }) {
      const measureBytes = VALUE_BYTES[measure.kind];
      const valueOffset = HEADER_BYTES + measureBytes;
      const measureSlot = (offset: number) => slotAt({ ...measure, nullable: false }, offset + HEADER_BYTES);
      const valueSlot = (offset: number, lasting?: boolean) =>
        slotAt({ ...value, nullable: true, lasting }, offset + valueOffset);

      /** `areOwned` says that the vectors come from states, whose strings already last. */
      function challenge(states: States, measures: Vector, values: Vector, lasting: Scratch, areOwned: boolean): void {
        const { rows, offset, rowCount, scratch } = states;
        const list = scratch.allocate(4 * rowCount);
        const order = [measureBytes, measure.kind === "double", wantsLargest] as const;
        const count = kernels.statistics.findLeaders(
          ...order,
          measures.values,
          measures.validity,
          rows,
          offset,
          rowCount,
          list,
        );
        if (count === 0) return;
        const leading = new Selection(list, count, scratch);
        const targets = leading.pick(rows, 4);
        const extent = Batch.of(count, scratch, []);
        writeSlot(
          valueSlot(offset, areOwned || value.lasting),
          leading.gather(values, value),
          targets,
          extent,
          lasting,
        );
        if (measure.kind === "bytes" && !areOwned && !measure.lasting) {
          writeSlot(measureSlot(offset), leading.gather(measures, measure), targets, extent, lasting);
        }
      }

      return {
        stateBytes: valueOffset + VALUE_BYTES[value.kind] + 1,
        shape: () => ({ ...value, nullable: true }),
        update: (states, [measures, values], lasting) => challenge(states, measures, values, lasting, false),
        merge(states, sources, lasting) {
          const { offset, rowCount, scratch } = states;
          const validity = scratch.allocate(rowCount);
          kernels.statistics.hasLeader(sources, offset, rowCount, validity);
          const measures = { ...readSlot(measureSlot(offset), sources, rowCount, scratch), validity };
          challenge(states, measures, readSlot(valueSlot(offset), sources, rowCount, scratch), lasting, true);
        },
        finish: ({ rows, offset, rowCount, scratch }) => readSlot(valueSlot(offset), rows, rowCount, scratch),
      };
    },
  };
}

function slotAt(shape: Shape, offset: number): Slot {
  const width = VALUE_BYTES[shape.kind];
  return { field: { ...shape, id: 0 }, offset, width, validityOffset: shape.nullable ? offset + width : -1 };
}
