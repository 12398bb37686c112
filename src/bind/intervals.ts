// Lowers intervals, which have no type of their own, to calendar additions or to milliseconds.

import { LONG, TIMESTAMP } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { call, type Expression, long, textLiteral } from "../plan/expression.ts";
import type { CallTerm, OperatorTerm, Term } from "../sql/syntax.ts";
import type { Binder } from "./binder.ts";
import { fieldKey, findAlias, findField } from "./columns.ts";
import { dotted } from "./names.ts";
import type { Scope } from "./scope.ts";
import { bindTerm, bindTerms } from "./terms.ts";

type Part = Readonly<{ count: Expression; unit: string }>;

const DATE_FUNCTIONS = new Set(["currentdate", "today", "makedate"]);
/** These give one of their arguments. */
const CHOOSING_FUNCTIONS = new Set(["least", "greatest", "coalesce", "nullif"]);
const CHOOSING_AGGREGATES = new Set(["min", "max", "anyvalue"]);
/** These give their first argument as another row has it. */
const SHIFTING_FUNCTIONS = new Set(["lag", "lead", "firstvalue", "lastvalue", "nthvalue"]);

const UNIT_MILLISECONDS = new Map([
  ["MILLISECOND", 1],
  ["SECOND", 1000],
  ["MINUTE", 60_000],
  ["HOUR", 3_600_000],
  ["DAY", 86_400_000],
  ["WEEK", 604_800_000],
]);

/** Nothing unless `term` adds an interval to a time or takes one from it. */
export function bindIntervalArithmetic({ name, inputs }: OperatorTerm, scope: Scope): Expression | undefined {
  if (name !== "plus" && name !== "minus") return undefined;
  const [time, interval] = name === "plus" && isInterval(inputs[0]) ? inputs.toReversed() : inputs;
  if (!isInterval(interval) || isInterval(time)) return undefined;
  const { binder } = scope;
  const parts = partsOf(interval, scope);
  const signed = name === "minus" ? scaled(parts, long(-1), binder) : parts;
  return signed.reduce((sum, part) => added(sum, part, binder), binder.cast(bindTerm(time, scope), TIMESTAMP));
}

/** Nothing unless `term` adds to or takes from what is written as a DATE, which counts in days as in PostgreSQL. */
export function bindDateArithmetic({ name, inputs }: OperatorTerm, scope: Scope): Expression | undefined {
  if (name !== "plus" && name !== "minus") return undefined;
  const terms = name === "plus" && isDate(inputs[1], scope) ? inputs.toReversed() : inputs;
  if (!isDate(terms[0], scope)) return undefined;
  const { binder } = scope;
  const [date, other] = bindTerms(terms, scope);
  if (name === "minus" && isDate(inputs[1], scope)) {
    const [from, to] = [other, date].map((time) => binder.apply("toEpochDays", [time]));
    return call("minus", LONG, [binder.cast(to, LONG), binder.cast(from, LONG)]);
  }
  if (date.type.name !== "TIMESTAMP" || !isWhole(other)) return binder.apply(name, [date, other]);
  return added(date, { count: product(other, long(name === "plus" ? 1 : -1), binder), unit: "DAY" }, binder);
}

export function intervalMilliseconds(interval: Term, scope: Scope): Expression {
  const lengths = partsOf(interval, scope).map((part) => millisecondsOf(part, scope.binder));
  return lengths.reduce((sum, length) => call("plus", LONG, [sum, length]));
}

/** `FLOOR(time TO unit)` and `CEIL(time TO unit)`. */
export function bindTimeRounding({ name, inputs }: OperatorTerm, scope: Scope): Expression {
  const { binder } = scope;
  const [unit, time] = bindTerms(inputs, scope);
  const floor = (value: Expression) => binder.cast(binder.apply("dateTrunc", [unit, value]), TIMESTAMP);
  if (name === "floorTo") return floor(time);
  const justBefore = added(time, { count: long(-1), unit: "MILLISECOND" }, binder);
  return added(floor(justBefore), { count: long(1), unit: String(binder.constantOf(unit)) }, binder);
}

