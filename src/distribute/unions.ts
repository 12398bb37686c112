// Places a union where its largest branch is. Scans on other servers add those servers, and the rest is sent.
import { INT } from "../columns/types.ts";
import { literal } from "../plan/expression.ts";
import type { Plan, Union } from "../plan/plan.ts";
import { copyOn } from "./copies.ts";
import { bytesOf, canStretch, type Fragment, fitsIn, inOrder, rowsOf } from "./fragment.ts";
import type { Placement, Target } from "./placement.ts";

export function placeUnion(plan: Union, inputs: readonly Fragment[], placement: Placement): Fragment {
  const target = targetOf(plan, inputs, placement);
  const { slots } = target;
  const moved = (input: Fragment, index: number): Plan => {
    if (fitsIn(input, slots) && (input.isLeaf === target.isLeaf || !placement.pool.isExclusive)) return input.plan;
    const copy = slots.length === 1 ? copyOn(plan.branches[index].input, slots, placement) : undefined;
    return copy ?? placement.send(input, target, { kind: "direct", worker: literal(INT, index % slots.length) }).plan;
  };
  const branches = plan.branches.map((branch, index) => ({ ...branch, input: moved(inputs[index], index) }));
  return { plan: { ...plan, branches }, slots, isLeaf: target.isLeaf, spreads: [] };
}

function targetOf(plan: Union, inputs: readonly Fragment[], placement: Placement): Target {
  if (inputs.length === 0 || placement.isLite) return placement.single();
  const stretchable = inputs.filter((input) => canStretch(input.plan));
  const stretched = { slots: inOrder(stretchable.flatMap(({ slots, isLeaf }) => (isLeaf ? slots : []))), isLeaf: true };
  if (stretchable.length === inputs.length && inputs.some(({ isLeaf }) => isLeaf)) return stretched;
  const largest = inputs.reduce((best, input) => (rowsOf(input.plan) > rowsOf(best.plan) ? input : best));
  if (!placement.mayWorkAt(largest)) return placement.several(bytesOf(plan));
  return largest.isLeaf && stretchable.includes(largest) ? stretched : largest;
}
