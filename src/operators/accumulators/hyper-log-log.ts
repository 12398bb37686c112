// Estimates how many different values, or elements of arrays, each group has.
import { shapeOf } from "../../columns/bounds.ts";
import { type Kind, kindOf } from "../../columns/types.ts";
import { VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { constantOf } from "../../functions/declare.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { elementsOf } from "../elements.ts";
import type { AccumulatorKind, States } from "./accumulator.ts";
import { withRoom } from "./room.ts";

const ELEMENTS_AT_A_TIME = 2048;

export const hyperLogLog: AccumulatorKind = {
  create({ type, step, expressions, inputs: [input] }) {
    const bits = constantOf<number>(expressions[1]);

    function add(states: States, kind: Kind, { values, validity }: Vector, lasting: Scratch): void {
      const { rows, offset, rowCount, scratch } = states;
      const hashes = scratch.allocate(8 * rowCount);
      kernels.statistics.hashForSketch(VALUE_BYTES[kind], kind === "double", values, validity, rowCount, hashes);
      withRoom(states, lasting, (firstRow, room) =>
        kernels.statistics.addToSketches(bits, hashes, rows, offset, firstRow, rowCount, room),
      );
    }

    return {
      stateBytes: 12,
      shape: () => shapeOf(type, true),
      update(states, [vector], lasting) {
        if (step === "total") return addParts(bits, states, vector, lasting);
        if (input.type.name !== "ARRAY") return add(states, input.kind, vector, lasting);
        const elementKind = kindOf(input.type.element);
        const walk = { countMax: ELEMENTS_AT_A_TIME, keepsEmpty: false, nextScratch: () => states.scratch };
        for (const { rows, columns } of elementsOf([{ vector, elementKind }], states, walk)) {
          add({ ...states, rows: rows.pick(states.rows, 4), rowCount: rows.count }, elementKind, columns[0], lasting);
        }
      },
      merge(states, sources, lasting) {
        const { rows, offset, rowCount } = states;
        withRoom(states, lasting, (firstRow, room) =>
          kernels.statistics.mergeSketches(bits, sources, rows, offset, firstRow, rowCount, room),
        );
      },
      finish(states) {
        if (step === "part") return partsOf(bits, states);
        const { rows, offset, rowCount, scratch } = states;
        const result = {
          values: scratch.allocate(VALUE_BYTES.integer * rowCount),
          validity: scratch.allocate(rowCount),
        };
        kernels.statistics.estimateSketches(bits, rows, offset, rowCount, result.values, result.validity);
        return result;
      },
    };
  },
};

function partsOf(bits: number, { rows, offset, rowCount, scratch }: States): Vector {
  const values = scratch.allocate(VALUE_BYTES.bytes * rowCount);
  const bytes = scratch.allocate(kernels.statistics.partBytesOfSketches(bits, rows, offset, rowCount));
  kernels.statistics.sketchesToParts(bits, rows, offset, rowCount, values, bytes);
  return { values, validity: 0 };
}

function addParts(bits: number, states: States, { values }: Vector, lasting: Scratch): void {
  const { rows, offset, rowCount } = states;
  withRoom(states, lasting, (firstRow, room) =>
    kernels.statistics.addSketchParts(bits, values, rows, offset, firstRow, rowCount, room),
  );
}
