// Constructors and accessors for the expressions and nodes of a plan.
import { BOOLEAN } from "../columns/types.ts";
import {
  allOf,
  type Call,
  type Column,
  type ColumnId,
  type ColumnIds,
  type ColumnReference,
  type CoreFunction,
  call,
  conjunctsOf,
  type Expression,
  type Literal,
  literal,
  reference,
} from "./expression.ts";
import {
  type Aggregate,
  type AggregateCall,
  columnsOf,
  type Join,
  type JoinType,
  type Output,
  type Plan,
} from "./plan.ts";
import type { PlanningContext } from "./query.ts";

export function isCall<Name extends CoreFunction>(
  expression: Expression,
  name: Name,
): expression is Call & { name: Name } {
  return expression.kind === "call" && expression.name === name;
}

export function isLiteral(expression: Expression, value: boolean | null): boolean {
  return expression.kind === "literal" && !expression.blank && expression.value === value;
}

export function predicate(name: CoreFunction, ...inputs: Expression[]): Call {
  return call(name, BOOLEAN, inputs);
}

export function isNotNull(expression: Expression): Expression {
  return predicate("not", predicate("isNull", expression));
}

export function notDistinct(left: Column, right: Column): Expression {
  return predicate("isNotDistinctFrom", reference(left), reference(right));
}

export function coalesce(first: Expression, second: Expression): Expression {
  return call("coalesce", first.type, [first, second]);
}

/** `value` where `condition` holds, and NULL elsewhere. */
export function onlyIf(condition: Expression, value: Expression): Expression {
  return call("case", value.type, [condition, value, literal(value.type, null)]);
}

/** A new column like `column`. */
export function twinOf(column: Column, context: PlanningContext): ColumnReference {
  return reference(context.ids.create(column.name, column.type));
}

export function passThrough(column: Column): Output {
  return { column, expression: reference(column) };
}

export function isPassThrough({ column, expression }: Output): boolean {
  return expression.kind === "column" && expression.id === column.id;
}

/** Gives `expression` a column, unless it is one. */
export function outputOf(expression: Expression, name: string, context: PlanningContext): Output {
  if (expression.kind === "column") return passThrough(expression);
  return { column: context.ids.create(name, expression.type), expression };
}

export function replacementsOf(outputs: readonly Output[]): Map<ColumnId, Expression> {
  return new Map(outputs.map(({ column, expression }) => [column.id, expression]));
}

export function uniqueOutputs(outputs: readonly Output[]): Output[] {
  return [...new Map(outputs.map((output) => [output.column.id, output])).values()];
}

export function project(input: Plan, outputs: readonly Output[]): Plan {
  return { kind: "project", input, outputs };
}

/** Keeps the columns of `input` and adds `outputs`. */
export function extend(input: Plan, outputs: readonly Output[]): Plan {
  if (outputs.every(isPassThrough)) return input;
  return project(input, uniqueOutputs([...columnsOf(input).map(passThrough), ...outputs]));
}

export function filter(input: Plan, terms: readonly Expression[]): Plan {
  return terms.length === 0 ? input : { kind: "filter", input, condition: allOf(terms) };
}

export function aggregate(input: Plan, keys: readonly Output[], calls: readonly AggregateCall[]): Plan {
  return { kind: "aggregate", input, keys, calls };
}

/** The same aggregation, giving new columns. */
export function withFreshColumns(plan: Aggregate, ids: ColumnIds): Aggregate {
  const renew = <Item extends { column: Column }>(item: Item): Item => ({
    ...item,
    column: ids.create(item.column.name, item.column.type),
  });
  return { ...plan, keys: plan.keys.map(renew), calls: plan.calls.map(renew) };
}

export function valueOverNoRows({ name, column: { type } }: AggregateCall): Literal {
  if (name === "count") return literal(type, type.name === "LONG" ? 0n : 0);
  return literal(type, name === "collect" ? [] : null);
}

export function join(type: JoinType, left: Plan, right: Plan, terms: readonly Expression[]): Join {
  return withTerms({ kind: "join", type, left, right, keys: [] }, terms);
}

export function noRows(like: Plan): Plan {
  return { kind: "values", columns: columnsOf(like), rows: [] };
}

/** All that must hold of a matching pair. */
export function termsOf({ keys, condition }: Join): readonly Expression[] {
  const terms = keys.map((key) => predicate(key.nullsEqual ? "isNotDistinctFrom" : "equals", key.left, key.right));
  return condition && !isLiteral(condition, true) ? [...terms, ...conjunctsOf(condition)] : terms;
}

export function withTerms(plan: Join, terms: readonly Expression[]): Join {
  return { ...plan, keys: [], condition: terms.length === 0 ? undefined : allOf(terms) };
}

export function partition<T>(items: readonly T[], test: (item: T) => boolean): [passed: T[], failed: T[]] {
  const passed: T[] = [];
  const failed: T[] = [];
  for (const item of items) (test(item) ? passed : failed).push(item);
  return [passed, failed];
}
