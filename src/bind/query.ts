// Binds a query: its WITH clause, its body, its order and its paging.
import type { Query, QueryBody } from "../sql/syntax.ts";
import { withDefinitions } from "./definitions.ts";
import { bindGapfill, findGapfill } from "./gapfill.ts";
import { orderResults } from "./order-by.ts";
import { page } from "./paging.ts";
import type { Relation, Scope } from "./scope.ts";
import { bindSelect } from "./select.ts";
import { bindSetOperation, bindValues } from "./set-operations.ts";

/** `implicitLimit` applies if the query has no LIMIT. */
export function bindQuery(query: Query, outer: Scope, implicitLimit?: number): Relation {
  const scope = withDefinitions(query.definitions, outer);
  const { body, orderBy } = query;
  // Parentheses around a whole query must not hide its LIMIT.
  if (body.kind === "query" && orderBy.length === 0 && !query.limit && !query.offset) {
    return bindQuery(body, scope, implicitLimit);
  }
  const isPlainSelect = body.kind === "select" && !findGapfill(body);
  const ordered = isPlainSelect
    ? bindSelect(body, orderBy, scope)
    : orderResults(bindBody(body, scope), orderBy, scope);
  return { plan: page(ordered, query, scope, implicitLimit), fields: ordered.fields };
}

export function bindBody(body: QueryBody, scope: Scope): Relation {
  switch (body.kind) {
    case "query":
      return bindQuery(body, scope);
    case "select": {
      const gapfill = findGapfill(body);
      return gapfill ? bindGapfill(body, gapfill, scope) : bindSelect(body, [], scope);
    }
    case "setOperation":
      return bindSetOperation(body, scope);
    case "values":
      return bindValues(body, scope);
  }
}

export function implicitLimitOf({ binder }: Scope): number | undefined {
  return binder.dialect.hasImplicitLimit ? binder.context.settings.defaultLimit : undefined;
}
