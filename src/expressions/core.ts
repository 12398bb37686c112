// Sorts calls into those that this folder runs itself and those of the function registry.
import { implementationOf } from "../functions/scalar.ts";
import type { Call, CoreFunction, Expression } from "../plan/expression.ts";

export type Family = "logic" | "comparison" | "choice" | "arithmetic" | "conversion" | "function";

const CORE_FAMILIES: Readonly<Record<CoreFunction, Family>> = {
  and: "logic",
  or: "logic",
  not: "logic",
  isNull: "logic",
  in: "logic",
  equals: "comparison",
  notEquals: "comparison",
  less: "comparison",
  lessOrEqual: "comparison",
  greater: "comparison",
  greaterOrEqual: "comparison",
  isNotDistinctFrom: "comparison",
  case: "choice",
  coalesce: "choice",
  plus: "arithmetic",
  minus: "arithmetic",
  times: "arithmetic",
  divide: "arithmetic",
  mod: "arithmetic",
  convert: "conversion",
};

const families = new Map(Object.entries(CORE_FAMILIES));

export function familyOf(call: Call): Family {
  return families.get(call.name) ?? "function";
}

const volatility = new WeakMap<Expression, boolean>();

/** Whether evaluating it twice may give two results. */
export function isVolatile(expression: Expression): boolean {
  if (expression.kind !== "call") return false;
  return volatility.getOrInsertComputed(expression, () => {
    const isItself = familyOf(expression) === "function" && implementationOf(expression).volatile === true;
    return isItself || expression.inputs.some(isVolatile);
  });
}
