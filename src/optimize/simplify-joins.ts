// Replaces joins with plainer ones, or with nothing, where their inputs allow it.

import { isCall, noRows, project, termsOf, withTerms } from "../plan/build.ts";
import type { Expression } from "../plan/expression.ts";
import type { Plan } from "../plan/plan.ts";
import type { Context } from "./context.ts";
import { isNeverNull } from "./expression-facts.ts";
import { hasExactlyOneRow, matchesAtMostOnce, presentInputsOf } from "./plan-facts.ts";

/**
 * SingleJoin  =>  LeftJoin, when no row can have two matches
 * LeftJoin    =>  InnerJoin, when every row has the one match
 */
export function relaxJoin(plan: Plan): Plan {
  if (plan.kind !== "join" || (plan.type !== "single" && plan.type !== "left")) return plan;
  if (termsOf(plan).length === 0 && hasExactlyOneRow(plan.right)) return { ...plan, type: "inner" };
  return plan.type === "single" && matchesAtMostOnce(plan) ? { ...plan, type: "left" } : plan;
}

/**
 * Join(a IS NOT DISTINCT FROM b)  =>  Join(a = b), when either is never NULL
 *
 * They differ only between FALSE and NULL, and neither is a match.
 */
export function tightenEqualities(plan: Plan, context: Context): Plan {
  if (plan.kind !== "join") return plan;
  const isTight = (term: Expression): boolean =>
    isCall(term, "isNotDistinctFrom") &&
    term.inputs.some((input) => isNeverNull(input, presentInputsOf(plan, context)));
  const terms = termsOf(plan);
  if (!terms.some(isTight)) return plan;
  return withTerms(
    plan,
    terms.map((term) => (isTight(term) ? { ...term, name: "equals" } : term)),
  );
}

/** SemiJoin(l, Distinct(r))  =>  SemiJoin(l, r), since repeats on the right change nothing. */
export function dropIdleDistinct(plan: Plan): Plan {
  if (plan.kind !== "join" || !(plan.type === "semi" || plan.type === "anti" || plan.type === "mark")) return plan;
  const { right } = plan;
  if (right.kind !== "aggregate" || right.calls.length > 0 || right.keys.length === 0) return plan;
  return { ...plan, right: project(right.input, right.keys) };
}

/** Whatever can only repeat or drop the rows of an empty input is empty. */
export function propagateEmptiness(plan: Plan): Plan {
  const isEmpty = (input: Plan): boolean => input.kind === "values" && input.rows.length === 0;
  switch (plan.kind) {
    case "scan":
    case "values":
    case "shared":
      return plan;
    case "aggregate":
      return plan.keys.length > 0 && isEmpty(plan.input) ? noRows(plan) : plan;
    case "filter":
    case "project":
    case "window":
    case "unnest":
      return isEmpty(plan.input) ? noRows(plan) : plan;
    case "sort":
    case "limit":
      return plan.limit === 0 || isEmpty(plan.input) ? noRows(plan) : plan;
    case "union": {
      const branches = plan.branches.filter(({ input }) => !isEmpty(input));
      return branches.length === 0 ? noRows(plan) : { ...plan, branches };
    }
    case "join": {
      const needsLeft = plan.type !== "right" && plan.type !== "full";
      const needsRight = plan.type === "inner" || plan.type === "semi" || plan.type === "right";
      return (needsLeft && isEmpty(plan.left)) || (needsRight && isEmpty(plan.right)) ? noRows(plan) : plan;
    }
  }
}
