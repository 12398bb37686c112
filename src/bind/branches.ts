// Binds CASE and COALESCE, telling each branch which rows reach it.
import { allOf, anyOf, type Expression, FALSE } from "../plan/expression.ts";
import type { CallTerm, OperatorTerm } from "../sql/syntax.ts";
import { compare } from "./comparisons.ts";
import type { Scope } from "./scope.ts";
import { bindCondition, bindTerm, bindWithNulls } from "./terms.ts";

export function bindCase({ name, inputs }: OperatorTerm, scope: Scope): Expression {
  const { binder } = scope;
  const value = name === "caseOf" ? bindTerm(inputs[0], scope) : undefined;
  const conditions: Expression[] = [];
  const bound: Expression[] = [];
  const noneHeld = (count: number) => {
    const someHeld = binder.apply("coalesce", [anyOf(conditions.slice(0, count)), FALSE]);
    return binder.apply("not", [someHeld]);
  };
  const undecided = guarded(scope, () => [noneHeld(conditions.length)]);
  const taken = guarded(scope, () => [noneHeld(conditions.length - 1), conditions[conditions.length - 1]]);
  for (let index = value ? 1 : 0; index < inputs.length - 1; index += 2) {
    const test = inputs[index];
    const condition = value
      ? compare("equals", value, bindTerm(test, undecided), binder)
      : bindCondition(test, undecided);
    conditions.push(condition);
    bound.push(condition, bindTerm(inputs[index + 1], taken));
  }
  return binder.apply("case", [...bound, bindTerm(inputs[inputs.length - 1], undecided)]);
}

export function bindCoalesce({ inputs }: CallTerm, scope: Scope): Expression {
  const { binder } = scope;
  const values: Expression[] = [];
  const undecided = guarded(scope, () => values.map((value) => binder.apply("isNull", [value])));
  for (const input of inputs) values.push(bindWithNulls(input, values.length > 0 ? undecided : scope));
  return binder.apply("coalesce", values);
}

/** Few branches hold a subquery, so a guard is built only when one asks for it. */
function guarded(scope: Scope, terms: () => Expression[]): Scope {
  const guard = () => {
    const condition = allOf([...(scope.guard ? [scope.guard()] : []), ...terms()]);
    scope.binder.count(condition);
    return condition;
  };
  return { ...scope, guard };
}
