// Sums of doubles, and exact sums of integers.
import { around, boundsOf, boundsOfType, contains, shapeOf } from "../../columns/bounds.ts";
import { formatDecimal } from "../../columns/decimal.ts";
import { type DataType, kindOf, LONG, typeText } from "../../columns/types.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { SoleraError } from "../../errors/errors.ts";
import { kernels } from "../../memory/arena.ts";
import { valuesOf, vectorOf } from "../../memory/values.ts";
import type { Accumulator, AccumulatorKind, AccumulatorPlan, States } from "./accumulator.ts";
import { Presence, readStates } from "./state.ts";

export const sum: AccumulatorKind = {
  create(plan) {
    if (plan.step === "total") return sumOfParts(plan);
    return plan.inputs[0].kind === "double" ? sumOfDoubles(plan) : sumOfIntegers(plan);
  },
};

/** No vector of values this small can add up past 64 bits. */
const SMALL_BOUNDS = { min: -(2n ** 48n), max: 2n ** 48n };

function sumOfDoubles(plan: AccumulatorPlan): Accumulator {
  const presence = new Presence(plan, 8);
  const update = (states: States, [{ values, validity }]: readonly Vector[]) => {
    kernels.aggregate.sumDoubles(states.rows, states.offset, values, validity, states.rowCount);
    presence.note(states, validity);
  };
  const finish = (states: States) => ({ values: readStates(states, 8), validity: presence.read(states) });
  return {
    stateBytes: 8 + presence.byteLength,
    shape: () => shapeOf(plan.type, presence.byteLength > 0),
    update,
    updateOne(state, [{ values, validity }], rowCount) {
      kernels.aggregate.sumDoublesOfOne(state, values, validity, rowCount);
      presence.noteOne(state, validity, rowCount);
    },
    merge: (states, sources) => update(states, [finish({ ...states, rows: sources })]),
    finish,
  };
}

function sumOfIntegers(plan: AccumulatorPlan): Accumulator {
  const presence = new Presence(plan, 16);
  const { min, max } = boundsOf(plan.inputs[0]);
  const isSmall = contains(SMALL_BOUNDS, { min, max });
  const update = (states: States, [{ values, validity }]: readonly Vector[]) => {
    kernels.aggregate.sumIntegers(states.rows, states.offset, values, validity, states.rowCount);
    presence.note(states, validity);
  };
  return {
    stateBytes: 16 + presence.byteLength,
    shape(rowCount) {
      const bounds = around([0n, min * BigInt(rowCount), max * BigInt(rowCount)]);
      return shapeOf(plan.type, presence.byteLength > 0, bounds);
    },
    update,
    updateOne(state, [{ values, validity }], rowCount) {
      kernels.aggregate.sumIntegersOfOne(state, values, validity, rowCount, isSmall);
      presence.noteOne(state, validity, rowCount);
    },
    merge(states, sources) {
      const others = { ...states, rows: sources };
      update(states, [{ values: readStates(others, 8), validity: presence.read(others) }]);
      kernels.aggregate.mergeCounts(states.rows, sources, states.offset + 8, states.rowCount);
    },
    finish: (states) => integerTotals(plan, states, presence.read(states)),
  };
}

/** Adds up the sums that other workers have made of some of the rows. */
function sumOfParts(plan: AccumulatorPlan): Accumulator {
  const [{ nullable }, integers] = plan.inputs;
  const presence = new Presence(plan, 16);
  return {
    ...sumOfIntegers({ ...plan, inputs: [shapeOf(integers.type, nullable)] }),
    shape: () => shapeOf(plan.type, presence.byteLength > 0),
    update(states, [{ values, validity }]) {
      kernels.aggregate.sumParts(states.rows, states.offset, values, validity, states.rowCount);
      presence.note(states, validity);
    },
    updateOne: undefined,
  };
}

function integerTotals({ type, inputs, step }: AccumulatorPlan, states: States, validity: Pointer): Vector {
  const { rows, offset, rowCount, scratch } = states;
  if (kindOf(type) === "double") {
    const values = scratch.allocate(8 * rowCount);
    kernels.aggregate.sumsToDoubles(rows, offset, rowCount, values);
    return { values, validity };
  }
  if (step === "part") {
    const values = scratch.allocate(VALUE_BYTES.bytes * rowCount);
    kernels.aggregate.sumsToParts(rows, offset, rowCount, values);
    return { values, validity };
  }
  const totals = { values: readStates(states, 8), validity };
  const wraps = { values: readStates(states, 8, 8), validity: 0 };
  if (kindOf(type) === "bytes") return vectorOf(type, wideTotals(inputs[0].type, totals, wraps, rowCount), scratch);
  const { min, max } = boundsOfType(type);
  const { findOutside } = kernels.expression;
  if (findOutside(wraps.values, 0, rowCount, 0n, 0n) >= 0 || findOutside(totals.values, 0, rowCount, min, max) >= 0) {
    const advice = "cast its input to DOUBLE or DECIMAL for a wider range";
    throw new SoleraError("execution", `Integer overflow: a sum is out of range for ${typeText(type)}; ${advice}.`);
  }
  return totals;
}

function wideTotals(inputType: DataType, totals: Vector, wraps: Vector, rowCount: number): (string | null)[] {
  const scale = (inputType.name === "BIG_DECIMAL" && inputType.fixed?.scale) || 0;
  const wrapCounts = valuesOf(LONG, wraps, rowCount) as bigint[];
  return valuesOf(LONG, totals, rowCount).map((total, row) =>
    total === null ? null : formatDecimal({ units: (total as bigint) + (wrapCounts[row] << 64n), scale }),
  );
}
