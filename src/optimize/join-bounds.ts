// Filters one side of a join by the least or greatest value that the other side's table holds.
import { kindOf, type Value } from "../columns/types.ts";
import { filter, isPassThrough, termsOf } from "../plan/build.ts";
import { isOrdering, mirrored } from "../plan/comparisons.ts";
import { type ColumnId, type Expression, literal } from "../plan/expression.ts";
import type { Plan } from "../plan/plan.ts";
import { ownInputsOf } from "../plan/rewrite.ts";
import { type Context, storedColumn } from "./context.ts";
import { estimate } from "./estimate.ts";
import { idsOf } from "./plan-facts.ts";
import { selectivityOf } from "./selectivity.ts";

const PASSING_SHARE_MAX = 0.5;

/**
 * Join(l.x < r.y)  =>  Join(l.x < r.y, Filter(l.x < the greatest y in its table, l), r)
 *
 * Safe for a side whose rows are dropped when they have no match.
 */
export function boundJoinInputs(plan: Plan, context: Context): Plan {
  if (plan.kind !== "join" || plan.nullAware || plan.type === "full" || plan.type === "right") return plan;
  const inequalities = termsOf(plan).flatMap((term) =>
    term.kind === "call" && isOrdering(term.name) ? [term, mirrored(term)] : [],
  );
  if (inequalities.length === 0) return plan;

  const bounded = (side: Plan, other: Plan): Plan => {
    const bounds = inequalities.flatMap((term): Expression[] => {
      const [subject, operand] = term.inputs;
      if (subject.kind !== "column" || operand.kind !== "column" || !idsOf(side).has(subject.id)) return [];
      if (kindOf(operand.type) !== "integer" && kindOf(operand.type) !== "double") return [];
      const extreme = extremeOf(other, operand.id, term.name.startsWith("less") ? "max" : "min", context);
      return extreme === undefined ? [] : [{ ...term, inputs: [subject, literal(operand.type, extreme)] }];
    });
    const isWorthwhile = (bound: Expression) =>
      selectivityOf(bound, estimate(side, context).column) <= PASSING_SHARE_MAX;
    return filter(side, bounds.filter(isWorthwhile));
  };
  const left = plan.type === "inner" || plan.type === "semi" ? bounded(plan.left, plan.right) : plan.left;
  return { ...plan, left, right: bounded(plan.right, plan.left) };
}

/** Nothing unless the column's values come unchanged from a table. */
export function extremeOf(plan: Plan, id: ColumnId, name: "min" | "max", context: Context): Value | undefined {
  if (plan.kind === "scan") {
    const column = plan.columns.find((candidate) => candidate.id === id);
    return column && storedColumn(plan, column, context)?.statistics[name];
  }
  if (plan.kind === "project" && !plan.outputs.some((output) => output.column.id === id && isPassThrough(output))) {
    return undefined;
  }
  const source = ownInputsOf(plan).find((input) => idsOf(input).has(id));
  return source && extremeOf(source, id, name, context);
}
