// Lowers subqueries in expressions to joins whose right side may read the columns of the left.
import { BOOLEAN } from "../columns/types.ts";
import { join } from "../plan/build.ts";
import { columnsRead, type Expression, reference } from "../plan/expression.ts";
import type { Plan } from "../plan/plan.ts";
import type { AnyTerm, Query } from "../sql/syntax.ts";
import { invalid } from "./binder.ts";
import { bindRow, compareRows } from "./comparisons.ts";
import { hintsFor } from "./hints.ts";
import { widthOf } from "./operators.ts";
import { bindQuery } from "./query.ts";
import type { Relation, Scope } from "./scope.ts";

/** The values of the one row of `query`, which are NULL if it has none. */
export function bindSingleRow(query: Query, width: number, scope: Scope): Expression[] {
  const { plan: right, fields } = bindSubquery(query, width, scope);
  // A second row is an error, but not for a row that never reaches this branch.
  const condition = hasOneRowAtMost(right) ? undefined : scope.guard?.();
  if (condition) columnsRead(condition, scope.steps.reads);
  scope.steps.add((left) => join("single", left, right, condition ? [condition] : []));
  return fields.map((field) => reference(field.column));
}

export function bindExists(query: Query, scope: Scope): Expression {
  return mark("exists", bindSubquery(query, undefined, scope).plan, undefined, scope);
}

export function bindAny({ comparison, input, query }: AnyTerm, scope: Scope): Expression {
  const values = bindRow(input, widthOf(input), scope);
  return markMatches(comparison, values, bindSubquery(query, values.length, scope), scope);
}

/** Whether `values` compare in this way with some row of `relation`. */
export function markMatches(comparison: string, values: Expression[], relation: Relation, scope: Scope): Expression {
  for (const value of values) columnsRead(value, scope.steps.reads);
  const candidates = relation.fields.map((field) => reference(field.column));
  return mark("matches", relation.plan, compareRows(comparison, values, candidates, scope.binder), scope);
}

function mark(name: string, right: Plan, comparison: Expression | undefined, scope: Scope): Expression {
  const column = scope.binder.ids.create(name, BOOLEAN);
  const hints = hintsFor("joinOptions", scope.hints);
  scope.steps.add((left) => ({ kind: "join", type: "mark", left, right, keys: [], mark: column, comparison, hints }));
  return reference(column);
}

function bindSubquery(query: Query, width: number | undefined, scope: Scope): Relation {
  scope.binder.requireMultiStage("A subquery", query.span);
  const relation = bindQuery(query, scope);
  const found = relation.fields.length;
  if (width === undefined || found === width) return relation;
  throw invalid(`This subquery must have ${width} ${width === 1 ? "column" : "columns"}, not ${found}.`, query.span);
}

function hasOneRowAtMost(plan: Plan): boolean {
  if (plan.kind === "project" || plan.kind === "filter") return hasOneRowAtMost(plan.input);
  if (plan.kind === "sort" || plan.kind === "limit") return plan.limit === 1;
  return plan.kind === "aggregate" && plan.keys.length === 0;
}
