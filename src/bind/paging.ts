// Binds LIMIT, OFFSET and FETCH.

import { LONG } from "../columns/types.ts";
import { filter, predicate } from "../plan/build.ts";
import { long, reference } from "../plan/expression.ts";
import type { Frame, Plan } from "../plan/plan.ts";
import type { Query, Term } from "../sql/syntax.ts";
import { invalid } from "./binder.ts";
import type { Ordered } from "./order-by.ts";
import { innerScope, type Scope } from "./scope.ts";
import { bindTerm } from "./terms.ts";

const DEFAULT_FRAME: Frame = {
  unit: "range",
  start: { kind: "unbounded" },
  end: { kind: "current" },
  exclude: "noOthers",
};

/** `implicitLimit` applies if the query has no LIMIT. */
export function page({ plan: input, keys }: Ordered, query: Query, scope: Scope, implicitLimit?: number): Plan {
  const limit = query.limit ? bindCount(query.limit, "LIMIT", scope) : implicitLimit;
  const offset = (query.offset && bindCount(query.offset, "OFFSET", scope)) ?? 0;
  if (keys.length === 0) {
    if (query.keepsTies) throw invalid("WITH TIES needs an ORDER BY.", query.limit?.span ?? query.span);
    return offset > 0 || limit !== undefined ? { kind: "limit", input, offset, limit } : input;
  }
  if (!query.keepsTies || !limit) return { kind: "sort", input, keys, offset, limit };

  const rank = scope.binder.ids.create("rank", LONG);
  const calls = [{ column: rank, name: "rank", inputs: [], frame: DEFAULT_FRAME }] as const;
  const ranked: Plan = { kind: "window", input, partitionBy: [], orderBy: keys, calls };
  const isLeading = predicate("lessOrEqual", reference(rank), long(offset + limit));
  return { kind: "sort", input: filter(ranked, [isLeading]), keys, offset };
}

/** NULL means no bound. */
function bindCount(term: Term, clause: string, outer: Scope): number | undefined {
  const expression = bindTerm(term, innerScope(outer, [], clause));
  if (expression.type.name === "NULL") return undefined;
  const count = outer.binder.wholeNumber(expression, clause, term.span);
  if (count < 0) throw invalid(`${clause} cannot be negative.`, term.span);
  return count;
}
