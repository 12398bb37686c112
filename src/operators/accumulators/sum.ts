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
    if (plan.inputs[0].kind === "double") return sumOfWords(plan);
    const isNarrow = contains(NARROW_BOUNDS, boundsOf(plan.inputs[0])) && !plan.step && kindOf(plan.type) !== "bytes";
    return isNarrow ? sumOfWords(plan) : sumOfIntegers(plan);
  },
};

/** No vector of values this small can add up past 64 bits. */
const SMALL_BOUNDS = { min: -(2n ** 48n), max: 2n ** 48n };

/** Values this small need a state of only 64 bits, short of `NARROW_ROWS_MAX` of them. */
const NARROW_BOUNDS = { min: -(2n ** 23n), max: 2n ** 23n };
const NARROW_ROWS_MAX = 2 ** 40;

/** A sum in 64 bits: of doubles, or of narrow integers. */
function sumOfWords(plan: AccumulatorPlan): Accumulator {
  const isDouble = plan.inputs[0].kind === "double";
  const presence = new Presence(plan, 8);
  const notes = presence.byteLength > 0;
  const update = ({ rows, offset, rowCount }: States, [{ values, validity }]: readonly Vector[]) =>
    kernels.aggregate.sumWords(isDouble, rows, offset, values, validity, rowCount, notes);
  const read = (states: States) => ({ values: readStates(states, 8), validity: presence.read(states) });
  return {
    stateBytes: 8 + presence.byteLength,
    isSelfContained: true,
    shape(rowCount) {
      if (isDouble) return shapeOf(plan.type, notes);
      if (rowCount >= NARROW_ROWS_MAX) throw overflowOf(plan.type);
      return sumOfIntegers(plan).shape(rowCount);
    },
    update,
    updateOne(state, [{ values, validity }], rowCount) {
      if (isDouble) kernels.aggregate.sumDoublesOfOne(state, values, validity, rowCount);
      else kernels.aggregate.sumIntegersOfOne(state, values, validity, rowCount, true);
      presence.noteOne(state, validity, rowCount);
    },
    merge: (states, sources) => update(states, [read({ ...states, rows: sources })]),
    finish(states) {
      const totals = read(states);
      if (kindOf(plan.type) === "integer") return withinType(plan.type, totals, states.rowCount);
      if (!isDouble) kernels.expression.integersToDoubles(totals.values, states.rowCount, totals.values);
      return totals;
    },
  };
}

/** Its state is the sum in 64 bits, and then how often that has wrapped. */
export function sumOfIntegers(plan: AccumulatorPlan): Accumulator {
  const presence = new Presence(plan, 16);
  const { min, max } = boundsOf(plan.inputs[0]);
  const isSmall = contains(SMALL_BOUNDS, { min, max });
  const update = (states: States, [{ values, validity }]: readonly Vector[]) => {
    kernels.aggregate.sumIntegers(states.rows, states.offset, values, validity, states.rowCount);
    presence.note(states, validity);
  };
  return {
    stateBytes: 16 + presence.byteLength,
    isSelfContained: true,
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
  if (kernels.expression.findOutside(wraps.values, 0, rowCount, 0n, 0n) >= 0) throw overflowOf(type);
  return withinType(type, totals, rowCount);
}

function withinType(type: DataType, totals: Vector, rowCount: number): Vector {
  const { min, max } = boundsOfType(type);
  if (kernels.expression.findOutside(totals.values, 0, rowCount, min, max) >= 0) throw overflowOf(type);
  return totals;
}

function overflowOf(type: DataType): SoleraError {
  const advice = "cast its input to DOUBLE or DECIMAL for a wider range";
  return new SoleraError("execution", `Integer overflow: a sum is out of range for ${typeText(type)}; ${advice}.`);
}

function wideTotals(inputType: DataType, totals: Vector, wraps: Vector, rowCount: number): (string | null)[] {
  const scale = (inputType.name === "BIG_DECIMAL" && inputType.fixed?.scale) || 0;
  const wrapCounts = valuesOf(LONG, wraps, rowCount) as bigint[];
  return valuesOf(LONG, totals, rowCount).map((total, row) =>
    total === null ? null : formatDecimal({ units: (total as bigint) + (wrapCounts[row] << 64n), scale }),
  );
}
