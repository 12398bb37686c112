// Gathers each group's values into an ARRAY.
import { shapeOf } from "../../columns/bounds.ts";
import { VALUE_BYTES } from "../../columns/vector.ts";
import { kernels } from "../../memory/arena.ts";
import type { AccumulatorKind } from "./accumulator.ts";
import { withRoom } from "./room.ts";

export const collect: AccumulatorKind = {
  create({ type, inputs: [{ kind, nullable }] }) {
    const width = VALUE_BYTES[kind];
    return {
      stateBytes: 16,
      shape: () => shapeOf(type, false),
      update(states, [{ values, validity }], lasting) {
        const { rows, offset, rowCount } = states;
        withRoom(states, lasting, (firstRow, room) =>
          kernels.statistics.collect(width, nullable, values, validity, rows, offset, firstRow, rowCount, room),
        );
      },
      merge: ({ rows, offset, rowCount }, sources) =>
        kernels.statistics.mergeCollections(rows, offset, rowCount, sources),
      finish({ rows, offset, rowCount, scratch }) {
        const arrays = scratch.allocate(kernels.statistics.collectedBytes(width, rows, offset, rowCount));
        const values = scratch.allocate(VALUE_BYTES.bytes * rowCount);
        kernels.statistics.finishCollections(width, nullable, rows, offset, rowCount, arrays, values);
        return { values, validity: 0 };
      },
    };
  },
};
