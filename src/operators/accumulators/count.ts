// Counts rows, or values that are not NULL.
import { shapeOf } from "../../columns/bounds.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { AccumulatorKind } from "./accumulator.ts";
import { readStates } from "./state.ts";

export const count: AccumulatorKind = {
  takesCodes: true,
  create: ({ type }) => ({
    stateBytes: 8,
    isSelfContained: true,
    shape: (rowCount) => shapeOf(type, false, { min: 0n, max: BigInt(rowCount) }),
    update({ rows, offset, rowCount }, inputs) {
      kernels.aggregate.countRows(rows, offset, inputs[0]?.validity ?? 0, rowCount);
    },
    updateOne(state, inputs, rowCount) {
      const validity = inputs[0]?.validity ?? 0;
      const added = validity === 0 ? rowCount : kernels.filter.countSet(validity, rowCount);
      heap.bytes.writeBigInt64LE(heap.bytes.readBigInt64LE(state) + BigInt(added), state);
    },
    merge({ rows, offset, rowCount }, sources) {
      kernels.aggregate.mergeCounts(rows, sources, offset, rowCount);
    },
    finish: (states) => ({ values: readStates(states, 8), validity: 0 }),
  }),
};
