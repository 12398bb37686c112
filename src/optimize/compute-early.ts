// Runs a function of a join's small input once for each of that input's rows, and not for each joined row.
import { isVolatile } from "../expressions/core.ts";
import { extend, outputOf, passThrough } from "../plan/build.ts";
import { columnsRead, type Expression, reference } from "../plan/expression.ts";
import type { Output, Plan } from "../plan/plan.ts";
import { mapArguments, mapExpressions } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { estimate } from "./estimate.ts";
import { canFail, containsCall, isCore, readsOnly } from "./expression-facts.ts";
import { idsOf } from "./plan-facts.ts";

const JOINED_ROWS_PER_ROW_MIN = 8;

/**
 * Node(f(r.x), Join(l, r))  =>  Node(y, Join(l, Project(y = f(r.x), r)))
 *
 * It also runs for rows that find no match, so it must be unable to fail.
 */
export function computeBeforeJoin(plan: Plan, context: Context): Plan {
  if (plan.kind !== "filter" && plan.kind !== "project" && plan.kind !== "aggregate") return plan;
  if (!isOverJoin(plan.input)) return plan;
  let { input } = plan;
  const { rows, column } = estimate(input, context);
  const move = (expression: Expression): Expression => {
    if (expression.kind !== "call" || !containsCall(expression, (call) => !isCore(call))) return expression;
    const [first, ...others] = columnsRead(expression);
    // A function of one dictionary is already run once for each value.
    if (first === undefined || (others.length === 0 && column(first)?.hasDictionary)) return expression;
    const isMovable = !canFail(expression) && !isVolatile(expression);
    const output = outputOf(expression, expression.name, context);
    const computing = isMovable && computedIn(input, output, rows / JOINED_ROWS_PER_ROW_MIN, context);
    if (!computing) return mapArguments(expression, move);
    input = computing;
    return reference(output.column);
  };
  const reading = mapExpressions(plan, move) as typeof plan;
  return input === plan.input ? plan : { ...reading, input };
}

function isOverJoin(plan: Plan): boolean {
  return plan.kind === "filter" || plan.kind === "project" ? isOverJoin(plan.input) : plan.kind === "join";
}

/** `plan` with one more column, if an input of its inner joins has all that it reads and at most `rowsMax` rows. */
function computedIn(plan: Plan, output: Output, rowsMax: number, context: Context): Plan | undefined {
  if (!readsOnly(output.expression, idsOf(plan))) return undefined;
  if (estimate(plan, context).rows <= rowsMax) return extend(plan, [output]);
  if (plan.kind === "filter" || plan.kind === "project") {
    const input = computedIn(plan.input, output, rowsMax, context);
    if (!input || plan.kind === "filter") return input && { ...plan, input };
    return { ...plan, input, outputs: [...plan.outputs, passThrough(output.column)] };
  }
  if (plan.kind !== "join" || plan.type !== "inner" || plan.hints) return undefined;
  const left = computedIn(plan.left, output, rowsMax, context);
  const right = left ? undefined : computedIn(plan.right, output, rowsMax, context);
  return left ? { ...plan, left } : right && { ...plan, right };
}
