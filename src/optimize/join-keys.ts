// Finds the equalities that let a join use a hash table.
import { conjunctsOf, type Expression } from "../plan/expression.ts";
import type { Join, JoinKey, Plan } from "../plan/plan.ts";
import { isCall, termsOf, withTerms } from "./build.ts";
import { readsAny, readsOnly } from "./expression-facts.ts";
import { idsOf, orientationsOf } from "./plan-facts.ts";
import { factorDisjunction } from "./simplify-logic.ts";

/** Join(l.a = r.b AND rest)  =>  Join(keys l.a, r.b; rest), also when every branch of an OR has the equality. */
export function extractJoinKeys(plan: Plan): Plan {
  if (plan.kind !== "join" || plan.nullAware) return plan;
  const keys: JoinKey[] = [];
  const rest: Expression[] = [];
  for (const term of termsOf(plan).flatMap((each) =>
    conjunctsOf(isCall(each, "or") ? factorDisjunction(each) : each),
  )) {
    const key = keyOf(term, plan);
    if (key) keys.push(key);
    else rest.push(term);
  }
  return { ...withTerms(plan, rest), keys };
}

export function keyOf(term: Expression, plan: Join): JoinKey | undefined {
  const isOf = (operand: Expression, side: Plan): boolean =>
    readsAny(operand, idsOf(side)) && readsOnly(operand, idsOf(side));
  const pair = orientationsOf(term).find(([left, right]) => isOf(left, plan.left) && isOf(right, plan.right));
  return pair && { left: pair[0], right: pair[1], nullsEqual: isCall(term, "isNotDistinctFrom") };
}
