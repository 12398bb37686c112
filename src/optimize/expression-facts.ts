// What can be proved of an expression without running it.
import { type DataType, kindOf, type Value } from "../columns/types.ts";
import { familyOf, isVolatile } from "../expressions/core.ts";
import { canFail as functionCanFail, implementationOf } from "../functions/scalar.ts";
import { isCall, isLiteral } from "../plan/build.ts";
import type { Call, ColumnId, CoreFunction, Expression } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";

type Columns = ReadonlySet<ColumnId>;

const CORE_HANDLING_NULLS: ReadonlySet<string> = new Set<CoreFunction>([
  "and",
  "or",
  "isNull",
  "isNotDistinctFrom",
  "case",
  "coalesce",
]);

export function isCore(call: Call): boolean {
  return familyOf(call) !== "function";
}

/** Whether any NULL input makes it NULL. */
export function isStrict(call: Call): boolean {
  return isCore(call) ? !CORE_HANDLING_NULLS.has(call.name) : !implementationOf(call).handlesNulls;
}

export function containsCall(expression: Expression, test: (call: Call) => boolean): boolean {
  if (expression.kind !== "call") return false;
  return test(expression) || expression.inputs.some((input) => containsCall(input, test));
}

/** The first of each set of terms that must have the same value. */
export function distinctTerms(terms: readonly Expression[]): readonly Expression[] {
  if (terms.length < 2) return terms;
  const byKey = new Map<string | number, Expression>();
  for (const [index, term] of terms.entries()) byKey.getOrInsert(isVolatile(term) ? index : expressionKey(term), term);
  return byKey.size === terms.length ? terms : [...byKey.values()];
}

/**
 * Whether it holds something that people guard with an earlier condition: a division, a cast or a function that
 * is declared to fail. Overflow does not count, or no arithmetic could ever move.
 */
export function canFail(expression: Expression): boolean {
  return containsCall(expression, callCanFail);
}

function callCanFail(call: Call): boolean {
  const [first, second] = call.inputs;
  if (call.name === "divide" || call.name === "mod") {
    const hasSafeDivisor = second.kind === "literal" && Number(second.value) !== 0;
    return kindOf(call.type) !== "double" && !hasSafeDivisor;
  }
  if (call.name === "convert") return kindOf(call.type) === "integer" && !isWidening(first.type, call.type);
  return !isCore(call) && functionCanFail(call);
}

/** Whether `convert` between these types keeps every value as it is. */
function isWidening(from: DataType, to: DataType): boolean {
  if (kindOf(from) === "double") return to.name === "DOUBLE";
  if (kindOf(to) !== "integer") return false;
  if (to.name === "BIG_DECIMAL") {
    const digits = from.name === "BIG_DECIMAL" ? from.fixed?.precision : from.name === "INT" ? 10 : undefined;
    return digits !== undefined && digits <= (to.fixed?.precision ?? 0);
  }
  return to.name !== "INT" || from.name === "INT" || from.name === "BOOLEAN";
}

/** Whether it may give another result for -0 than for 0 in one of `columns`. Grouping by a column makes the two one. */
export function tellsZerosApart(expression: Expression, columns: Pick<Columns, "has">): boolean {
  if (expression.kind !== "call") return false;
  const isSigned = (input: Expression): boolean =>
    input.kind === "column"
      ? kindOf(input.type) === "double" && columns.has(input.id)
      : isCall(input, "convert") && kindOf(input.type) === "double" && isSigned(input.inputs[0]);
  const compares = familyOf(expression) === "comparison" || familyOf(expression) === "logic";
  return expression.inputs.some((input) => (isSigned(input) ? !compares : tellsZerosApart(input, columns)));
}

export function readsAny(expression: Expression, columns: Pick<Columns, "has">): boolean {
  if (expression.kind === "column") return columns.has(expression.id);
  return expression.kind === "call" && expression.inputs.some((input) => readsAny(input, columns));
}

export function readsOnly(expression: Expression, columns: Pick<Columns, "has">): boolean {
  if (expression.kind === "column") return columns.has(expression.id);
  return expression.kind === "literal" || expression.inputs.every((input) => readsOnly(input, columns));
}

/** Whether `condition` cannot be TRUE when all of `columns` are NULL. */
export function rejectsNulls(condition: Expression, columns: Columns): boolean {
  if (isCall(condition, "and")) return condition.inputs.some((term) => rejectsNulls(term, columns));
  if (isCall(condition, "or")) return condition.inputs.every((term) => rejectsNulls(term, columns));
  if (isCall(condition, "not") && isCall(condition.inputs[0], "isNull")) {
    return becomesNull(condition.inputs[0].inputs[0], columns);
  }
  return becomesNull(condition, columns);
}

/** Whether `expression` is NULL when all of `columns` are. */
export function becomesNull(expression: Expression, columns: Columns): boolean {
  if (expression.kind === "column") return columns.has(expression.id);
  if (expression.kind === "literal") return isLiteral(expression, null);
  const isNull = (input: Expression): boolean => becomesNull(input, columns);
  if (expression.name === "case") return resultsOf(expression).every(isNull);
  if (["coalesce", "and", "or"].includes(expression.name)) return expression.inputs.every(isNull);
  return isStrict(expression) && expression.inputs.some(isNull);
}

/** Whether `expression` has a value when all of `present` do. */
export function isNeverNull(expression: Expression, present: Columns): boolean {
  if (expression.kind === "column") return present.has(expression.id);
  if (expression.kind === "literal") return !isLiteral(expression, null);
  const hasValue = (input: Expression): boolean => isNeverNull(input, present);
  switch (expression.name) {
    case "isNull":
    case "isNotDistinctFrom":
      return true;
    case "coalesce":
      return expression.inputs.some(hasValue);
    case "case":
      return resultsOf(expression).every(hasValue);
    case "in":
      return hasValue(expression.inputs[0]) && listOf(expression)?.includes(null) === false;
    default:
      return isCore(expression) && expression.inputs.every(hasValue);
  }
}

/** The items of an `in`, unless they are a blank. */
export function listOf({ inputs: [, list] }: Call): readonly Value[] | undefined {
  return list.kind === "literal" && !list.blank && Array.isArray(list.value) ? list.value : undefined;
}

function resultsOf({ inputs }: Call): Expression[] {
  return inputs.filter((_, index) => index % 2 === 1 || index === inputs.length - 1);
}

export function nodeCount(expression: Expression): number {
  return expression.kind === "call" ? expression.inputs.reduce((count, input) => count + nodeCount(input), 1) : 1;
}
