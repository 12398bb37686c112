// Lets aggregate calls that differ only by a condition or an offset share one accumulation of the rows.
import { kindOf } from "../columns/types.ts";
import { isVolatile } from "../expressions/core.ts";
import { aggregate, extend, isCall, isLiteral, passThrough, uniqueOutputs } from "../plan/build.ts";
import { call as callOf, columnsRead, type Expression, literal, reference } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import { type AggregateCall, columnsOf, type Output, type Plan } from "../plan/plan.ts";
import { canSplit, mergeEqualCalls, splitCall } from "./aggregates.ts";
import type { Context } from "./context.ts";
import { estimate, groupCount } from "./estimate.ts";
import { tellsZerosApart } from "./expression-facts.ts";
import { extremeOf } from "./join-bounds.ts";

const CONDITIONS_MIN = 3;
/** The finer groups must stay in the cache, and be far fewer than the rows. */
const FINER_GROUPS_MAX = 2 ** 14;
const ROWS_PER_GROUP_MIN = 50;
/** No table has rows enough for a sum of these to overflow. */
const SAFE_TERM_MAX = 2 ** 28;

/** A call as a plain one, and how to choose among that one's results. */
type Choice = Readonly<{
  plain: AggregateCall;
  conditions: readonly Expression[];
  choose(part: Expression): Expression;
}>;

/**
 * Aggregate(sum(CASE WHEN c = 1 THEN x END), .. by k)
 *   =>  Aggregate(sum(CASE WHEN c = 1 THEN part END), .. by k, Aggregate(part = sum(x) by k, c))
 *
 * Also for FILTER. Safe because all rows of a finer group fare alike in each condition.
 */
export function groupByConditions(plan: Plan, context: Context): Plan {
  if (plan.kind !== "aggregate" || plan.calls.length < CONDITIONS_MIN || !plan.calls.every(canSplit)) return plan;
  const choices = plan.calls.map((call) => choiceOf(call, plan.input, context));
  const conditions = choices.flatMap((choice) => choice.conditions);
  if (new Set(conditions.map(expressionKey)).size < CONDITIONS_MIN || conditions.some(isVolatile)) return plan;
  const read = new Set(conditions.flatMap((condition) => [...columnsRead(condition)]));
  if (conditions.some((condition) => tellsZerosApart(condition, read))) return plan;
  const deciding = columnsOf(plan.input).filter(({ id }) => read.has(id));
  const keys = uniqueOutputs([...plan.keys, ...deciding.map(passThrough)]);
  const before = estimate(plan.input, context);
  const groups = groupCount(
    keys.map(({ expression }) => expression),
    before,
  );
  if (keys.length === 0 || groups > FINER_GROUPS_MAX || groups * ROWS_PER_GROUP_MIN > before.rows) return plan;

  const split = choices.map(({ plain }) => splitCall(plain, context));
  const finer = mergeEqualCalls(
    aggregate(
      plan.input,
      keys,
      split.map(({ partial }) => partial),
    ),
  );
  const calls = split.map(({ total }, index) => {
    const { filter } = plan.calls[index];
    const isChosen = filter && choices[index].conditions.includes(filter);
    return { ...total, inputs: total.inputs.map(choices[index].choose), filter: isChosen ? filter : undefined };
  });
  const coarser = { ...plan, input: finer, keys: plan.keys.map(({ column }) => passThrough(column)), calls };
  return extend(
    coarser,
    split.flatMap(({ outputs }) => outputs),
  );
}

function choiceOf(call: AggregateCall, rows: Plan, context: Context): Choice {
  const unchosen = { plain: call, conditions: [], choose: (part: Expression) => part };
  const { name, inputs, filter } = call;
  if (filter) {
    const isFree = inputs.every((input) => isHarmless(call, input, rows, context));
    return isFree ? { ...unchosen, plain: { ...call, filter: undefined }, conditions: [filter] } : unchosen;
  }
  if (inputs.length === 0 || !isCall(inputs[0], "case") || inputs[0].inputs.length !== 3) return unchosen;
  const [condition, value, otherwise] = inputs[0].inputs;
  const addsZero = name === "sum" && otherwise.kind === "literal" && isZero(otherwise.value);
  if (!(isLiteral(otherwise, null) || addsZero) || !isHarmless(call, value, rows, context)) return unchosen;
  const choose = (part: Expression) => {
    const zero = part.type.name === "LONG" ? 0n : part.type.name === "BIG_DECIMAL" ? "0" : 0;
    return callOf("case", part.type, [condition, part, literal(part.type, addsZero ? zero : null)]);
  };
  return { plain: { ...call, inputs: [value] }, conditions: [condition], choose };
}

function isZero(value: unknown): boolean {
  return value !== null && Number(value) === 0;
}

/** Whether the call cannot fail on the rows that its condition was to keep from it. */
function isHarmless({ name }: AggregateCall, value: Expression, rows: Plan, context: Context): boolean {
  if (value.kind === "call")
    return isCall(value, "convert") && value.type.name === "DOUBLE" && value.inputs[0].kind === "column";
  return name !== "sum" || kindOf(value.type) === "double" || isSmall(value, rows, context);
}

function isSmall(value: Expression, rows: Plan, context: Context): boolean {
  if (value.kind === "call") return false;
  const extremes = (["min", "max"] as const).map((name) =>
    value.kind === "literal" ? value.value : extremeOf(rows, value.id, name, context),
  );
  const unit = 10 ** -(value.type.name === "BIG_DECIMAL" ? (value.type.fixed?.scale ?? Number.NaN) : 0);
  return extremes.every((extreme) => Math.abs(Number(extreme)) / unit <= SAFE_TERM_MAX);
}

/**
 * Aggregate(sum(x + 1), sum(x + 2))  =>  Project(s + 1 * n, s + 2 * n, Aggregate(s = sum(x), n = count(x)))
 *
 * For integers so small that nothing overflows either way.
 */
export function sumBeforeOffsets(plan: Plan, context: Context): Plan {
  if (plan.kind !== "aggregate" || plan.calls.length < CONDITIONS_MIN) return plan;
  const isOffset = ({ name, column, distinct, inputs: [input] }: AggregateCall): boolean => {
    if (name !== "sum" || distinct || column.type.name !== "LONG") return false;
    if (!(isCall(input, "plus") || isCall(input, "minus")) || input.inputs[1].kind !== "literal") return false;
    return input.inputs.every((operand) => isSmall(operand, plan.input, context));
  };
  if (plan.calls.filter(isOffset).length < CONDITIONS_MIN) return plan;

  const outputs: Output[] = [];
  const calls = plan.calls.flatMap((call): AggregateCall[] => {
    const [input] = call.inputs;
    if (!isOffset(call) || input.kind !== "call") return [call];
    const { type } = call.column;
    const parts = (["sum", "count"] as const).map((name) => {
      return { ...call, name, column: context.ids.create(name, type), inputs: [input.inputs[0]] };
    });
    const [sum, count] = parts.map(({ column }) => reference(column));
    const added = callOf("times", type, [count, callOf("convert", type, [input.inputs[1]])]);
    outputs.push({ column: call.column, expression: callOf(input.name, type, [sum, added]) });
    return parts;
  });
  return extend(mergeEqualCalls({ ...plan, calls }), outputs);
}
