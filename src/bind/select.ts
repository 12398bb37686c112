// Binds one SELECT, clause by clause, in the order in which rows pass through them.

import { BOOLEAN, LONG } from "../columns/types.ts";
import { extend, filter, project } from "../plan/build.ts";
import { call, type Expression, long, reference } from "../plan/expression.ts";
import type { Output, Plan } from "../plan/plan.ts";
import { conjunctTerms, type Ordering, type Select, type Term } from "../sql/syntax.ts";
import { elementsIfMultiValue } from "./aggregation.ts";
import { hasAggregate } from "./calls.ts";
import { scopeOfItem } from "./columns.ts";
import { bindGroupBy } from "./group-by.ts";
import { checkHints } from "./hints.ts";
import { isDate } from "./intervals.ts";
import { NameIndex } from "./names.ts";
import { type Ordered, orderSelected, type SelectList } from "./order-by.ts";
import { distinctRows, numberRows, oneRow, output } from "./plans.ts";
import { primitiveFor } from "./result-types.ts";
import { type Field, innerScope, type Scope, Steps } from "./scope.ts";
import { listItems } from "./select-list.ts";
import { bindSource } from "./sources.ts";
import { termKey } from "./term-key.ts";
import { bindCondition, bindTerm } from "./terms.ts";
import { Windows } from "./windows.ts";

export function bindSelect(select: Select, orderBy: readonly Ordering[], outer: Scope): Ordered {
  const { binder } = outer;
  const { hints } = select;
  checkHints(hints, binder);
  binder.countSelect();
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
  const outputs = items.map((item) => {
    const value = bindTerm(item.term, scopeOfItem(item, scope));
    return output(item.name, select.distinct ? elementsIfMultiValue(value, item.name, scope) : value, binder);
  });
  const qualified = select.qualify ? [bindCondition(select.qualify, scope)] : [];
  const fields = outputs.map(({ column, expression }, index): Field => {
    const item = items[index];
    return {
      name: column.name,
      column,
      primitive: primitiveFor(item.term, expression),
      isMultiValue: binder.isMultiValue(expression),
      isDate: isDate(item.term, scopeOfItem(item, scope)),
    };
  });
  const list = { items, fields, keys: items.map((item) => termKey(item.term, scopeOfItem(item, scope))) };
  // Called last, because ORDER BY may still add aggregates and windows.
  const finish = (extras: readonly Output[]) => {
    const ungrouped = input.steps.over(rows);
    const computed = scope.steps.over(aggregation ? aggregation.over(ungrouped) : ungrouped);
    return project(filter(computed, qualified), [...outputs, ...extras]);
  };
  if (select.distinct) return orderDistinct(finish([]), orderBy, list, input);

  const partitioning = select.distinctOn.map((term) => ({ term, descending: false, nullsFirst: false }));
  const ordered = orderSelected([...partitioning, ...orderBy], list, { ...scope, clause: "ORDER BY" });
  const keys = ordered.keys.slice(partitioning.length);
  if (partitioning.length === 0) return { plan: finish(ordered.extras), fields, keys };

  const partitionBy = ordered.keys.slice(0, partitioning.length).map((key) => key.expression);
  const number = binder.ids.create("rowNumber", LONG);
  const isFirst = call("equals", BOOLEAN, [reference(number), long(1)]);
  return { plan: filter(numberRows(finish(ordered.extras), number, partitionBy, keys), [isFirst]), fields, keys };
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

/** DISTINCT groups by the selected terms, so ORDER BY can read only those. */
function orderDistinct(selected: Plan, orderBy: readonly Ordering[], list: SelectList, input: Scope): Ordered {
  const { plan, fields } = distinctRows({ plan: selected, fields: list.fields });
  const columns = new Map(list.keys.map((key, index) => [key, fields[index]]));
  const groups = { columns, rule: "must be selected, since the query is DISTINCT" };
  const scope: Scope = {
    ...input,
    steps: new Steps(),
    groups,
    clause: "the ORDER BY of a DISTINCT query that does not select it",
  };
  const { keys, extras } = orderSelected(orderBy, list, scope);
  return { plan: extend(scope.steps.over(plan), extras), fields, keys };
}

function isGrouped({ groupBy, having, items, qualify, windows }: Select, orderBy: readonly Ordering[]): boolean {
  const orderings = [...orderBy, ...windows.flatMap(({ window }) => window.orderBy)];
  const terms = [...items, ...orderings].map(({ term }) => term);
  return !!groupBy || !!having || terms.some(hasAggregate) || (!!qualify && hasAggregate(qualify));
}
