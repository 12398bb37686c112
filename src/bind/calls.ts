// Decides what kind of function a call names, and binds the scalar ones.

import { SoleraError } from "../errors/errors.ts";
import { nearestName } from "../errors/nearest.ts";
import { aggregateNames, isAggregate } from "../functions/aggregate/resolve.ts";
import { resolveScalar, scalarNames } from "../functions/scalar.ts";
import type { Expression } from "../plan/expression.ts";
import { type CallTerm, someTerm, type Term } from "../sql/syntax.ts";
import { bindAggregate } from "./aggregation.ts";
import { invalid } from "./binder.ts";
import { bindCoalesce } from "./branches.ts";
import { matches } from "./comparisons.ts";
import { bindDraw, isDraw } from "./draws.ts";
import { bindGroupingBits } from "./grouping-sets.ts";
import { bindInSubquery, bindLookUp } from "./lookups.ts";
import type { Scope } from "./scope.ts";
import { bindTerm, bindTerms, bindWithNulls } from "./terms.ts";
import { bindWindowCall, WINDOW_FUNCTIONS } from "./windows.ts";

type CallBinder = (term: CallTerm, scope: Scope) => Expression;

/** Functions that change the plan or the meaning of their arguments, and so are not in `src/functions`. */
function specialForm(key: string): CallBinder | undefined {
  switch (key) {
    case "grouping":
    case "groupingid":
      return bindGroupingBits;
    case "arraytomv":
      return bindArrayToMv;
    case "lookup":
      return bindLookUp;
    case "insubquery":
    case "inpartitionedsubquery":
      return bindInSubquery;
    case "gapfill":
      return refuseGapfill;
    case "unnest":
      return refuseUnnest;
    default:
      return undefined;
  }
}

export function bindCall(term: CallTerm, scope: Scope): Expression {
  const { key, name } = term;
  if (term.over) return bindWindowCall(term, term.over, scope);
  if (WINDOW_FUNCTIONS.has(key)) throw invalid(`${name.text} needs an OVER clause.`, term.span);
  if (term.ignoresNulls !== undefined) throw invalid("IGNORE NULLS and RESPECT NULLS need an OVER clause.", term.span);
  if (isAggregate(key)) return bindAggregate(term, scope);
  const expression = (specialForm(key) ?? bindScalarCall)(term, scope);
  if (term.distinct || term.filter || term.orderBy.length > 0) {
    throw invalid(`${name.text} is not an aggregate, so it takes no DISTINCT, FILTER or ORDER BY.`, term.span);
  }
  return expression;
}

export function hasAggregate(term: Term): boolean {
  return someTerm(term, (inner) => inner.kind === "call" && !inner.over && isAggregate(inner.key));
}

/** Whether `term` has one value for each row before grouping, and so could be a key. */
export function isRowWise(term: Term): boolean {
  const isLate = (inner: Term) =>
    inner.kind === "call" && (!!inner.over || specialForm(inner.key) === bindGroupingBits);
  return !hasAggregate(term) && !someTerm(term, isLate);
}

export function unknownFunction({ name }: CallTerm, kind: string, candidates: Iterable<string>): SoleraError {
  const details = { span: name.span, suggestion: nearestName(name.text.replaceAll("_", ""), candidates) };
  return new SoleraError("validation", `There is no ${kind} ${name.text}.`, details);
}

function bindScalarCall(term: CallTerm, scope: Scope): Expression {
  const { binder } = scope;
  const { key } = term;
  if (key === "coalesce") return bindCoalesce(term, scope);
  const seesNulls = key === "isnull" || key === "isnotnull";
  const inputs = seesNulls ? term.inputs.map((input) => bindWithNulls(input, scope)) : bindTerms(term.inputs, scope);
  if (key === "regexplike" && inputs.length > 0) return matches("regexpLike", inputs, binder);
  const expression = resolveScalar(key, inputs, binder.context);
  if (!expression) throw unknownFunction(term, "function", [...scalarNames(), ...aggregateNames()]);
  if (key === "valuein" && binder.isMultiValue(inputs[0])) binder.multiValues.add(expression);
  return isDraw(expression) ? bindDraw(term, expression, scope) : expression;
}

function bindArrayToMv(term: CallTerm, scope: Scope): Expression {
  const array = term.inputs.length === 1 ? { ...bindTerm(term.inputs[0], scope) } : undefined;
  if (array?.type.name !== "ARRAY") throw invalid("arrayToMv takes one array.", term.span);
  scope.binder.multiValues.add(array);
  return array;
}

function refuseGapfill(term: CallTerm): never {
  throw invalid("GAPFILL must be a whole item of SELECT, and only one can be.", term.span);
}

function refuseUnnest(term: CallTerm): never {
  throw invalid("UNNEST belongs in FROM, as in FROM t CROSS JOIN UNNEST(t.tags) AS u(tag).", term.span);
}
