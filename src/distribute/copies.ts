// Subplans that a worker can compute whole by itself, because its server holds all of their tables.
import { kindOf } from "../columns/types.ts";
import { isVolatile } from "../expressions/core.ts";
import { noRows } from "../plan/build.ts";
import type { AggregateCall, Plan } from "../plan/plan.ts";
import { expressionsOf, ownInputsOf, rewriteUp } from "../plan/rewrite.ts";
import type { Slot } from "../plan/stage.ts";
import { rowsOf } from "./fragment.ts";
import type { Placement } from "./placement.ts";

/** `plan`, which is not yet placed, such that each of the slots gives all of its rows. */
export function copyOn(plan: Plan, slots: readonly Slot[], placement: Placement): Plan | undefined {
  const canCopy = (node: Plan): boolean => {
    if (node.kind !== "scan") return isRepeatable(node) && ownInputsOf(node).every(canCopy);
    const { segments, isWholeOn } = placement.readOf(node);
    const readsHost = node.columns.some(({ name }) => name === "$hostName");
    return segments.length === 0 || (!readsHost && slots.every(({ nodeId }) => isWholeOn(nodeId)));
  };
  // Lite Mode limits every leaf, and a copy would be one that it does not see.
  if (placement.isLite || !canCopy(plan)) return undefined;
  return rewriteUp(plan, (node) => {
    if (node.kind !== "scan") return node;
    const { segments } = placement.readOf(node);
    return segments.length > 0 ? { ...node, segments } : noRows(node);
  });
}

/** The rows that all the steps of a plan give. */
export function workOf(plan: Plan): number {
  return ownInputsOf(plan).reduce((total, input) => total + workOf(input), rowsOf(plan));
}

/** Whether the same input always gives the same rows, in whatever order it comes. */
function isRepeatable(plan: Plan): boolean {
  if (plan.kind === "shared" || plan.kind === "limit" || plan.kind === "sort" || plan.kind === "window") return false;
  if (plan.kind === "aggregate" && !plan.calls.every(ignoresOrder)) return false;
  return !expressionsOf(plan).some(isVolatile);
}

function ignoresOrder({ name, inputs }: AggregateCall): boolean {
  return name === "sum" ? kindOf(inputs[0].type) !== "double" : name === "count" || name === "min" || name === "max";
}
