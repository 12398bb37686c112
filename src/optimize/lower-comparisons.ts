// Expresses the three-valued mark of IN and ANY in joins that operators can run.
import { BOOLEAN } from "../columns/types.ts";
import { coalesce, extend, isCall, predicate, termsOf, twinOf, withTerms } from "../plan/build.ts";
import { isComparison } from "../plan/comparisons.ts";
import {
  anyOf,
  type Call,
  type Column,
  type ColumnId,
  call,
  conjunctsOf,
  type Expression,
  FALSE,
  literal,
  reference,
  TRUE,
} from "../plan/expression.ts";
import type { Join, Plan } from "../plan/plan.ts";
import { substitute } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { isNeverNull, isStrict } from "./expression-facts.ts";
import { keyOf } from "./join-keys.ts";
import { presentInputsOf } from "./plan-facts.ts";
import { share, useAgain } from "./shared.ts";

/**
 * A comparison that cannot be NULL is one more condition, and a lone equality is a null-aware key. Otherwise:
 *
 * Mark(comparison)  =>  CASE WHEN Mark(it is TRUE) THEN TRUE WHEN Mark(it is NULL) THEN NULL ELSE FALSE END
 */
export function lowerComparison(original: Plan, context: Context): Plan {
  if (original.kind !== "join" || !original.comparison || !original.mark) return original;
  const { comparison, mark } = original;
  const plan: Join = { ...original, comparison: undefined };
  const terms = termsOf(plan);
  const present = presentInputsOf(plan, context);
  if (isNeverNull(comparison, present)) return withTerms(plan, [...terms, ...conjunctsOf(comparison)]);
  const key = terms.length === 0 && isCall(comparison, "equals") ? keyOf(comparison, plan) : undefined;
  if (key) return { ...plan, keys: [key], condition: undefined, nullAware: true };

  const right = share(plan.right, context);
  const holds = twinOf(mark, context);
  let marked: Plan = withTerms({ ...plan, right, mark: holds }, [...terms, ...conjunctsOf(comparison)]);
  const unknowns: Column[] = [];
  for (const way of waysToBeUnknown(comparison, present)) {
    const { plan: again, twins } = useAgain(right, context);
    const unknown = twinOf(mark, context);
    unknowns.push(unknown);
    const condition = [...terms, ...way].map((term) => substitute(term, twins));
    marked = withTerms({ ...plan, left: marked, right: again, mark: unknown }, condition);
  }
  const branches = [holds, TRUE, anyOf(unknowns.map(reference)), literal(BOOLEAN, null), FALSE];
  return extend(marked, [{ column: mark, expression: call("case", BOOLEAN, branches) }]);
}

/**
 * Sets of terms that together cover the pairs for which `comparison` is NULL, and none for which it is FALSE.
 * Each tests one operand for NULL, which thins out one side before the pairs are formed.
 */
function waysToBeUnknown(comparison: Expression, present: ReadonlySet<ColumnId>): Expression[][] {
  const parts = conjunctsOf(comparison);
  const isPlain = (part: Expression): part is Call => part.kind === "call" && isComparison(part.name) && isStrict(part);
  if (!parts.every(isPlain)) return [[predicate("isNull", comparison)]];
  const notFalse = (part: Call): Expression => (isNeverNull(part, present) ? part : coalesce(part, TRUE));
  return parts.flatMap((part) => {
    const others = parts.filter((other) => other !== part).map(notFalse);
    const operands = part.inputs.filter((operand) => !isNeverNull(operand, present));
    return operands.map((operand) => [predicate("isNull", operand), ...others]);
  });
}
