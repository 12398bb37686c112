// What can be proved of a plan's rows. Answers depend on these facts, so none of them is an estimate.

import { isVolatile } from "../expressions/core.ts";
import { isCall, termsOf } from "../plan/build.ts";
import { type Column, type ColumnId, conjunctsOf, type Expression } from "../plan/expression.ts";
import { type AggregateCall, columnsOf, type Join, type Output, type Plan } from "../plan/plan.ts";
import { expressionsOf, ownInputsOf } from "../plan/rewrite.ts";
import { type Context, storedColumn } from "./context.ts";
import { isCore, isNeverNull, isStrict, readsAny } from "./expression-facts.ts";

type Columns = ReadonlySet<ColumnId>;

const knownIds = new WeakMap<readonly Column[], Columns>();

export function idsOf(plan: Plan): Columns {
  return knownIds.getOrInsertComputed(columnsOf(plan), (columns) => new Set(columns.map(({ id }) => id)));
}

const knownOuterColumns = new WeakMap<Plan, ReadonlyMap<ColumnId, Column>>();

/** The columns that `plan` reads from enclosing queries. */
export function outerColumnsOf(plan: Plan): ReadonlyMap<ColumnId, Column> {
  return knownOuterColumns.getOrInsertComputed(plan, () => {
    const inputs = ownInputsOf(plan);
    const found = new Map<ColumnId, Column>();
    const note = (column: Column): void => {
      if (!inputs.some((input) => idsOf(input).has(column.id))) found.set(column.id, column);
    };
    for (const input of inputs) {
      for (const column of outerColumnsOf(input).values()) {
        if (plan.kind === "join") note(column);
        else found.set(column.id, column);
      }
    }
    for (const expression of expressionsOf(plan)) forEachColumn(expression, note);
    return found;
  });
}

function forEachColumn(expression: Expression, visit: (column: Column) => void): void {
  if (expression.kind === "column") visit(expression);
  if (expression.kind === "call") for (const input of expression.inputs) forEachColumn(input, visit);
}

/** Whether the right side reads columns of the left. */
export function isDependent({ left, right }: Join): boolean {
  return outerColumnsOf(right)
    .keys()
    .some((id) => idsOf(left).has(id));
}

export function computesVolatile(plan: Plan): boolean {
  return expressionsOf(plan).some(isVolatile);
}

export function hasExactlyOneRow(plan: Plan): boolean {
  if (plan.kind === "project") return hasExactlyOneRow(plan.input);
  if (plan.kind === "shared") return hasExactlyOneRow(plan.input);
  if (plan.kind === "values") return plan.rows.length === 1;
  return plan.kind === "aggregate" && plan.keys.length === 0;
}

/** Whether no two rows agree on all of `ids`. With none, whether there is at most one row. */
export function isUniqueOn(plan: Plan, ids: Columns): boolean {
  switch (plan.kind) {
    case "scan":
    case "union":
    case "unnest":
      return false;
    case "values":
      return plan.rows.length <= 1;
    case "aggregate":
      return plan.keys.every(({ column }) => ids.has(column.id));
    case "filter":
    case "window":
      return isUniqueOn(plan.input, ids);
    case "sort":
    case "limit":
      return (plan.limit !== undefined && plan.limit <= 1) || isUniqueOn(plan.input, ids);
    case "project": {
      const sources = plan.outputs.filter(({ column }) => ids.has(column.id)).map(({ expression }) => expression);
      return isUniqueOn(plan.input, new Set(sources.flatMap((source) => (source.kind === "column" ? source.id : []))));
    }
    case "shared":
      return isUniqueOn(plan.input, new Set(plan.columnIds.filter((_, index) => ids.has(plan.columns[index].id))));
    case "join":
      if (plan.type === "right" || plan.type === "full" || !isUniqueOn(plan.left, ids)) return false;
      return (plan.type !== "inner" && plan.type !== "left") || matchesAtMostOnce(plan);
  }
}

const knownMatches = new WeakMap<Join, boolean>();

