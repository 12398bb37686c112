// Rewrites expressions into cheaper ones with the same value.
import { sameType } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { isVolatile } from "../expressions/core.ts";
import { isLiteral } from "../plan/build.ts";
import { type Call, type Expression, FALSE, literal } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import type { Aggregate, AggregateCall, Plan } from "../plan/plan.ts";
import { mapArguments, mapExpressions } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { isNeverNull, isStrict } from "./expression-facts.ts";
import { presentInputsOf } from "./plan-facts.ts";
import {
  compareInUnits,
  isolateColumn,
  putLiteralLast,
  shortenList,
  unwrapConversions,
} from "./simplify-comparisons.ts";
import { factorDisjunction, flattenLogic, mergeEqualities, pushNegation } from "./simplify-logic.ts";
import { undoTimeStep } from "./time-ranges.ts";

type ExpressionRule = (call: Call, context: Context) => Expression;

const expressionRules: readonly ExpressionRule[] = [
  foldConstant,
  propagateNull,
  dropDeadBranches,
  dropIdleConversion,
  pushNegation,
  flattenLogic,
  mergeEqualities,
  factorDisjunction,
  putLiteralLast,
  unwrapConversions,
  compareInUnits,
  isolateColumn,
  undoTimeStep,
  shortenList,
];

const simplest = new WeakSet<Call>();

export function simplifyExpressions(plan: Plan, context: Context): Plan {
  return mapExpressions(plan, (expression) => simplify(expression, context));
}

export function simplify(expression: Expression, context: Context): Expression {
  if (expression.kind !== "call" || simplest.has(expression)) return expression;
  const call = mapArguments(expression, (input) => simplify(input, context));
  for (const rule of expressionRules) {
    const result = rule(call, context);
    if (result !== call) return simplify(result, context);
  }
  simplest.add(call);
  return call;
}

/**
 * x IS NULL       =>  FALSE
 * coalesce(x, y)  =>  x
 * count(x)        =>  count()
 *
 * When statistics or the nodes below prove that x is never NULL.
 */
export function dropNullChecks(plan: Plan, context: Context): Plan {
  const hasValue = (expression: Expression): boolean => isNeverNull(expression, presentInputsOf(plan, context));
  const visit = (expression: Expression): Expression => {
    if (expression.kind !== "call") return expression;
    const call = mapArguments(expression, visit);
    const [first] = call.inputs;
    if (call.name === "isNull" && hasValue(first)) return FALSE;
    if (call.name === "coalesce" && sameType(first.type, call.type) && hasValue(first)) return first;
    if (call.name === "isNotDistinctFrom" && call.inputs.every(hasValue)) return { ...call, name: "equals" };
    return call;
  };
  const result = mapExpressions(plan, visit);
  if (result.kind !== "aggregate") return result;
  const calls = result.calls.map((call) => {
    const countsRows = call.name === "count" && !call.distinct && call.inputs.length > 0 && isSpare(call, result);
    return countsRows && hasValue(call.inputs[0]) ? { ...call, inputs: [] } : call;
  });
  return { ...result, calls };
}

/** Whether nothing is lost by not computing the call's input: any error in it would come from a sum too, as in a mean. */
function isSpare({ inputs: [input] }: AggregateCall, { calls }: Aggregate): boolean {
  const sumsIt = ({ name, inputs, filter }: AggregateCall) =>
    name === "sum" && !filter && expressionKey(inputs[0]) === expressionKey(input);
  return input.kind === "column" || calls.some(sumsIt);
}

/** An expression that throws is left to throw if a row ever reaches it. */
function foldConstant(call: Call, context: Context): Expression {
  if (!call.inputs.every((input) => input.kind === "literal") || isVolatile(call)) return call;
  try {
    return literal(call.type, context.evaluateConstant(call));
  } catch (error) {
    if (error instanceof SoleraError) return call;
    throw error;
  }
}

/** x + NULL  =>  NULL */
function propagateNull(call: Call): Expression {
  return call.inputs.some((input) => isLiteral(input, null)) && isStrict(call) ? literal(call.type, null) : call;
}

/**
 * CASE WHEN FALSE THEN a WHEN TRUE THEN b ELSE c END  =>  b
 * coalesce(NULL, x, 1, y)                             =>  coalesce(x, 1)
 */
function dropDeadBranches(call: Call): Expression {
  if (call.name !== "case" && call.name !== "coalesce") return call;
  const inputs = call.name === "case" ? liveCaseInputs(call.inputs) : liveCoalesceInputs(call.inputs);
  if (inputs.length === 0) return literal(call.type, null);
  if (inputs.length === 1) return sameType(inputs[0].type, call.type) ? inputs[0] : call;
  return inputs.length === call.inputs.length ? call : { ...call, inputs };
}

function liveCaseInputs(inputs: readonly Expression[]): Expression[] {
  const live: Expression[] = [];
  for (let index = 0; index + 1 < inputs.length; index += 2) {
    if (isLiteral(inputs[index], true)) return [...live, inputs[index + 1]];
    if (inputs[index].kind !== "literal") live.push(inputs[index], inputs[index + 1]);
  }
  return [...live, inputs[inputs.length - 1]];
}

function liveCoalesceInputs(inputs: readonly Expression[]): Expression[] {
  const live = inputs.filter((input) => !isLiteral(input, null));
  const firstLiteral = live.findIndex((input) => input.kind === "literal");
  return firstLiteral < 0 ? live : live.slice(0, firstLiteral + 1);
}

/** CAST(x AS its own type)  =>  x, for a column: over arithmetic it may be what rounds or checks the result. */
function dropIdleConversion(call: Call): Expression {
  const [input] = call.inputs;
  return call.name === "convert" && input.kind === "column" && sameType(input.type, call.type) ? input : call;
}
