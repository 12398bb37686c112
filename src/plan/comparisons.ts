// The comparisons of two values, by the names of their calls.
import type { Call, CoreFunction } from "./expression.ts";

/** The comparison that says the same with its sides swapped. */
export const MIRRORED: Readonly<Record<string, CoreFunction>> = {
  equals: "equals",
  notEquals: "notEquals",
  less: "greater",
  lessOrEqual: "greaterOrEqual",
  greater: "less",
  greaterOrEqual: "lessOrEqual",
};

/** The comparison that says the contrary. Doubles are totally ordered here, so these hold for NaN too. */
export const OPPOSITES: Readonly<Record<string, CoreFunction>> = {
  equals: "notEquals",
  notEquals: "equals",
  less: "greaterOrEqual",
  lessOrEqual: "greater",
  greater: "lessOrEqual",
  greaterOrEqual: "less",
};

export function isComparison(name: string): boolean {
  return Object.hasOwn(MIRRORED, name) || name === "isNotDistinctFrom";
}

/** The same comparison with its operands swapped. */
export function mirrored(call: Call): Call {
  return { ...call, name: MIRRORED[call.name] ?? call.name, inputs: call.inputs.toReversed() };
}

/** Whether it asks which side is greater, and not just whether the two are the same. */
export function isOrdering(name: string): boolean {
  return Object.hasOwn(MIRRORED, name) && MIRRORED[name] !== name;
}
