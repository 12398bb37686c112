// Predicates over rows of values, and over the elements of multi-value columns.

import { BOOLEAN, INT } from "../columns/types.ts";
import { resolverOf } from "../functions/scalar.ts";
import { MIRRORED } from "../plan/comparisons.ts";
import { allOf, anyOf, type Expression, literal, textLiteral } from "../plan/expression.ts";
import type { Term } from "../sql/syntax.ts";
import { type Binder, invalid } from "./binder.ts";
import type { Scope } from "./scope.ts";
import { bindSingleRow } from "./subqueries.ts";
import { bindTerms } from "./terms.ts";

/** One side of a comparison: a term, a list in parentheses, or a subquery. */
export function bindRow(term: Term, width: number, scope: Scope): Expression[] {
  if (term.kind === "subquery" && width > 1) return bindSingleRow(term.query, width, scope);
  const terms = term.kind === "row" ? term.inputs : [term];
  if (terms.length !== width)
    throw invalid(`Expected ${width} values to compare but found ${terms.length}.`, term.span);
  return bindTerms(terms, scope);
}

/** Rows are ordered by the first pair that differs. */
export function compareRows(name: string, left: Expression[], right: Expression[], binder: Binder): Expression {
  const pair = (comparison: string, index: number) => compare(comparison, left[index], right[index], binder);
  if (left.length === 1) return pair(name, 0);
  if (!/^(less|greater)/.test(name)) {
    const pairs = left.map((_, index) => pair(name, index));
    return binder.apply(name === "notEquals" ? "or" : "and", pairs);
  }
  const strict = name.replace("OrEqual", "");
  let result = pair(name, left.length - 1);
  for (let index = left.length - 2; index >= 0; index--) {
    result = binder.apply("or", [pair(strict, index), binder.apply("and", [pair("equals", index), result])]);
  }
  return result;
}

/** A multi-value column matches if any element does, but differs only if all do. */
export function compare(name: string, left: Expression, right: Expression, binder: Binder): Expression {
  if (!Object.hasOwn(MIRRORED, name)) return binder.apply(name, [left, right]);
  if (testsElements(right, left, binder)) return compare(MIRRORED[name], right, left, binder);
  if (!testsElements(left, right, binder)) return binder.apply(name, [left, right]);
  return binder.apply(name === "notEquals" ? "allElements" : "anyElement", [left, textLiteral(name), right]);
}

/** `value = ANY (array)`. Without a match, a NULL element makes it NULL. An empty array makes it FALSE, even for NULL. */
export function compareWithAny(name: string, value: Expression, array: Expression, binder: Binder): Expression {
  const isFound = binder.apply("anyElement", [array, textLiteral(MIRRORED[name]), value]);
  const length = binder.apply("arrayLength", [array]);
  const hasNull = binder.apply("less", [resolverOf(binder.context).apply("arrayCount", array), length]);
  const mayBeFound = anyOf([isFound, allOf([hasNull, literal(BOOLEAN, null)])]);
  return allOf([binder.apply("greater", [length, literal(INT, 0)]), mayBeFound]);
}

export function isBetween(value: Expression, low: Expression, high: Expression, binder: Binder): Expression {
  if (testsElements(value, low, binder)) return binder.apply("anyElementBetween", [value, low, high]);
  return binder.apply("and", [
    binder.apply("greaterOrEqual", [value, low]),
    binder.apply("lessOrEqual", [value, high]),
  ]);
}

export function isAmong(value: Expression, items: Expression[], binder: Binder): Expression {
  if (!testsElements(value, items[0], binder)) return binder.apply("in", [value, ...items]);
  return binder.apply("arraysOverlap", [value, binder.apply("arrayOf", items)]);
}

/** LIKE and REGEXP_LIKE. */
export function matches(name: string, [text, ...rest]: Expression[], binder: Binder): Expression {
  if (!binder.isMultiValue(text)) return binder.apply(name, [text, ...rest]);
  return binder.apply("anyElementMatches", [text, textLiteral(name), ...rest]);
}

function testsElements(value: Expression, other: Expression, binder: Binder): boolean {
  return binder.isMultiValue(value) && other.type.name !== "ARRAY";
}
