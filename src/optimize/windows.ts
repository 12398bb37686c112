// Spares a window its sort when its calls take whole partitions, by grouping the rows and joining the groups back.
import { isVolatile } from "../expressions/core.ts";
import {
  aggregate,
  extend,
  join,
  notDistinct,
  outputOf,
  partition,
  passThrough,
  uniqueOutputs,
} from "../plan/build.ts";
import { type Column, type ColumnId, type Expression, reference } from "../plan/expression.ts";
import type { AggregateCall, Output, Plan, Window, WindowCall, WindowFunction } from "../plan/plan.ts";
import { expressionsOf, mapArguments, mapExpressions, mapInputs, ownInputsOf, substituteIn } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { estimate, groupCount } from "./estimate.ts";
import { containsCall, readsAny, readsOnly } from "./expression-facts.ts";
import { share, useAgain } from "./shared.ts";

/** With fewer rows in a partition, the groups' table is so large that sorting is as quick. */
const ROWS_PER_PARTITION_MIN = 4;

const NOT_AGGREGATES: Readonly<Record<WindowFunction, true>> = {
  rowNumber: true,
  rank: true,
  denseRank: true,
  percentRank: true,
  cumeDist: true,
  ntile: true,
  lag: true,
  lead: true,
  firstValue: true,
  lastValue: true,
  nthValue: true,
  atRank: true,
  betweenRanks: true,
  leastMode: true,
  greatestMode: true,
};

/**
 * Window(s = sum(v) PARTITION BY k, x)  =>  Join(k IS NOT DISTINCT FROM k', x, Aggregate(s = sum(v') by k', x))
 *
 * Safe because both uses of x have the same rows, so each row finds exactly one group.
 */
export function groupWholePartitions(plan: Plan, context: Context): Plan {
  if (plan.kind !== "window" || plan.orderBy.length > 0 || isCapped(plan, context)) return plan;
  const [whole, others] = partition(plan.calls, takesWholePartition);
  const before = estimate(plan.input, context);
  const arePartitionsLarge = groupCount(plan.partitionBy, before) * ROWS_PER_PARTITION_MIN <= before.rows;
  const collects = whole.some(({ name }) => name === "collect");
  if (whole.length === 0 || !(collects || (others.length === 0 && arePartitionsLarge))) return plan;

  // The keys are computed once, so that both uses see the same ones.
  const keys = uniqueOutputs(plan.partitionBy.map((key) => outputOf(key, "key", context)));
  const rows = share(extend(plan.input, keys), context);
  const { plan: again, twins } = useAgain(rows, context);
  const twinKeys = keys.map(({ column }) => twins.get(column.id) as Column);
  const calls = whole.map(({ frame, ...call }) => call as AggregateCall);
  const groups = substituteIn(aggregate(again, twinKeys.map(passThrough), calls), twins);
  const terms = keys.map(({ column }, index) => notDistinct(column, twinKeys[index]));
  const joined = join("inner", rows, groups, terms);
  if (others.length === 0) return joined;
  return { ...plan, input: joined, partitionBy: keys.map(({ column }) => reference(column)), calls: others };
}

/** A cap on a window's rows needs a window to apply to. */
export function isCapped({ hints }: Window, { settings }: Context): boolean {
  const hint = hints?.max_rows_in_window ?? hints?.window_overflow_mode;
  return (hint ?? settings.windowRowsMax ?? settings.windowOverflow) !== undefined;
}

export function takesWholePartition({ name, frame: { start, end, exclude } }: WindowCall): boolean {
  return !(name in NOT_AGGREGATES) && start.kind === "unbounded" && end.kind === "unbounded" && exclude === "noOthers";
}

/**
 * Project(median(a), Join(x, Aggregate(a = collect(v))))  =>  Project(m, Join(x, Project(m = median(a), Aggregate(..))))
 *
 * The array of a group is then read once, and not for each row that the group matches.
 */
export function reduceArraysBeforeJoin(plan: Plan, context: Context): Plan {
  if (!expressionsOf(plan).some(readsArray) || ownInputsOf(plan).length !== 1) return plan;
  return joinedArrays(ownInputsOf(plan)[0], false).reduce<Plan>((node, arrayIds) => {
    const arrays = new Set(arrayIds);
    const reductions: Output[] = [];
    const reduce = (expression: Expression): Expression => {
      if (expression.kind !== "call" || !readsAny(expression, arrays)) return expression;
      const isReduction =
        expression.type.name !== "ARRAY" && expression.inputs.some(({ type }) => type.name === "ARRAY");
      if (!isReduction || !readsOnly(expression, arrays) || isVolatile(expression))
        return mapArguments(expression, reduce);
      reductions.push(outputOf(expression, expression.name, context));
      return reference(reductions[reductions.length - 1].column);
    };
    const reading = mapExpressions(node, reduce);
    return reductions.length === 0 ? node : mapInputs(reading, (input) => computedAt(arrayIds[0], reductions, input));
  }, plan);
}

function readsArray(expression: Expression): boolean {
  return containsCall(expression, ({ inputs }) =>
    inputs.some((input) => input.kind === "column" && input.type.name === "ARRAY"),
  );
}

/** The inputs whose every column can be passed on, and is never replaced by NULL. */
function openInputsOf(plan: Plan): readonly Plan[] {
  if (plan.kind === "join") return plan.type === "inner" ? [plan.left, plan.right] : [];
  return ["filter", "project", "window", "sort", "limit"].includes(plan.kind) ? ownInputsOf(plan) : [];
}

function arraysOf(plan: Plan): ColumnId[] {
  if (plan.kind !== "aggregate") return [];
  return plan.calls.filter(({ name }) => name === "collect").map(({ column }) => column.id);
}

/** The arrays of each aggregation that is below a join. */
function joinedArrays(plan: Plan, isJoined: boolean): ColumnId[][] {
  const arrayIds = arraysOf(plan);
  if (arrayIds.length > 0) return isJoined ? [arrayIds] : [];
  return openInputsOf(plan).flatMap((input) => joinedArrays(input, isJoined || plan.kind === "join"));
}

/** Computes `outputs` just above the aggregation that makes the array, and passes them up. */
function computedAt(arrayId: ColumnId, outputs: readonly Output[], plan: Plan): Plan {
  if (arraysOf(plan).includes(arrayId)) return extend(plan, outputs);
  if (openInputsOf(plan).length === 0) return plan;
  const changed = mapInputs(plan, (input) => computedAt(arrayId, outputs, input));
  if (changed === plan || changed.kind !== "project") return changed;
  return { ...changed, outputs: [...changed.outputs, ...outputs.map(({ column }) => passThrough(column))] };
}
