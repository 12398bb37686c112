// Rewrites of aggregation: DISTINCT calls, repeated calls, and calls computed in two steps.
import { kindOf, typeText } from "../columns/types.ts";
import { isVolatile } from "../expressions/core.ts";
import {
  aggregate,
  coalesce,
  extend,
  isPassThrough,
  join,
  notDistinct,
  onlyIf,
  outputOf,
  partition,
  passThrough,
  twinOf,
  uniqueOutputs,
  valueOverNoRows,
} from "../plan/build.ts";
import { type ColumnId, type Expression, FALSE, reference } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import type { Aggregate, AggregateCall, Output, Plan } from "../plan/plan.ts";
import { substituteIn } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { estimate, groupCount } from "./estimate.ts";
import { readsOnly, tellsZerosApart } from "./expression-facts.ts";
import { share, useAgain } from "./shared.ts";

const MANY_STATES = 2 ** 19;
/** With fewer, the groups are many too, and joining them costs more than it saves. */
const PAIRS_PER_GROUP_MIN = 16;

/** Aggregate(a = sum(x), b = sum(x))  =>  Project(b = a, Aggregate(a = sum(x))) */
export function mergeEqualCalls(plan: Plan): Plan {
  if (plan.kind !== "aggregate" || plan.calls.length < 2) return plan;
  const firsts = new Map<string | ColumnId, AggregateCall>();
  const repeats: Output[] = [];
  for (const call of plan.calls) {
    const key = `${call.name} ${call.distinct === true} ${typeText(call.column.type)} ${operandsKey(call)}`;
    const first = firsts.getOrInsert(operandsOf(call).some(isVolatile) ? call.column.id : key, call);
    if (first !== call) repeats.push({ column: call.column, expression: reference(first.column) });
  }
  return repeats.length === 0 ? plan : extend({ ...plan, calls: [...firsts.values()] }, repeats);
}

/**
 * Aggregate(by a, a + 1, 'x')  =>  Project(a + 1, 'x', Aggregate(by a))
 *
 * Such keys split no group. One key always stays, since no keys would give a row even for no input.
 */
export function dropDerivedKeys(plan: Plan): Plan {
  if (plan.kind !== "aggregate" || plan.keys.length < 2) return plan;
  const plainIds = new Set(plan.keys.filter(isPassThrough).map(({ column }) => column.id));
  const isDerived = (key: Expression) =>
    readsOnly(key, plainIds) && !isVolatile(key) && !tellsZerosApart(key, plainIds);
  const [derived, keys] = partition(plan.keys, (key) => !isPassThrough(key) && isDerived(key.expression));
  return derived.length === 0 || keys.length === 0 ? plan : extend({ ...plan, keys }, derived);
}

export function operandsOf({ inputs, filter }: AggregateCall): readonly Expression[] {
  return filter ? [...inputs, filter] : inputs;
}

function operandsKey({ inputs, filter }: AggregateCall): string {
  return `${inputs.map(expressionKey).join()} ${filter ? expressionKey(filter) : ""}`;
}

/**
 * Aggregate(count(DISTINCT x) by k)  =>  Aggregate(count(x) by k, Aggregate(by k, x))
 *
 * Calls on different operands each get such a pair over the shared input. All give the same groups, which are joined.
 */
