// Spares a shared subplan the rows that none of its uses want.
import { isVolatile } from "../expressions/core.ts";
import { filter, replacementsOf } from "../plan/build.ts";
import { allOf, anyOf, conjunctsOf, type Expression } from "../plan/expression.ts";
import type { Plan } from "../plan/plan.ts";
import { rewriteUp, substitute } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { canFail } from "./expression-facts.ts";
import { rewriteEachPart, sharedUsesIn, sourcesOf } from "./shared.ts";
import { simplify } from "./simplify.ts";

/**
 * Filter(a, Shared(x)), Filter(b, Shared(x))  =>  the same over Filter(a OR b, x)
 *
 * Only when every use has a filter.
 */
export function filterShared(plan: Plan, context: Context): Plan {
  const uses = sharedUsesIn(plan);
  if (uses.size === 0) return plan;
  const wishes = new Map<number, Expression[]>();
  const note = (node: Plan): Plan => {
    if (node.kind !== "filter" || node.input.kind !== "shared") return node;
    const terms = conjunctsOf(node.condition).filter((term) => !canFail(term) && !isVolatile(term));
    if (terms.length > 0)
      wishes.getOrInsert(node.input.sharedId, []).push(substitute(allOf(terms), replacementsOf(sourcesOf(node.input))));
    return node;
  };
  rewriteEachPart(plan, (part) => rewriteUp(part, note));
  return rewriteEachPart(plan, (part, sharedId) => {
    const conditions = sharedId === undefined ? undefined : wishes.get(sharedId);
    if (sharedId === undefined || !conditions || conditions.length !== uses.get(sharedId)?.length) return part;
    return filter(part, [simplify(anyOf(conditions), context)]);
  });
}
