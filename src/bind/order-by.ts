// Binds ORDER BY, whose keys may be positions, result names or any term.
import { type Expression, reference } from "../plan/expression.ts";
import type { Output, SortKey } from "../plan/plan.ts";
import type { Ordering, Term } from "../sql/syntax.ts";
import { invalid } from "./binder.ts";
import { itemAtOrdinal } from "./group-by.ts";
import { NameIndex } from "./names.ts";
import { output } from "./plans.ts";
import { type Field, innerScope, type Relation, type Scope, type Selected } from "./scope.ts";
import { termKey } from "./term-key.ts";
import { bindTerm, sortKey } from "./terms.ts";

/** A relation, and the keys by which it is still to be sorted. */
export type Ordered = Relation & Readonly<{ keys: readonly SortKey[] }>;

/** Side by side: each item of a select list, its result and the key of its term. */
export type SelectList = Readonly<{ items: readonly Selected[]; fields: readonly Field[]; keys: readonly string[] }>;

/** `extras` are the keys that are not selected, to be computed beside those that are. */
export function orderSelected(
  orderBy: readonly Ordering[],
  list: SelectList,
  scope: Scope,
): { keys: SortKey[]; extras: Output[] } {
  const byName = new NameIndex(list.items, scope.binder.ignoresCase);
  const byKey = new Map(list.keys.map((key, position) => [key, list.fields[position]]));
  const named = (term: Term): Field | undefined => {
    if (term.kind !== "name" || term.parts.length > 1) return undefined;
    const items = byName.find(term.parts[0].text);
    if (items.some((item) => list.keys[item.position] !== list.keys[items[0].position])) {
      throw invalid(`ORDER BY ${term.parts[0].text} is ambiguous, as several results have that name.`, term.span);
    }
    return items.length > 0 ? list.fields[items[0].position] : undefined;
  };
  const extras: Output[] = [];
  const valueFor = (term: Term): Expression => {
    const field = itemAtOrdinal(term, list.fields, "ORDER BY") ?? named(term) ?? byKey.get(termKey(term, scope));
    if (field) return reference(field.column);
    const extra = output("sortKey", bindTerm(term, scope), scope.binder);
    extras.push(extra);
    return reference(extra.column);
  };
  return {
    keys: expandAll(orderBy, list.fields).map((ordering) => sortKey(valueFor(ordering.term), ordering, scope)),
    extras,
  };
}

/** For a set operation or a query in parentheses, of which only the results can be seen. */
export function orderResults({ plan, fields }: Relation, orderBy: readonly Ordering[], outer: Scope): Ordered {
  const scope = innerScope(outer, fields, "this ORDER BY");
  const keys = expandAll(orderBy, fields).map((ordering) => {
    const field = itemAtOrdinal(ordering.term, fields, "ORDER BY");
    return sortKey(field ? reference(field.column) : bindTerm(ordering.term, scope), ordering, scope);
  });
  return { plan: scope.steps.over(plan), fields, keys };
}

/** ORDER BY ALL is every position, from left to right. */
function expandAll(orderBy: readonly Ordering[], fields: readonly Field[]): Ordering[] {
  return orderBy.flatMap((ordering): Ordering[] => {
    if (ordering.term.kind !== "all") return [ordering];
    const { span } = ordering.term;
    return fields.map((_, index) => ({ ...ordering, term: { kind: "number", text: String(index + 1), span } }));
  });
}
