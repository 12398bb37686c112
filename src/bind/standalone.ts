// Binds one expression outside any query, as an ingestion transform is.

import { SoleraError } from "../errors/errors.ts";
import type { Column, Expression } from "../plan/expression.ts";
import type { PlanningContext } from "../plan/query.ts";
import { parseTerm } from "../sql/parse.ts";
import { allTerms } from "../sql/syntax.ts";
import { Binder } from "./binder.ts";
import { refuseRepeatedDraws } from "./draws.ts";
import { dotted } from "./names.ts";
import { type Field, innerScope, rootScope } from "./scope.ts";
import { bindTerm } from "./terms.ts";

/** `resolve` is asked once for each name, and for `a.b` as a whole. */
export function bindStandalone(
  text: string,
  resolve: (name: string) => Column | undefined,
  context: PlanningContext,
): Expression {
  const term = parseTerm(text);
  const columns = new Map<string, Column | undefined>();
  const fields = allTerms(term).flatMap((inner): Field[] => {
    if (inner.kind !== "name") return [];
    const column = columns.getOrInsertComputed(dotted(inner.parts), resolve);
    const qualifier = inner.parts.map((part) => part.text);
    const name = qualifier.pop() ?? "";
    return column ? [{ name, qualifier, column, hidden: qualifier.length > 0 ? "merged" : undefined }] : [];
  });
  const scope = innerScope(rootScope(new Binder(context, text)), fields, "a transform");
  const expression = bindTerm(term, { ...scope, drawsInPlace: true });
  refuseRepeatedDraws(expression);
  if (scope.steps.count > 0) throw new SoleraError("unsupported", "A transform cannot read a table.");
  return expression;
}