/** DATE is no type of its own, so it is known by how a value, or the column or alias that holds it, is written. */
export function isDate(term: Term, scope: Scope): boolean {
  return scope.binder.dates.getOrInsertComputed(term, () => {
    if (term.kind === "cast") return term.type.name === "DATE" && !term.type.isArray;
    if (term.kind === "call") return givesDate(term, scope);
    if (term.kind === "name" || term.kind === "field") return namesDate(term, scope);
    if (term.kind !== "operator" || (term.name !== "plus" && term.name !== "minus")) return false;
    const [left, right] = term.inputs.map((input) => isDate(input, scope));
    return left !== right && (left || term.name === "plus") && !term.inputs.some(isInterval);
  });
}

function givesDate({ key, inputs, over }: CallTerm, scope: Scope): boolean {
  if (DATE_FUNCTIONS.has(key)) return true;
  const areDates = (terms: readonly Term[], within: Scope) => terms.every((term) => isDate(term, within));
  if (CHOOSING_FUNCTIONS.has(key)) return areDates(inputs, scope);
  if (SHIFTING_FUNCTIONS.has(key)) return areDates(inputs.toSpliced(1, 1), scope);
  if (!CHOOSING_AGGREGATES.has(key) || scope.binder.dialect.computesInDoubles) return false;
  // An aggregate reads the rows from before the grouping.
  return areDates(inputs, over ? scope : { ...scope, groups: undefined });
}

function namesDate(term: Term, scope: Scope): boolean {
  const resolved = findField(term, scope);
  const alias = findAlias(term, scope);
  const isHiddenByGrouping = resolved?.owner.groups?.columns.has(fieldKey(resolved.field)) === false;
  if (alias && (!resolved || isHiddenByGrouping)) return isDate(alias.item.term, alias.scope);
  if (resolved) return resolved.field.isDate === true;
  return term.kind === "name" && dotted(term.parts).toUpperCase() === "CURRENT_DATE";
}

function isInterval(term: Term): boolean {
  if (term.kind !== "operator") return term.kind === "interval";
  if (term.name === "times") return isInterval(term.inputs[0]) !== isInterval(term.inputs[1]);
  return ["negate", "plus", "minus"].includes(term.name) && term.inputs.toReversed().every(isInterval);
}

function partsOf(term: Term, scope: Scope): Part[] {
  if (term.kind === "interval") return term.parts.map(({ count, unit }) => ({ count: bindTerm(count, scope), unit }));
  const { name, inputs } = term as OperatorTerm;
  if (name === "times") {
    const [interval, factor] = isInterval(inputs[0]) ? inputs : inputs.toReversed();
    return scaled(partsOf(interval, scope), bindTerm(factor, scope), scope.binder);
  }
  const first = name === "negate" ? [] : partsOf(inputs[0], scope);
  const last = partsOf(inputs[inputs.length - 1], scope);
  return [...first, ...(name === "plus" ? last : scaled(last, long(-1), scope.binder))];
}

function scaled(parts: Part[], factor: Expression, binder: Binder): Part[] {
  return parts.map(({ count, unit }) => ({ count: product(count, factor, binder), unit }));
}

function added(time: Expression, part: Part, binder: Binder): Expression {
  const { count, unit } = isWhole(part.count) ? part : { count: millisecondsOf(part, binder), unit: "MILLISECOND" };
  return binder.cast(binder.apply("timestampAdd", [textLiteral(unit), count, time]), TIMESTAMP);
}

function millisecondsOf({ count, unit }: Part, binder: Binder): Expression {
  const length = UNIT_MILLISECONDS.get(unit);
  if (length === undefined) {
    const message = `A ${unit} has no fixed length, so it can only be added to a time a whole number of times.`;
    throw new SoleraError("validation", message);
  }
  const exact = product(count, long(length), binder);
  return binder.cast(isWhole(exact) ? exact : binder.apply("roundDecimal", [exact]), LONG);
}

/** Whole numbers stay whole, even in the dialect that multiplies in doubles. */
function product(left: Expression, right: Expression, binder: Binder): Expression {
  if (!isWhole(left) || !isWhole(right)) return binder.apply("times", [left, right]);
  return call("times", LONG, [binder.cast(left, LONG), binder.cast(right, LONG)]);
}

function isWhole({ type }: Expression): boolean {
  return type.name === "INT" || type.name === "LONG" || type.name === "NULL";
}
