// Runs a function of a join's small input once for each of that input's rows, and not for each joined row.
import { isVolatile } from "../expressions/core.ts";
import { extend, outputOf, passThrough } from "../plan/build.ts";
import { columnsRead, type Expression, reference } from "../plan/expression.ts";
import type { Join, Output, Plan } from "../plan/plan.ts";
import { mapArguments, mapExpressions, updated } from "../plan/rewrite.ts";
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
  if (plan.kind === "join" && plan.condition) {
    const { condition, ...byKeys } = plan;
    const pairs = new EarlyWork({ ...byKeys, type: "inner", mark: undefined }, context);
    const moved = pairs.move(condition);
    const { left, right } = pairs.rows as Join;
    return moved === condition ? plan : { ...plan, left, right, condition: moved };
  }
  if (plan.kind !== "filter" && plan.kind !== "project" && plan.kind !== "aggregate") return plan;
  if (!isOverJoin(plan.input)) return plan;
  const joined = new EarlyWork(plan.input, context);
  return updated(mapExpressions(plan, joined.move) as typeof plan, { input: joined.rows });
}

class EarlyWork {
  constructor(
    public rows: Plan,
    private readonly context: Context,
  ) {}

  /** The expression, reading what `rows` now computes for it. */
  readonly move = (expression: Expression): Expression => {
    if (expression.kind !== "call" || !containsCall(expression, (call) => !isCore(call))) return expression;
    const { rows, column } = estimate(this.rows, this.context);
    const [first, ...others] = columnsRead(expression);
    // A function of one dictionary is already run once for each value.
    if (first === undefined || (others.length === 0 && column(first)?.hasDictionary)) return expression;
    const output = outputOf(expression, expression.name, this.context);
    const isMovable = !canFail(expression) && !isVolatile(expression);
    const computing = isMovable && computedIn(this.rows, output, rows / JOINED_ROWS_PER_ROW_MIN, this.context);
    if (!computing) return mapArguments(expression, this.move);
    this.rows = computing;
    return reference(output.column);
  };
}

function isOverJoin(plan: Plan): boolean {
  return plan.kind === "filter" || plan.kind === "project" ? isOverJoin(plan.input) : plan.kind === "join";
}

/** `plan` with one more column, if an input of its inner joins has all that it reads and under `rowsMax` rows. */
function computedIn(plan: Plan, output: Output, rowsMax: number, context: Context): Plan | undefined {
  if (!readsOnly(output.expression, idsOf(plan))) return undefined;
  if (estimate(plan, context).rows < rowsMax) return extend(plan, [output]);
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
