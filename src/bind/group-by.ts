// Binds GROUP BY: ordinals, aliases, ALL, and the sets that ROLLUP, CUBE and GROUPING SETS stand for.
import { INT } from "../columns/types.ts";
import type { Span } from "../errors/errors.ts";
import type { ColumnId } from "../plan/expression.ts";
import { GROUPING_SETS_MAX } from "../sql/limits.ts";
import { type Grouping, type Select, someTerm, type Term } from "../sql/syntax.ts";
import { Aggregation } from "./aggregation.ts";
import { invalid } from "./binder.ts";
import { isRowWise } from "./calls.ts";
import { findAlias, findField, scopeOfItem } from "./columns.ts";
import type { Scope, Selected } from "./scope.ts";

type KeySet = readonly ColumnId[];

export function bindGroupBy({ groupBy, span }: Select, items: readonly Selected[], input: Scope): Aggregation {
  const aggregation = new Aggregation(input, groupBy !== "all" && !!groupBy?.some((item) => "items" in item));
  const scope = { ...input, clause: "GROUP BY" };
  const groupByItem = (item: Selected) => aggregation.groupBy(item.term, item.name, scopeOfItem(item, scope)).id;
  const groupByTerm = (term: Term) => {
    const item = itemAtOrdinal(term, items, "GROUP BY") ?? findAlias(term, scope)?.item;
    if (item && (term.kind === "number" || isRowWise(item.term))) return groupByItem(item);
    return aggregation.groupBy(term, findField(term, scope)?.field.name ?? "key", scope).id;
  };
  if (groupBy === "all") {
    for (const item of items) {
      if (isKeyOfAll(item.term, scopeOfItem(item, scope))) groupByItem(item);
    }
    return aggregation;
  }
  const sets = combinations(groupBy?.map((grouping) => setsOf(grouping, groupByTerm)) ?? [], span);
  if (sets.length > 1) {
    aggregation.sets = { number: scope.binder.ids.create("groupingSet", INT), keys: sets.map((set) => new Set(set)) };
  }
  return aggregation;
}

/** The item that `term` counts to, if it is a whole number. */
export function itemAtOrdinal<Item>(term: Term, items: readonly Item[], clause: string): Item | undefined {
  if (term.kind !== "number" || !/^-?\d+$/.test(term.text)) return undefined;
  const item = items[Number(term.text) - 1];
  if (item) return item;
  throw invalid(
    `${clause} ${term.text} is not a position in the select list, which ends at ${items.length}.`,
    term.span,
  );
}

/** GROUP BY ALL leaves out constants, and what is computed from aggregates. */
function isKeyOfAll(term: Term, scope: Scope): boolean {
  const isOwnColumn = (inner: Term) => "query" in inner || findField(inner, scope)?.owner === scope;
  const isAlias = (inner: Term) => !findField(inner, scope) && findAlias(inner, scope) !== undefined;
  return isRowWise(term) && someTerm(term, isOwnColumn) && !someTerm(term, isAlias);
}

function setsOf(grouping: Grouping, groupBy: (term: Term) => ColumnId): KeySet[] {
  if (!("items" in grouping)) return [grouping.kind === "row" ? grouping.inputs.map(groupBy) : [groupBy(grouping)]];
  const { kind, span } = grouping;
  let count = kind === "rollup" ? 1 : 0;
  const parts = grouping.items.map((item) => {
    const sets = setsOf(item, groupBy);
    count += sets.length;
    checkCount(count, span);
    return sets;
  });
  switch (kind) {
    case "sets":
      return parts.flat();
    case "rollup":
      return [...parts.map((_, dropped) => parts.slice(0, parts.length - dropped).flat(2)), []];
    case "cube":
      return combinations(
        parts.map((part) => [...part, []]),
        span,
      );
  }
}

/** Every way to take one set from each list, joined. */
function combinations(lists: readonly KeySet[][], span: Span): KeySet[] {
  const always = lists.filter((list) => list.length === 1).flat(2);
  let sets: KeySet[] = [always];
  for (const list of lists.filter((list) => list.length > 1)) {
    checkCount(sets.length * list.length, span);
    sets = sets.flatMap((set) => list.map((more) => [...set, ...more]));
  }
  return sets;
}

function checkCount(setCount: number, span: Span): void {
  if (setCount > GROUPING_SETS_MAX)
    throw invalid(`GROUP BY may have at most ${GROUPING_SETS_MAX} grouping sets.`, span);
}
