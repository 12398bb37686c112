// Brings comparisons to the form `column < literal`, which scans run on compressed blocks.

import { fixedPointOf, isInteger } from "../columns/classes.ts";
import { arrayOf, BOOLEAN, type DataType, INT, kindOf, LONG, sameType, type Value } from "../columns/types.ts";
import { isCall, predicate } from "../plan/build.ts";
import { isComparison, mirrored } from "../plan/comparisons.ts";
import { type Call, call as callOf, type Expression, literal } from "../plan/expression.ts";
import { listOf } from "./expression-facts.ts";

/**
 * 1 < x                        =>  x > 1
 * x IS NOT DISTINCT FROM NULL  =>  x IS NULL
 */
export function putLiteralLast(call: Call): Expression {
  if (!isComparison(call.name)) return call;
  const [first, second] = call.inputs;
  if (first.kind === "literal" && second.kind !== "literal") return mirrored(call);
  const testsNull = call.name === "isNotDistinctFrom" && second.kind === "literal" && second.value === null;
  return testsNull ? predicate("isNull", first) : call;
}

/**
 * CAST(int AS LONG) = long     =>  int = long
 * CAST(int AS DOUBLE) < 2.5    =>  int < 3
 * CAST(int AS LONG) IN (1, 2)  =>  int IN (1, 2)
 *
 * Comparisons need only one kind, and the literal is converted only where that loses nothing.
 */
export function unwrapConversions(call: Call): Expression {
  if (call.name === "in") return unwrapListSubject(call);
  if (!isComparison(call.name)) return call;
  const [first, second] = call.inputs;
  if (second.kind !== "literal") {
    const inputs = call.inputs.map(withoutWidening);
    return inputs[0] === first && inputs[1] === second ? call : { ...call, inputs };
  }
  const subject = exactSourceOf(first) ?? first;
  if (subject === first && (sameType(first.type, second.type) || !isInteger(first.type))) return call;
  const bound =
    typeof second.value === "number" && isInteger(subject.type) ? rounded(second.value, call) : second.value;
  const value = exactlyAs(bound, subject.type);
  return value === undefined ? call : { ...call, inputs: [subject, literal(subject.type, value)] };
}

/**
 * CAST(price AS a wide decimal) > mean  =>  price's units > mean's units, rounded down
 *
 * Wide decimals are slow, and the other side is often one value for many rows.
 */
export function compareInUnits(call: Call): Expression {
  if (!/^(less|greater)(OrEqual)?$/.test(call.name) || call.inputs[0].type.name !== "BIG_DECIMAL") return call;
  for (const comparison of [call, mirrored(call)]) {
    const [widened, bound] = comparison.inputs;
    if (widened.kind !== "call" || widened.name !== "widenDecimal") continue;
    const [subject] = widened.inputs;
    const fixed = fixedPointOf(subject.type);
    if (!fixed || fixed.precision > 18) continue;
    const roundsUp = comparison.name === "less" || comparison.name === "greaterOrEqual";
    const units = callOf("boundInUnits", LONG, [bound, literal(INT, fixed.scale), literal(BOOLEAN, roundsUp)]);
    return { ...comparison, inputs: [callOf("convert", LONG, [subject]), units] };
  }
  return call;
}

function unwrapListSubject(call: Call): Expression {
  const subject = exactSourceOf(call.inputs[0]);
  const values = subject && listOf(call)?.map((value) => exactlyAs(value, subject.type));
  if (!subject || !values?.every((value) => value !== undefined)) return call;
  return predicate("in", subject, literal(arrayOf(subject.type), values));
}

function withoutWidening(expression: Expression): Expression {
  const source = exactSourceOf(expression);
  return source && kindOf(source.type) === kindOf(expression.type) ? source : expression;
}

/** The input of a conversion that keeps order. To a double it also keeps identity, below 2^53. */
function exactSourceOf(expression: Expression): Expression | undefined {
  if (!isCall(expression, "convert")) return undefined;
  const [source] = expression.inputs;
  const { name } = expression.type;
  if (source.type.name === "FLOAT") return name === "DOUBLE" ? source : undefined;
  return isInteger(source.type) && (name === "LONG" || name === "TIMESTAMP" || name === "DOUBLE") ? source : undefined;
}

/** The whole number that splits whole numbers as `bound` does in this comparison. */
function rounded(bound: number, { name }: Call): number {
  if (name === "less" || name === "greaterOrEqual") return Math.ceil(bound);
  return name === "greater" || name === "lessOrEqual" ? Math.floor(bound) : bound;
}

/** Nothing if `type` has no such value. */
export function exactlyAs(value: Value, type: DataType): Value | undefined {
  if (value === null) return null;
  if (type.name === "FLOAT") return typeof value === "number" && Math.fround(value) === value ? value : undefined;
  if (typeof value !== "bigint" && !(typeof value === "number" && Number.isSafeInteger(value))) return undefined;
  const whole = BigInt(value);
  if (BigInt.asIntN(type.name === "INT" ? 32 : 64, whole) !== whole) return undefined;
  return type.name === "INT" ? Number(whole) : whole;
}

/**
 * x + 1 < 10  =>  x < 9
 *
 * For whole numbers only, where no rounding is involved.
 */
export function isolateColumn(call: Call): Expression {
  if (!isComparison(call.name)) return call;
  const [sum, bound] = call.inputs;
  if (!(isCall(sum, "plus") || isCall(sum, "minus")) || !isInteger(sum.type)) return call;
  const [subject, offset] =
    sum.name === "plus" && sum.inputs[0].kind === "literal" ? sum.inputs.toReversed() : sum.inputs;
  const boundUnits = wholeValueOf(bound);
  const offsetUnits = wholeValueOf(offset);
  if (boundUnits === undefined || offsetUnits === undefined || !isInteger(subject.type)) return call;
  const value = exactlyAs(sum.name === "plus" ? boundUnits - offsetUnits : boundUnits + offsetUnits, subject.type);
  return value === undefined ? call : { ...call, inputs: [subject, literal(subject.type, value)] };
}

export function wholeValueOf(expression: Expression): bigint | undefined {
  if (expression.kind !== "literal" || !isInteger(expression.type)) return undefined;
  const { value } = expression;
  return typeof value === "number" || typeof value === "bigint" ? BigInt(value) : undefined;
}

/** x IN (1)  =>  x = 1 */
export function shortenList(call: Call): Expression {
  const values = call.name === "in" ? listOf(call) : undefined;
  const [subject, list] = call.inputs;
  if (values?.length !== 1 || list.type.name !== "ARRAY") return call;
  return predicate("equals", subject, literal(list.type.element, values[0]));
}
