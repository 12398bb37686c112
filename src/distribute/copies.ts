// Subplans that a worker can compute whole by itself, because its server holds all of their tables.
import { isRepeatable } from "../optimize/shared.ts";
import { noRows } from "../plan/build.ts";
import type { Plan, Scan } from "../plan/plan.ts";
import { ownInputsOf, rewriteUp } from "../plan/rewrite.ts";
import type { Slot } from "../plan/stage.ts";
import { rowsOf, scansIn } from "./fragment.ts";
import type { Placement } from "./placement.ts";

/** `plan`, which is not yet placed, such that each of the slots gives all of its rows. */
export function copyOn(plan: Plan, slots: readonly Slot[], placement: Placement): Plan | undefined {
  const isHeld = (scan: Scan): boolean => {
    const { segments, isWholeOn } = placement.readOf(scan);
    const readsHost = scan.columns.some(({ name }) => name === "$hostName");
    return segments.length === 0 || (!readsHost && slots.every(({ nodeId }) => isWholeOn(nodeId)));
  };
  // Lite Mode limits every leaf, and a copy would be one that it does not see.
  if (placement.isLite || !scansIn(plan).every(isHeld) || !isRepeatable(plan)) return undefined;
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
