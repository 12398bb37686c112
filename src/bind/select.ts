// Binds one SELECT, clause by clause, in the order in which rows pass through them.
import type { Expression } from "../plan/expression.ts";
import type { Plan } from "../plan/plan.ts";
import { conjunctTerms, type Ordering, type Select, type Term } from "../sql/syntax.ts";
import { elementsIfMultiValue } from "./aggregation.ts";
import { hasAggregate } from "./calls.ts";
import { expandStar, scopeOfItem } from "./columns.ts";
import { bindGroupBy } from "./group-by.ts";
import { NameIndex } from "./names.ts";
import { type Ordered, orderSelected } from "./order-by.ts";
import { distinctRows, extend, fieldsOf, filter, oneRow, output, project } from "./plans.ts";
import { nameOf } from "./result-names.ts";
import { type Field, innerScope, type Scope, type Selected, Steps } from "./scope.ts";
import { bindSource } from "./sources.ts";
import { termKey } from "./term-key.ts";
import { bindCondition, bindTerm } from "./terms.ts";
import { Windows } from "./windows.ts";

export function bindSelect(select: Select, orderBy: readonly Ordering[], outer: Scope): Ordered {
  const { binder } = outer;
  const { hints } = select;
  const from = select.from ? bindSource(select.from, { outer, lateral: outer, hints }) : { plan: oneRow(), fields: [] };
  const bare = { ...innerScope(outer, from.fields, "WHERE"), hints };
  const items = listItems(select, bare);
  const input = { ...bare, aliases: { items: new NameIndex(items, binder.ignoresCase), visibleCount: items.length } };
  const rows = select.where ? bindFilter(select.where, from.plan, input) : from.plan;

  const aggregation = isGrouped(select, orderBy) ? bindGroupBy(select, items, input) : undefined;
  const groups = aggregation && { columns: aggregation.groups, rule: "must be in GROUP BY or inside an aggregate" };
  const grouped: Scope = { ...input, steps: new Steps(), aggregation, groups, clause: "HAVING" };
  if (select.having) addFilter(select.having, grouped);

  const scope: Scope = { ...grouped, windows: new Windows(select.windows), clause: "SELECT" };
  const values = items.map((item) => bindTerm(item.term, scopeOfItem(item, scope)));
  const outputs = values.map((value, index) => output(items[index].name, value, binder));
  const qualified = select.qualify ? [bindCondition(select.qualify, scope)] : [];
  const fields = outputs.map(({ column }, index): Field => {
    return { name: column.name, column, isMultiValue: binder.isMultiValue(values[index]) };
  });
  // Built last, because ORDER BY may still add aggregates and windows.
  const finishRows = () => {
    const ungrouped = input.steps.over(rows);
    return filter(scope.steps.over(aggregation ? aggregation.over(ungrouped) : ungrouped), qualified);
  };
  const selected = { items, fields, keys: items.map((item) => termKey(item.term, scopeOfItem(item, scope))) };

  if (!select.distinct) {
    const { keys, extras } = orderSelected(orderBy, selected, { ...scope, clause: "ORDER BY" });
    return { plan: project(finishRows(), [...outputs, ...extras]), fields, keys };
  }
  const elements = outputs.map(({ column, expression }) => {
    return output(column.name, elementsIfMultiValue(expression, column.name, scope), binder);
  });
  const distinct = distinctRows({
    plan: project(finishRows(), elements),
    fields: fieldsOf(elements.map(({ column }) => column)),
  });
  const columns = new Map(selected.keys.map((key, index) => [key, distinct.fields[index]]));
  const rule = "must be selected, since the query is DISTINCT";
  const above: Scope = { ...input, steps: new Steps(), groups: { columns, rule }, clause: "the ORDER BY of DISTINCT" };
  const { keys, extras } = orderSelected(orderBy, { ...selected, fields: distinct.fields }, above);
  return { plan: extend(above.steps.over(distinct.plan), extras), fields: distinct.fields, keys };
}

/** Conditions without a subquery go first, so that no subquery runs, or fails, for a row that they reject. */
export function bindFilter(condition: Term, input: Plan, outer: Scope): Plan {
  const scope = { ...outer, steps: new Steps() };
  const plain: Expression[] = [];
  const joined: Expression[] = [];
  for (const term of conjunctTerms(condition)) {
    const stepCount = scope.steps.count;
    const expression = bindCondition(term, scope);
    (scope.steps.count === stepCount ? plain : joined).push(expression);
  }
  return filter(scope.steps.over(filter(input, plain)), joined);
}

function addFilter(term: Term, scope: Scope): void {
  const condition = bindCondition(term, scope);
  scope.steps.add((input) => filter(input, [condition]));
}

function isGrouped({ groupBy, having, items, qualify, windows }: Select, orderBy: readonly Ordering[]): boolean {
  const orderings = [...orderBy, ...windows.flatMap(({ window }) => window.orderBy)];
  const terms = [...items, ...orderings].map(({ term }) => term);
  return !!groupBy || !!having || terms.some(hasAggregate) || (!!qualify && hasAggregate(qualify));
}

function listItems(select: Select, scope: Scope): Selected[] {
  const items: Selected[] = [];
  const add = (term: Term, alias: string | undefined) => {
    const position = items.length;
    items.push({ name: alias ?? nameOf(term, position, scope), term, position, isAliased: alias !== undefined });
  };
  for (const { term, alias } of select.items) {
    if (term.kind !== "star") add(term, alias?.text);
    else for (const index of expandStar(term, scope)) add({ kind: "field", index, span: term.span }, undefined);
  }
  return items;
}
