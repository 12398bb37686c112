// Walking and rewriting plans and expressions. Whatever does not change keeps its identity.
import type { Call, ColumnId, ColumnReference, Expression } from "./expression.ts";
import { type AggregateCall, inputsOf, type Plan, type Union, type WindowCall } from "./plan.ts";

type Change<T> = (item: T) => T;

/** Like `map`, but gives `items` itself when no item changes. */
export function mapItems<T>(items: readonly T[], change: Change<T>): readonly T[] {
  let changed: T[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = change(items[index]);
    if (item === items[index]) continue;
    changed ??= items.slice();
    changed[index] = item;
  }
  return changed ?? items;
}

/** `original` with some fields replaced, or itself if they are the same. */
export function updated<T extends object>(original: T, fields: Partial<T>): T {
  for (const key in fields) {
    if (fields[key] !== original[key]) return { ...original, ...fields };
  }
  return original;
}

export function mapArguments(call: Call, change: Change<Expression>): Call {
  const inputs = mapItems(call.inputs, change);
  return inputs === call.inputs ? call : { ...call, inputs };
}

export function substitute(expression: Expression, replacements: ReadonlyMap<ColumnId, Expression>): Expression {
  if (expression.kind === "literal" || replacements.size === 0) return expression;
  if (expression.kind === "column") return replacements.get(expression.id) ?? expression;
  return mapArguments(expression, (input) => substitute(input, replacements));
}

/** A shared subplan belongs to all its uses, so here a use counts as a leaf. */
export function mapInputs(plan: Plan, change: Change<Plan>): Plan {
  switch (plan.kind) {
    case "scan":
    case "values":
    case "shared":
      return plan;
    case "filter":
    case "project":
    case "aggregate":
    case "window":
    case "sort":
    case "limit":
    case "unnest": {
      const input = change(plan.input);
      return input === plan.input ? plan : { ...plan, input };
    }
    case "join":
      return updated(plan, { left: change(plan.left), right: change(plan.right) });
    case "union":
      return updated(plan, {
        branches: mapItems(plan.branches, (branch) => updated(branch, { input: change(branch.input) })),
      });
  }
}

/** The inputs that `mapInputs` visits. */
export function ownInputsOf(plan: Plan): readonly Plan[] {
  return plan.kind === "shared" ? [] : inputsOf(plan);
}

/** Applies `change` to each node, inputs first. */
export function rewriteUp(plan: Plan, change: Change<Plan>): Plan {
  const visit = (node: Plan): Plan => change(mapInputs(node, visit));
  return visit(plan);
}

/** Changes the expressions of one node. */
export function mapExpressions(plan: Plan, change: Change<Expression>): Plan {
  const changeEach = <T extends { expression: Expression }>(items: readonly T[]): readonly T[] =>
    mapItems(items, (item) => {
      const expression = change(item.expression);
      return expression === item.expression ? item : { ...item, expression };
    });
  const changeCalls = <T extends AggregateCall | WindowCall>(calls: readonly T[]): readonly T[] =>
    mapItems(calls, (call) => {
      const inputs = mapItems(call.inputs, change);
      const filter = call.filter && change(call.filter);
      return inputs === call.inputs && filter === call.filter ? call : { ...call, inputs, filter };
    });
  switch (plan.kind) {
    case "scan":
    case "values":
    case "limit":
    case "union":
    case "shared":
      return plan;
    case "filter":
      return updated(plan, { condition: change(plan.condition) });
    case "project":
      return updated(plan, { outputs: changeEach(plan.outputs) });
    case "join":
      return updated(plan, {
        keys: mapItems(plan.keys, (key) => updated(key, { left: change(key.left), right: change(key.right) })),
        condition: plan.condition && change(plan.condition),
        comparison: plan.comparison && change(plan.comparison),
      });
    case "aggregate":
      return updated(plan, { keys: changeEach(plan.keys), calls: changeCalls(plan.calls) });
    case "window":
      return updated(plan, {
        partitionBy: mapItems(plan.partitionBy, change),
        orderBy: changeEach(plan.orderBy),
        calls: changeCalls(plan.calls),
      });
    case "sort":
      return updated(plan, { keys: changeEach(plan.keys) });
    case "unnest":
      return updated(plan, { arrays: changeEach(plan.arrays) });
  }
}

/** The expressions of one node. */
export function expressionsOf(plan: Plan): Expression[] {
  const expressions: Expression[] = [];
  mapExpressions(plan, (expression) => {
    expressions.push(expression);
    return expression;
  });
  return expressions;
}

/** Replaces columns in the expressions of one node. */
export function substituteIn(plan: Plan, replacements: ReadonlyMap<ColumnId, Expression>): Plan {
  return replacements.size === 0 ? plan : mapExpressions(plan, (expression) => substitute(expression, replacements));
}

/** Points the branches of a union at their inputs' columns under new ids. */
export function renameBranchColumns(plan: Union, renamed: ReadonlyMap<ColumnId, ColumnReference>): Union {
  const rename = (id: ColumnId): ColumnId => renamed.get(id)?.id ?? id;
  const branches = mapItems(plan.branches, (branch) =>
    updated(branch, { columnIds: mapItems(branch.columnIds, rename) }),
  );
  return updated(plan, { branches });
}
