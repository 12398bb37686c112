// Answers "is there a match?" from the one row that decides it, which spares a join from trying every pair.
import { isVolatile } from "../expressions/core.ts";
import { aggregate, outputOf, uniqueOutputs } from "../plan/build.ts";
import { isComparison, mirrored } from "../plan/comparisons.ts";
import { anyOf, type Call, type Expression, reference } from "../plan/expression.ts";
import type { AggregateCall, Join, Plan } from "../plan/plan.ts";
import type { Context } from "./context.ts";
import { estimate, groupCount } from "./estimate.ts";
import { canFail, readsAny, readsOnly } from "./expression-facts.ts";
import { extractJoinKeys } from "./join-keys.ts";
import { idsOf } from "./plan-facts.ts";

/** With fewer rows for each key, trying them all is cheaper than grouping them. */
const ROWS_PER_KEY_MIN = 16;

/** The extremes of the second operand that decide whether a comparison holds for any of its values. */
const decidingExtremes = new Map<string, readonly ("min" | "max")[]>([
  ["less", ["max"]],
  ["lessOrEqual", ["max"]],
  ["greater", ["min"]],
  ["greaterOrEqual", ["min"]],
  ["notEquals", ["min", "max"]],
]);

/**
 * SemiJoin(l.k = r.k AND l.x < r.y)  =>  SemiJoin(l.k = r.k AND l.x < largest, Aggregate(largest = max(r.y) by r.k))
 *
 * Also for anti and mark joins, which likewise ask only whether a match exists.
 */
export function compareWithExtremes(original: Plan, context: Context): Plan {
  if (!asksWhetherMatchExists(original)) return original;
  const plan = extractJoinKeys(original, context) as Join;
  const comparison = plan.condition && leftAgainstRight(plan.condition, plan);
  const extremes = comparison && decidingExtremes.get(comparison.name);
  if (!extremes) return original;
  const rightKeys = plan.keys.map(({ right }) => right);
  const before = estimate(plan.right, context);
  if (rightKeys.length > 0 && groupCount(rightKeys, before) * ROWS_PER_KEY_MIN > before.rows) return original;

  const [subject, value] = comparison.inputs;
  const groups = rightKeys.map((key) => outputOf(key, "key", context));
  const calls = extremes.map((name): AggregateCall => {
    return { column: context.ids.create(name, value.type), name, inputs: [value] };
  });
  const keys = plan.keys.map((key, index) => ({ ...key, right: reference(groups[index].column) }));
  const condition = anyOf(calls.map(({ column }) => ({ ...comparison, inputs: [subject, reference(column)] })));
  return { ...plan, right: aggregate(plan.right, uniqueOutputs(groups), calls), keys, condition };
}

/**
 * SemiJoin(condition on l alone, r)  =>  SemiJoin(condition on l alone, Limit(1, r))
 *
 * Safe because every right row then matches the same left rows.
 */
export function matchWithOneRow(plan: Plan): Plan {
  if (!asksWhetherMatchExists(plan) || plan.keys.length > 0) return plan;
  if (plan.condition && (readsAny(plan.condition, idsOf(plan.right)) || isVolatile(plan.condition))) return plan;
  return { ...plan, right: { kind: "limit", input: plan.right, offset: 0, limit: 1 } };
}

function asksWhetherMatchExists(plan: Plan): plan is Join {
  return plan.kind === "join" && ["semi", "anti", "mark"].includes(plan.type);
}

/** The comparison with the left side's operand first, if it has one operand from each side. */
function leftAgainstRight(term: Expression, plan: Join): Call | undefined {
  if (term.kind !== "call" || !isComparison(term.name) || canFail(term) || isVolatile(term)) return undefined;
  const rightIds = idsOf(plan.right);
  return [term, mirrored(term)].find(({ inputs: [subject, value] }) => {
    const isOrdered = value.type.name !== "ARRAY" && value.type.name !== "MAP";
    return isOrdered && !readsAny(subject, rightIds) && readsOnly(value, rightIds);
  });
}
