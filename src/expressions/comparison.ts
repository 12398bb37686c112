// Compares two vectors.
import type { Kind } from "../columns/types.ts";
import { kernels } from "../memory/arena.ts";
import type { Evaluator, Operation } from "./formula.ts";
import { both, either, except } from "./masks.ts";

type Recipe = Readonly<{ less?: boolean; swap?: boolean; negate?: boolean }>;

const RECIPES: Readonly<Record<string, Recipe>> = {
  equals: {},
  isNotDistinctFrom: {},
  notEquals: { negate: true },
  less: { less: true },
  greater: { less: true, swap: true },
  lessOrEqual: { less: true, swap: true, negate: true },
  greaterOrEqual: { less: true, negate: true },
};

const KERNELS = {
  boolean: "compareBooleans",
  integer: "compareIntegers",
  double: "compareDoubles",
  bytes: "compareBytes",
} as const satisfies Record<Kind, string>;

export function compileComparison({ call, inputs: formulas }: Operation, inputs: readonly Evaluator[]): Evaluator {
  const { less = false, swap = false, negate = false } = RECIPES[call.name];
  const [first, second] = swap ? inputs.toReversed() : inputs;
  const compare = kernels.filter[KERNELS[formulas[0].shape.kind]];
  return (batch) => {
    const left = first(batch);
    const right = second(batch);
    const values = batch.scratch.allocate(batch.rowCount);
    compare(less, left.values, right.values, negate, batch.rowCount, values);
    const validity = both(left.validity, right.validity, batch);
    if (call.name !== "isNotDistinctFrom" || validity === 0) return { values, validity };
    const bothNull = except(0, either(left.validity, right.validity, batch), batch);
    return { values: either(both(values, validity, batch), bothNull, batch), validity: 0 };
  };
}
