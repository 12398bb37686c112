// Typed scalar expressions. They are plain data, so they can cross threads and nodes.
import { BOOLEAN, type DataType, DOUBLE, LONG, STRING, type Value } from "../columns/types.ts";

/** Names one column throughout a query's plan, so no rewrite has to renumber positions. */
export type ColumnId = number;

/** A column that some node produces. `name` only helps people read plans. */
export type Column = Readonly<{ id: ColumnId; type: DataType; name: string }>;

export type ColumnReference = Readonly<{ kind: "column" }> & Column;
export type Literal = Readonly<{
  kind: "literal";
  type: DataType;
  value: Value;
  /**
   * Only while a template is planned: see `src/bind/blanks.ts`. A blank is never NULL or a boolean. Reading its `value`
   * is always right, but keeps the plan from serving other values.
   */
  blank?: Readonly<{ id: number; example: Value }>;
}>;

/**
 * `name` is a `CoreFunction` or the declared name of a function in `src/functions`.
 * Every implicit cast is already spelled out in `inputs`.
 */
export type Call = Readonly<{ kind: "call"; type: DataType; name: string; inputs: readonly Expression[] }>;

export type Expression = ColumnReference | Literal | Call;

/**
 * Functions that the optimizer reasons about and `src/expressions` runs itself.
 *
 * - `and`, `or` take two or more inputs. Logic is three-valued.
 * - Comparisons take two inputs of one kind (and one scale). NaN equals itself and is the largest double.
 * - `in` takes a value and a literal ARRAY of its type, which may hold NULL.
 * - `case` takes condition, result, ..., otherwise. Like `coalesce`, it evaluates only the results that it needs.
 * - Arithmetic takes two inputs of the result's kind, integer or double. Integers work on the units as they are
 *   (the caller aligns decimal scales) and fail past the range of the result's type, or on division by zero.
 *   Integer division truncates, and a remainder has the dividend's sign.
 * - `convert` changes among the boolean, integer and double kinds, ignoring decimal scales. It truncates toward
 *   zero and fails outside the result's range. Within one kind it checks the range, rounds to FLOAT, or just retypes.
 */
export type CoreFunction =
  | "and"
  | "or"
  | "not"
  | "isNull"
  | "equals"
  | "notEquals"
  | "less"
  | "lessOrEqual"
  | "greater"
  | "greaterOrEqual"
  | "isNotDistinctFrom"
  | "in"
  | "case"
  | "coalesce"
  | "plus"
  | "minus"
  | "times"
  | "divide"
  | "mod"
  | "convert";

/** Hands out the column ids of one query. */
export class ColumnIds {
  private nextId = 0;

  create(name: string, type: DataType): Column {
    return { id: this.nextId++, type, name };
  }

  /** Goes on from where `other` is now, so as to add to a plan that it made. */
  continueFrom(other: ColumnIds): this {
    this.nextId = other.nextId;
    return this;
  }
}

export function reference({ id, type, name }: Column): ColumnReference {
  return { kind: "column", id, type, name };
}

export function literal(type: DataType, value: Value): Literal {
  return { kind: "literal", type, value };
}

/** For estimates, on which no answer depends. */
export function likelyValueOf(expression: Literal): Value {
  return expression.blank ? expression.blank.example : expression.value;
}

export function long(value: number | bigint): Literal {
  return literal(LONG, BigInt(value));
}

export function textLiteral(text: string | null): Literal {
  return literal(STRING, text);
}

export function double(value: number): Literal {
  return literal(DOUBLE, value);
}

export function call(name: CoreFunction | (string & {}), type: DataType, inputs: readonly Expression[]): Call {
  return { kind: "call", type, name, inputs };
}

export const TRUE = literal(BOOLEAN, true);
export const FALSE = literal(BOOLEAN, false);

/** The terms that must all hold for `condition` to hold. */
export function conjunctsOf(condition: Expression): readonly Expression[] {
  return condition.kind === "call" && condition.name === "and" ? condition.inputs.flatMap(conjunctsOf) : [condition];
}

export function allOf(terms: readonly Expression[]): Expression {
  return terms.length > 1 ? call("and", BOOLEAN, terms) : (terms[0] ?? TRUE);
}

export function anyOf(terms: readonly Expression[]): Expression {
  return terms.length > 1 ? call("or", BOOLEAN, terms) : (terms[0] ?? FALSE);
}

/** Adds the id of each column that `expression` reads to `found`. */
export function columnsRead(expression: Expression, found = new Set<ColumnId>()): Set<ColumnId> {
  if (expression.kind === "column") found.add(expression.id);
  if (expression.kind === "call") {
    for (const input of expression.inputs) columnsRead(input, found);
  }
  return found;
}
