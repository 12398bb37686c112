// Binds a query: its WITH clause, its body, its order and its paging.
import type { Plan } from "../plan/plan.ts";
import type { Query, QueryBody, Term } from "../sql/syntax.ts";
import { invalid } from "./binder.ts";
import { withDefinitions } from "./definitions.ts";
import { bindGapfill, findGapfill } from "./gapfill.ts";
import { type Ordered, orderResults } from "./order-by.ts";
import { innerScope, type Relation, type Scope } from "./scope.ts";
import { bindSelect } from "./select.ts";
import { bindSetOperation, bindValues } from "./set-operations.ts";
import { bindTerm } from "./terms.ts";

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
  const limit = query.limit ? bindCount(query.limit, "LIMIT", scope) : implicitLimit;
  const offset = (query.offset && bindCount(query.offset, "OFFSET", scope)) ?? 0;
  return { plan: page(ordered, offset, limit), fields: ordered.fields };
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

function page({ plan: input, keys }: Ordered, offset: number, limit: number | undefined): Plan {
  if (keys.length > 0) return { kind: "sort", input, keys, offset, limit };
  return offset > 0 || limit !== undefined ? { kind: "limit", input, offset, limit } : input;
}

/** NULL means no bound. */
function bindCount(term: Term, clause: string, outer: Scope): number | undefined {
  const expression = bindTerm(term, innerScope(outer, [], clause));
  if (expression.type.name === "NULL") return undefined;
  const count = outer.binder.wholeNumber(expression, clause, term.span);
  if (count < 0) throw invalid(`${clause} cannot be negative.`, term.span);
  return count;
}
