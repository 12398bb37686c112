// Turns a term into a typed expression.

import { BOOLEAN, BYTES, NULL, TIMESTAMP } from "../columns/types.ts";
import { SoleraError, type Span } from "../errors/errors.ts";
import { tryCastTo, typeNamed } from "../functions/coerce.ts";
import { MS_PER_DAY } from "../functions/time/calendar.ts";
import { type Expression, literal, textLiteral } from "../plan/expression.ts";
import type { SortKey } from "../plan/plan.ts";
import type { Ordering, Term } from "../sql/syntax.ts";
import { invalid, located } from "./binder.ts";
import { bindCall } from "./calls.ts";
import { findAlias, findField, readField, referenceTo, unknownColumn } from "./columns.ts";
import { intervalMilliseconds } from "./intervals.ts";
import { numberLiteral } from "./literals.ts";
import { bindOperator } from "./operators.ts";
import { bindParameter } from "./parameters.ts";
import type { Scope, Selected } from "./scope.ts";
import { bindAny, bindExists, bindSingleRow } from "./subqueries.ts";
import { termKey } from "./term-key.ts";

const LITERAL_KINDS = new Set(["number", "string", "bytes", "truth", "parameter"]);

export function bindTerm(term: Term, scope: Scope): Expression {
  return located(term.span, () => {
    // A literal stays one even if it is also a key, since functions need some arguments to be literals.
    const group = scope.groups && !LITERAL_KINDS.has(term.kind) && scope.groups.columns.get(termKey(term, scope));
    const expression = group ? referenceTo(group, scope) : bindByKind(term, scope);
    if (term.kind !== "field") scope.binder.count(expression);
    return expression;
  });
}

export function bindTerms(terms: readonly Term[], scope: Scope): Expression[] {
  return terms.map((term) => bindTerm(term, scope));
}

export function bindCondition(term: Term, scope: Scope): Expression {
  return scope.binder.asCondition(bindTerm(term, scope), term.span);
}

/** For IS NULL and COALESCE, which know that a value is missing even where it reads as a stand-in. */
export function bindWithNulls(term: Term, scope: Scope): Expression {
  const resolved = findField(term, scope);
  const stored = resolved?.field.stored;
  const expression = stored && readField({ ...resolved, field: { ...resolved.field, column: stored } }, scope);
  return expression ?? bindTerm(term, scope);
}

export function bindOrdering(ordering: Ordering, scope: Scope): SortKey {
  return sortKey(bindTerm(ordering.term, scope), ordering, scope);
}

export function sortKey(value: Expression, { term, descending, nullsFirst }: Ordering, { binder }: Scope): SortKey {
  // The bytes of a collection do not sort as its elements do.
  const isCollection = value.type.name === "ARRAY" || value.type.name === "MAP";
  const expression = isCollection ? located(term.span, () => binder.apply("sortKey", [value])) : value;
  return { expression, descending, nullsFirst };
}

function bindByKind(term: Term, scope: Scope): Expression {
  switch (term.kind) {
    case "number":
      return scope.binder.blanks?.ofTerm(term, scope.binder) ?? numberLiteral(term.text);
    case "string":
      return scope.binder.blanks?.ofTerm(term, scope.binder) ?? textLiteral(term.text);
    case "bytes":
      return literal(BYTES, Uint8Array.fromHex(term.text));
    case "truth":
      return literal(term.value === null ? NULL : BOOLEAN, term.value);
    case "parameter":
      return bindParameter(term.index, scope.binder);
    case "interval":
      return intervalMilliseconds(term, scope);
    case "name":
    case "field":
      return bindName(term, scope);
    case "operator":
      return bindOperator(term, scope);
    case "call":
      return bindCall(term, scope);
    case "cast": {
      const { name, parameters, isArray } = term.type;
      const type = typeNamed(name, parameters, isArray);
      const input = bindTerm(term.input, scope);
      return term.isTried ? tryCastTo(input, type, scope.binder.context) : scope.binder.cast(input, type);
    }
    case "subquery":
      return bindSingleRow(term.query, 1, scope)[0];
    case "exists":
      return bindExists(term.query, scope);
    case "any":
      return bindAny(term, scope);
    case "star":
      throw invalid("* can only be an item of SELECT or the argument of COUNT.", term.span);
    case "all":
      throw invalid("ORDER BY ALL can only order a query.", term.span);
    case "row":
      throw invalid("A list in parentheses can only be compared with another.", term.span);
  }
}

/** A column wins over an alias of the same name, wherever the column may be read. */
function bindName(term: Term & { kind: "name" | "field" }, scope: Scope): Expression {
  const resolved = findField(term, scope);
  const column = resolved && readField(resolved, scope);
  if (column) return column;
  const alias = findAlias(term, scope);
  if (alias) return bindAlias(alias.item, alias.scope, term.span);
  if (resolved || term.kind === "field") {
    // Pinot finds this while parsing in one dialect and while validating in the other, and the codes differ.
    const code = scope.binder.dialect.name === "sse" ? "syntax" : "validation";
    throw new SoleraError(code, `The column ${resolved?.field.name} ${resolved?.owner.groups?.rule}.`, {
      span: term.span,
    });
  }
  const { nowMs } = scope.binder.context;
  const keyword = term.parts.length === 1 && term.parts[0].text.toUpperCase();
  if (keyword === "CURRENT_TIMESTAMP" || keyword === "LOCALTIMESTAMP") return literal(TIMESTAMP, BigInt(nowMs));
  if (keyword === "CURRENT_DATE") return literal(TIMESTAMP, BigInt(nowMs - (nowMs % MS_PER_DAY)));
  throw unknownColumn(term, scope);
}

function bindAlias({ name, term }: Selected, scope: Scope, span: Span): Expression {
  const { drawCount } = scope.binder;
  const expression = bindTerm(term, scope);
  if (scope.binder.drawCount === drawCount) return expression;
  throw invalid(`The alias ${name} is random, and would have another value here. Select it in a subquery.`, span);
}
