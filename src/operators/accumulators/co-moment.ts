// The sum of the products of two DOUBLEs' distances from their means, from which variances and correlations follow.
import { shapeOf } from "../../columns/bounds.ts";
import { VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { kernels } from "../../memory/arena.ts";
import type { Accumulator, AccumulatorKind, AccumulatorPlan, States } from "./accumulator.ts";

export const coMoment: AccumulatorKind = {
  create(plan) {
    const whole = coMomentOfRows(plan);
    if (plan.step === "part") return { ...whole, finish: parts };
    return plan.step === "total" ? { ...whole, update: addParts, updateOne: undefined } : whole;
  },
};

function parts({ rows, offset, rowCount, scratch }: States): Vector {
  const values = scratch.allocate(VALUE_BYTES.bytes * rowCount);
  kernels.statistics.coMomentsToParts(rows, offset, rowCount, values);
  return { values, validity: 0 };
}

function addParts({ rows, offset, rowCount }: States, [{ values }]: readonly Vector[]): void {
  kernels.statistics.addCoMomentParts(values, rows, offset, rowCount);
}

function coMomentOfRows({ type }: AccumulatorPlan): Accumulator {
  return {
    stateBytes: 48,
    isSelfContained: true,
    shape: () => shapeOf(type, true),
    update: ({ rows, offset, rowCount }, [left, right]) =>
      kernels.statistics.addCoMoments(left.values, right.values, left.validity, rows, offset, rowCount),
    updateOne: (state, [left, right], rowCount) =>
      kernels.statistics.addCoMomentsToOne(left.values, right.values, left.validity, state, rowCount),
    merge: ({ rows, offset, rowCount }, sources) => kernels.statistics.mergeCoMoments(rows, offset, rowCount, sources),
    finish({ rows, offset, rowCount, scratch }) {
      const result = { values: scratch.allocate(VALUE_BYTES.double * rowCount), validity: scratch.allocate(rowCount) };
      kernels.statistics.finishCoMoments(rows, offset, rowCount, result.values, result.validity);
      return result;
    },
  };
}