/** Whether no left row can match two right rows. */
export function matchesAtMostOnce(plan: Join): boolean {
  return knownMatches.getOrInsertComputed(plan, () => {
    const rightIds = idsOf(plan.right);
    const pinned = new Set<ColumnId>();
    for (const term of termsOf(plan)) {
      for (const [one, other] of orientationsOf(term)) {
        if (one.kind === "column" && rightIds.has(one.id) && !readsAny(other, rightIds)) pinned.add(one.id);
      }
    }
    return isUniqueOn(plan.right, pinned);
  });
}

/** The operands of an equality, both ways round. Nothing for any other term. */
export function orientationsOf(term: Expression): readonly (readonly [Expression, Expression])[] {
  if (!(isCall(term, "equals") || isCall(term, "isNotDistinctFrom")) || isVolatile(term)) return [];
  const [first, second] = term.inputs;
  return [
    [first, second],
    [second, first],
  ];
}

const knownPresent = new WeakMap<Plan, Columns>();

/** The columns that are never NULL. It may also list ids that `plan` does not produce. */
export function presentColumnsOf(plan: Plan, context: Context): Columns {
  return knownPresent.getOrInsertComputed(plan, () => findPresentColumns(plan, context));
}

/** The columns that are never NULL where the node's own expressions read them. */
export function presentInputsOf(plan: Plan, context: Context): Columns {
  const [first, second] = ownInputsOf(plan).map((input) => presentColumnsOf(input, context));
  return second ? first.union(second) : (first ?? new Set());
}

function findPresentColumns(plan: Plan, context: Context): Columns {
  const present = (input: Plan): Columns => presentColumnsOf(input, context);
  const idsWhere = (columns: readonly Column[], test: (column: Column, index: number) => boolean): Set<ColumnId> =>
    new Set(columns.filter(test).map(({ id }) => id));
  const computed = (outputs: readonly Output[], input: Plan): Set<ColumnId> =>
    idsWhere(
      columnsOf(plan),
      (_, index) => index < outputs.length && isNeverNull(outputs[index].expression, present(input)),
    );
  switch (plan.kind) {
    case "scan":
      return idsWhere(plan.columns, (column) => storedColumn(plan, column, context)?.statistics.nullCount === 0);
    case "values":
      return idsWhere(plan.columns, (_, index) => plan.rows.every((row) => row[index] !== null));
    case "filter":
      return present(plan.input).union(requiredBy(conjunctsOf(plan.condition)));
    case "project":
      return computed(plan.outputs, plan.input);
    case "aggregate": {
      const found = computed(plan.keys, plan.input);
      for (const call of plan.calls) {
        if (alwaysGivesValue(call, plan.keys.length > 0, present(plan.input))) found.add(call.column.id);
      }
      return found;
    }
    case "window":
    case "sort":
    case "limit":
    case "unnest":
      return present(plan.input);
    case "union":
      return idsWhere(plan.columns, (_, index) =>
        plan.branches.every(({ input, columnIds }) => present(input).has(columnIds[index])),
      );
    case "shared":
      return idsWhere(plan.columns, (_, index) => present(plan.input).has(plan.columnIds[index]));
    case "join":
      if (plan.type === "full") return new Set();
      if (plan.type === "right") return present(plan.right);
      if (plan.type === "inner") return presentInputsOf(plan, context).union(requiredBy(termsOf(plan)));
      if (plan.mark && !plan.comparison && !plan.nullAware) return new Set(present(plan.left)).add(plan.mark.id);
      return present(plan.left);
  }
}

function alwaysGivesValue({ name, inputs, filter }: AggregateCall, isGrouped: boolean, present: Columns): boolean {
  if (name === "count" || name === "collect") return true;
  return isGrouped && !filter && name !== "coMoment" && inputs.every((input) => isNeverNull(input, present));
}

/** The columns that cannot be NULL if all `terms` hold. */
function requiredBy(terms: readonly Expression[]): Columns {
  const found = new Set<ColumnId>();
  const require = (expression: Expression): void => {
    if (expression.kind === "column") found.add(expression.id);
    if (expression.kind === "call" && isCore(expression) && isStrict(expression)) expression.inputs.forEach(require);
  };
  for (const term of terms) {
    require(isCall(term, "not") && isCall(term.inputs[0], "isNull") ? term.inputs[0].inputs[0] : term);
  }
  return found;
}