export function lowerDistinctCalls(plan: Plan, context: Context): Plan {
  if (plan.kind !== "aggregate" || !plan.calls.some((call) => call.distinct)) return plan;
  const calls = plan.calls.map((call) => (ignoresRepeats(call) ? { ...call, distinct: false } : call));
  const [distinct, plain] = partition(calls, (call) => call.distinct === true);
  const sets = [...Map.groupBy(distinct, operandsKey).values()];
  const canCarry = sets.length > 0 && plain.every(canSplit);
  if (canCarry && !areManyPairs(plan, sets[0][0], plain.length, context)) sets[0].push(...plain);
  else if (plain.length > 0) sets.unshift(plain);
  if (sets.length === 1) return inTwoSteps({ ...plan, calls: sets[0] }, context);

  // The keys are computed once, so that every branch sees the same ones.
  const input = share(extend(plan.input, plan.keys), context);
  const keys = plan.keys.map(({ column }) => passThrough(column));
  let result = inTwoSteps({ ...plan, input, keys, calls: sets[0] }, context);
  for (const calls of sets.slice(1)) {
    const { plan: again, twins } = useAgain(input, context);
    const twinKeys = keys.map(({ column }) => passThrough(twins.get(column.id) ?? column));
    const branch = substituteIn({ ...plan, input: again, keys: twinKeys, calls }, twins) as Aggregate;
    const terms = keys.map(({ column }, index) => notDistinct(column, twinKeys[index].column));
    result = join("inner", result, inTwoSteps(branch, context), terms);
  }
  return result;
}

/** Then the other calls' states would make each pair several times as large, and are better kept for each group alone. */
function areManyPairs({ input, keys }: Aggregate, call: AggregateCall, otherCount: number, context: Context): boolean {
  const before = estimate(input, context);
  const groupKeys = keys.map(({ expression }) => expression);
  const pairs = groupCount([...groupKeys, ...call.inputs], before);
  return pairs * otherCount >= MANY_STATES && pairs >= PAIRS_PER_GROUP_MIN * groupCount(groupKeys, before);
}

function ignoresRepeats({ name }: AggregateCall): boolean {
  return name !== "count" && name !== "sum" && name !== "collect" && name !== "coMoment";
}

/** The DISTINCT calls of `plan` all have the same operands, and any others can be split. */
function inTwoSteps(plan: Aggregate, context: Context): Plan {
  const [distinct, plain] = partition(plan.calls, (call) => call.distinct === true);
  if (distinct.length === 0) return plan;
  const [{ inputs, filter }] = distinct;
  // A filter may guard the inputs, and rows that fail it must still make their group.
  const operands = inputs.map((input) => outputOf(filter ? onlyIf(filter, input) : input, "operand", context));
  const passes = filter ? [outputOf(coalesce(filter, FALSE), "passes", context)] : [];
  const split = plain.map((call) => splitCall(call, context));
  const partials = split.map(({ partial }) => partial);
  const inner = aggregate(plan.input, uniqueOutputs([...plan.keys, ...operands, ...passes]), partials);
  const once = {
    inputs: operands.map(({ column }) => reference(column)),
    filter: filter && reference(passes[0].column),
    distinct: false,
  };
  const calls = [...distinct.map((call) => ({ ...call, ...once })), ...split.map(({ total }) => total)];
  const keys = plan.keys.map(({ column }) => passThrough(column));
  return extend(
    { ...plan, input: inner, keys, calls },
    split.flatMap(({ outputs }) => outputs),
  );
}

/** Whether the call can be computed from its results over parts of a group. A partial sum must fit its column. */
export function canSplit({ name, distinct, column }: AggregateCall): boolean {
  if (distinct) return false;
  return name === "sum" ? kindOf(column.type) !== "bytes" : ["count", "min", "max", "any"].includes(name);
}

type SplitCall = Readonly<{
  partial: AggregateCall;
  total: AggregateCall;
  /** What to compute after `total`, if it does not give the call's column itself. */
  outputs: readonly Output[];
}>;

export function splitCall(call: AggregateCall, context: Context): SplitCall {
  const part = twinOf(call.column, context);
  const partial = { ...call, column: part };
  if (call.name !== "count")
    return { partial, total: { column: call.column, name: call.name, inputs: [part] }, outputs: [] };
  const sum = twinOf(call.column, context);
  const outputs = [{ column: call.column, expression: coalesce(sum, valueOverNoRows(call)) }];
  return { partial, total: { column: sum, name: "sum", inputs: [part] }, outputs };
}
