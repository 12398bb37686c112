// Finds the equalities that let a join use a hash table.

import { kindOf } from "../columns/types.ts";
import { isCall, termsOf, withTerms } from "../plan/build.ts";
import { conjunctsOf, type Expression } from "../plan/expression.ts";
import type { Join, JoinKey, Plan } from "../plan/plan.ts";
import type { Context } from "./context.ts";
import { estimate, estimateJoin } from "./estimate.ts";
import { canFail, readsAny, readsOnly } from "./expression-facts.ts";
import { idsOf, isUniqueOn, orientationsOf } from "./plan-facts.ts";
import { factorDisjunction } from "./simplify-logic.ts";

/** Up to this many pairs for each row of the larger side, more keys would save little. */
const PAIRS_PER_ROW_MAX = 4;
/** A smaller side is quick to hash, and its other keys make good runtime filters. */
const NARROWED_ROWS_MIN = 10_000;

/**
 * Join(l.a = r.b AND rest)  =>  Join(keys l.a, r.b; rest), also when every branch of an OR has the equality
 *
 * A key is computed for rows that match nothing too, so one that can fail is taken only if the join needs it.
 */
export function extractJoinKeys(plan: Plan, context: Context): Plan {
  if (plan.kind !== "join" || plan.nullAware) return plan;
  const terms = termsOf(plan).flatMap((term) => conjunctsOf(isCall(term, "or") ? factorDisjunction(term) : term));
  const candidates = terms.filter((term) => keyOf(term, plan));
  const safe = candidates.filter((term) => !canFail(term));
  const chosen = new Set(safe.length < candidates.length && suffice(safe, plan, context) ? safe : candidates);
  const rest = terms.filter((term) => !chosen.has(term));
  return { ...withTerms(plan, rest), keys: [...chosen].flatMap((term) => keyOf(term, plan) ?? []) };
}

/**
 * Join(keys k, x = m; Aggregate(m = max(x) by k))  =>  Join(key k; x = m)
 *
 * A built side that is unique on one integer key gives each row one candidate, which an array finds without hashing.
 */
export function narrowJoinKeys(plan: Plan, context: Context): Plan {
  if (plan.kind !== "join" || plan.keys.length < 2 || plan.hints) return plan;
  const name = plan.build ?? "right";
  if (estimate(plan[name], context).rows < NARROWED_ROWS_MIN) return plan;
  const key = plan.keys.find(
    ({ [name]: built, nullsEqual }) =>
      built.kind === "column" &&
      kindOf(built.type) === "integer" &&
      !nullsEqual &&
      isUniqueOn(plan[name], new Set([built.id])),
  );
  if (!key) return plan;
  return { ...withTerms(plan, termsOf({ ...plan, keys: plan.keys.filter((other) => other !== key) })), keys: [key] };
}

function suffice(equalities: readonly Expression[], plan: Join, context: Context): boolean {
  const [left, right] = [estimate(plan.left, context), estimate(plan.right, context)];
  const pairs = estimateJoin("inner", left, right, equalities).rows;
  return equalities.length > 0 && pairs <= PAIRS_PER_ROW_MAX * Math.max(left.rows, right.rows);
}

export function keyOf(term: Expression, plan: Join): JoinKey | undefined {
  const isOf = (operand: Expression, side: Plan): boolean =>
    readsAny(operand, idsOf(side)) && readsOnly(operand, idsOf(side));
  const pair = orientationsOf(term).find(([left, right]) => isOf(left, plan.left) && isOf(right, plan.right));
  return pair && { left: pair[0], right: pair[1], nullsEqual: isCall(term, "isNotDistinctFrom") };
}
