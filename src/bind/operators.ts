// Binds operators, lowering those that are shorthand for others.

import { isComparison } from "../plan/comparisons.ts";
import { type Expression, FALSE, TRUE } from "../plan/expression.ts";
import type { OperatorTerm, Term } from "../sql/syntax.ts";
import { bindCase } from "./branches.ts";
import { bindRow, compareRows, compareWithAny, isAmong, isBetween, matches } from "./comparisons.ts";
import { bindDateArithmetic, bindIntervalArithmetic, bindTimeRounding } from "./intervals.ts";
import type { Scope } from "./scope.ts";
import { bindCondition, bindTerm, bindTerms, bindWithNulls } from "./terms.ts";

export function bindOperator(term: OperatorTerm, scope: Scope): Expression {
  const { binder } = scope;
  const { name, inputs } = term;
  if (isComparison(name)) {
    const width = Math.max(...inputs.map(widthOf));
    return compareRows(name, bindRow(inputs[0], width, scope), bindRow(inputs[1], width, scope), binder);
  }
  switch (name) {
    case "and":
    case "or":
    case "not":
      return binder.apply(
        name,
        inputs.map((input) => bindCondition(input, scope)),
      );
    case "isNull":
      return binder.apply(name, [bindWithNulls(inputs[0], scope)]);
    case "isTrue":
    case "isFalse":
      return binder.apply("isNotDistinctFrom", [bindCondition(inputs[0], scope), name === "isTrue" ? TRUE : FALSE]);
    case "in":
      return bindIn(inputs, scope);
    case "between":
    case "betweenSymmetric": {
      const [value, low, high] = bindTerms(inputs, scope);
      const ascending = isBetween(value, low, high, binder);
      return name === "between" ? ascending : binder.apply("or", [ascending, isBetween(value, high, low, binder)]);
    }
    case "like":
    case "ilike":
    case "regexpLike":
      return matches(name, bindTerms(inputs, scope), binder);
    case "anyElement": {
      const [value, comparison, array] = bindTerms(inputs, scope);
      return compareWithAny(String(binder.constantOf(comparison)), value, array, binder);
    }
    case "case":
    case "caseOf":
      return bindCase(term, scope);
    case "floorTo":
    case "ceilTo":
      return bindTimeRounding(term, scope);
    default:
      return (
        bindIntervalArithmetic(term, scope) ??
        bindDateArithmetic(term, scope) ??
        binder.apply(name, bindTerms(inputs, scope))
      );
  }
}

export function widthOf(term: Term): number {
  return term.kind === "row" ? term.inputs.length : 1;
}

function bindIn([value, ...items]: readonly Term[], scope: Scope): Expression {
  const { binder } = scope;
  if (value.kind !== "row") return isAmong(bindTerm(value, scope), bindTerms(items, scope), binder);
  const row = bindTerms(value.inputs, scope);
  const tests = items.map((item) => compareRows("equals", row, bindRow(item, row.length, scope), binder));
  return tests.length === 1 ? tests[0] : binder.apply("or", tests);
}
