// Aggregates below a join when that leaves the join far fewer rows.

import { isVolatile } from "../expressions/core.ts";
import { aggregate, coalesce, extend, passThrough, termsOf } from "../plan/build.ts";
import { type ColumnId, columnsRead, type Expression, literal, reference } from "../plan/expression.ts";
import { type Aggregate, type AggregateCall, columnsOf, type Join, type Plan } from "../plan/plan.ts";
import { canSplit, operandsOf, splitCall } from "./aggregates.ts";
import type { Context } from "./context.ts";
import { groupRowNs, NEW_GROUP_NS, probeRowNs, textKeysNs } from "./cost.ts";
import { estimate, groupCount } from "./estimate.ts";
import { becomesNull, canFail, readsAny, readsOnly, tellsZerosApart } from "./expression-facts.ts";
import { idsOf } from "./plan-facts.ts";

/** Columns with nearly as many values as their table has rows repeat none by chance. */
const KEY_SHARE_MIN = 0.5;
/** A join that drops most of a side does better to go first. */
const JOINED_SHARE_MIN = 0.5;
const SIDE_ROWS_MIN = 1000;
/** The join order takes no account of aggregation, so another is tried for a join of this many rows. */
const REORDERED_ROWS_MIN = 500_000;
const JOINS_SEARCHED_MAX = 6;

/**
 * Aggregate(sum(r.x), Join(l, r))  =>  Aggregate(sum(part), Join(l, Aggregate(part = sum(r.x), r)))
 *
 * The side is grouped by all its columns that the join and the keys read, so the rows of a group fare alike.
 */
export function aggregateBeforeJoin(plan: Plan, context: Context): Plan {
  if (plan.kind !== "aggregate" || plan.input.kind !== "join" || !plan.calls.every(canSplit)) return plan;
  const { input } = plan;
  if ((input.type !== "inner" && input.type !== "left") || input.hints?.join_strategy) return plan;
  const groupFirstOf = (join: Join, sides: readonly Side[]): Plan | undefined =>
    sides
      .values()
      .map((side) => aggregateSide(plan, join, side, context))
      .find((each) => each !== undefined);
  const early = groupFirstOf(input, sidesOf(input, 0));
  if (early || estimate(input, context).rows < REORDERED_ROWS_MIN) return early ?? plan;
  const reordered = withEachLast(input, 0).map((join) => groupFirstOf(join, [sideOf(join, "left")]));
  return reordered.find((each) => each !== undefined) ?? plan;
}

/** An input of a run of joins: the joins above it, lowest first, and the whole run with another plan in its place. */
type Side = Readonly<{ plan: Plan; other: Plan; joins: readonly Join[]; isPadded: boolean; replace(plan: Plan): Join }>;

function sideOf(join: Join, name: "left" | "right"): Side {
  const other = join[name === "left" ? "right" : "left"];
  const isPadded = join.type === "left" && name === "right";
  return { plan: join[name], other, joins: [join], isPadded, replace: (plan) => ({ ...join, [name]: plan }) };
}

/** The join's own two come first. */
function sidesOf(join: Join, depth: number): Side[] {
  const own = [sideOf(join, "right"), sideOf(join, "left")];
  const deeper = own.flatMap(({ plan, isPadded, replace }) => {
    if (plan.kind !== "join" || !isPlain(plan) || isPadded || depth === JOINS_SEARCHED_MAX) return [];
    return sidesOf(plan, depth + 1).map((side) => {
      return { ...side, joins: [...side.joins, join], replace: (grouped: Plan) => replace(side.replace(grouped)) };
    });
  });
  return [...own, ...deeper];
}

function isPlain(join: Join): boolean {
  return join.type === "inner" && !join.hints && !termsOf(join).some(canFail);
}

/** Join(Join(a, b), c)  =>  Join(Join(a, c), b), for each b down the left of the inner joins that c's join does not read. */
function withEachLast(top: Join, depth: number): Join[] {
  const { left } = top;
  if (left.kind !== "join" || !isPlain(top) || !isPlain(left) || depth === JOINS_SEARCHED_MAX) return [];
  return [left, ...withEachLast(left, depth + 1)]
    .filter((last) => !termsOf(top).some((term) => readsAny(term, idsOf(last.right))))
    .map((last) => ({ ...last, left: { ...top, left: last.left } }));
}

function aggregateSide(plan: Aggregate, join: Join, side: Side, context: Context): Plan | undefined {
  const { isPadded } = side;
  const sideIds = idsOf(side.plan);
  const isMovable = (operand: Expression): boolean => readsOnly(operand, sideIds) && !canFail(operand);
  const canMove = (call: AggregateCall): boolean =>
    operandsOf(call).every(isMovable) && (!isPadded || countsRows(call) || skipsPadding(call, sideIds));
  const readers = [...side.joins.flatMap(termsOf), ...plan.keys.map(({ expression }) => expression)];
  if (!plan.calls.every(canMove) || [...readers, ...plan.calls.flatMap(operandsOf)].some(isVolatile)) return undefined;
  if (readers.some((reader) => tellsZerosApart(reader, sideIds))) return undefined;

  const read = new Set<ColumnId>();
  for (const reader of readers) columnsRead(reader, read);
  const keys = columnsOf(side.plan).filter(({ id }) => read.has(id));
  if (keys.length === 0 || !pays(side, keys.map(reference), plan, join, context)) return undefined;

  const split = plan.calls.map((call) => splitCall(call, context));
  const partials = split.map(({ partial }) => partial);
  const grouped = aggregateBeforeJoin(aggregate(side.plan, keys.map(passThrough), partials), context);
  const totals = split.map(({ partial, total }) => {
    if (!isPadded || !countsRows(partial)) return total;
    return { ...total, inputs: [coalesce(reference(partial.column), literal(partial.column.type, 1n))] };
  });
  const outputs = split.flatMap((each) => each.outputs);
  return extend({ ...plan, input: side.replace(grouped), calls: totals }, outputs);
}

function countsRows({ inputs, filter }: AggregateCall): boolean {
  return inputs.length === 0 && !filter;
}

function skipsPadding({ inputs }: AggregateCall, padded: ReadonlySet<ColumnId>): boolean {
  return inputs.length > 0 && becomesNull(inputs[0], padded);
}

/** Joining with a small table and adding to few groups both stay in the cache, and can beat making many groups. */
function pays(side: Side, keys: readonly Expression[], plan: Aggregate, join: Join, context: Context): boolean {
  const before = estimate(side.plan, context);
  const [firstId] = columnsRead(keys[0]);
  // Rows that are drawn at random from few enough values repeat some, even if they are fewer than the values.
  const values = groupCount(keys, { ...before, rows: Number.POSITIVE_INFINITY });
  const isKey = values >= KEY_SHARE_MIN * (before.column(firstId)?.source?.rows ?? 0);
  const groups = isKey ? Math.min(values, before.rows) : values * -Math.expm1(-before.rows / values);
  const joinedRows = estimate(join, context).rows;
  if (before.rows < SIDE_ROWS_MIN) return false;
  if (joinedRows < before.rows * JOINED_SHARE_MIN) return false;
  const other = estimate(side.other, context);
  const lastKeys = plan.keys.map(({ expression }) => expression);
  const lastNs = groupRowNs(estimate(plan, context).rows) + textKeysNs(lastKeys, estimate(join, context));
  const rowNs = probeRowNs(other.rows) + lastNs;
  const earlyNs = before.rows * (groupRowNs(groups) + textKeysNs(keys, before)) + groups * NEW_GROUP_NS;
  return earlyNs < joinedRows * (1 - groups / before.rows) * rowNs;
}
