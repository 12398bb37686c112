// Spares an aggregation without keys from reading rows that something else has read.
import { kindOf } from "../columns/types.ts";
import { aggregate, extend, termsOf } from "../plan/build.ts";
import { literal } from "../plan/expression.ts";
import { type Aggregate, type AggregateCall, inputsOf, type Join, type Output, type Plan } from "../plan/plan.ts";
import { substituteIn } from "../plan/rewrite.ts";
import { canSplit, mergeEqualCalls, splitCall } from "./aggregates.ts";
import { type Context, storedColumn } from "./context.ts";
import { estimate } from "./estimate.ts";
import { computesVolatile, idsOf, outerColumnsOf } from "./plan-facts.ts";
import { share, useAgain } from "./shared.ts";
import { type Twins, unite } from "./unite.ts";

/** With more groups, keeping them costs as much as reading the rows again. */
const SCANNED_ROWS_PER_GROUP_MIN = 10;

/** A scalar subquery that is an aggregation without keys, and what it computes from that. */
type Totals = Readonly<{ totals: Aggregate; outputs: readonly Output[] }>;

function totalsOf(plan: Plan): Totals | undefined {
  if (plan.kind !== "join" || plan.type !== "single" || termsOf(plan).length > 0) return undefined;
  const { right } = plan;
  const [totals, outputs] = right.kind === "project" ? [right.input, right.outputs] : [right, []];
  if (totals.kind !== "aggregate" || totals.keys.length > 0 || computesVolatile(totals)) return undefined;
  return totals.calls.some((call) => call.distinct) ? undefined : { totals, outputs };
}

/**
 * SingleJoin(SingleJoin(l, Aggregate(a, x)), Aggregate(b, x))  =>  SingleJoin(l, Aggregate(a, b, x))
 *
 * Both have exactly one row for each row of l, whether or not they are correlated.
 */
export function mergeTotals(plan: Plan): Plan {
  const later = totalsOf(plan);
  if (!later || plan.kind !== "join") return plan;
  const outerIds = new Set(outerColumnsOf(plan.right).keys());

  const mergeInto = (node: Plan): Plan | undefined => {
    if (node.kind !== "join" || node.type !== "single" || !idsOf(node.right).isDisjointFrom(outerIds)) return undefined;
    const earlier = totalsOf(node);
    const twins: Twins = new Map();
    const input = earlier && unite(earlier.totals.input, later.totals.input, twins);
    if (!earlier || !input) {
      const left = mergeInto(node.left);
      return left && { ...node, left };
    }
    const calls = [...earlier.totals.calls, ...callsOf(later.totals, twins)];
    return { ...node, right: extend({ ...earlier.totals, input, calls }, [...earlier.outputs, ...later.outputs]) };
  };
  return mergeInto(plan.left) ?? plan;
}

/**
 * SingleJoin(Aggregate(by k, x), Aggregate(sum(v), x))  =>  SingleJoin(g, Aggregate(sum(part), g)),
 * where g is Shared(Aggregate(part = sum(v) by k, x))
 *
 * Safe because each row of x is in exactly one group.
 */
export function totalFromGroups(plan: Plan, context: Context): Plan {
  const later = totalsOf(plan);
  if (!later || plan.kind !== "join" || plan.left.kind !== "aggregate") return plan;
  const grouped = plan.left;
  if (!canShare(grouped, plan, context) || !later.totals.calls.every(canSplit)) return plan;
  const twins: Twins = new Map();
  const input = unite(grouped.input, later.totals.input, twins);
  if (!input || estimate(grouped, context).rows * SCANNED_ROWS_PER_GROUP_MIN > mostRowsIn(input, context)) return plan;

  const split = callsOf(later.totals, twins).map((call) => splitCall(call, context));
  const calls = [...grouped.calls, ...split.map(({ partial }) => partial)];
  const groups = share(mergeEqualCalls({ ...grouped, input, calls }), context);
  const again = useAgain(groups, context);
  const totals = aggregate(
    again.plan,
    [],
    split.map(({ total }) => total),
  );
  const finished = extend(
    substituteIn(totals, again.twins),
    split.flatMap(({ outputs }) => outputs),
  );
  return { ...plan, left: groups, right: extend(finished, later.outputs) };
}

/** A cap on the groups would cut the total too. */
function canShare(grouped: Aggregate, plan: Join, { settings }: Context): boolean {
  const isCorrelated = outerColumnsOf(grouped).size + outerColumnsOf(plan.right).size > 0;
  return !isCorrelated && !grouped.hints && !settings.groupsMax && settings.spools !== false;
}

function callsOf(totals: Aggregate, twins: Twins): readonly AggregateCall[] {
  return (substituteIn(totals, twins) as Aggregate).calls;
}

function mostRowsIn(plan: Plan, context: Context): number {
  return Math.max(estimate(plan, context).rows, ...inputsOf(plan).map((input) => mostRowsIn(input, context)));
}

/**
 * Aggregate(m = max(x), Scan)  =>  Project(m = the column's greatest value, Aggregate(Scan))
 *
 * A table's least and greatest integers are exact, and a plan is not kept once its table changes.
 */
export function extremesFromStatistics(plan: Plan, context: Context): Plan {
  if (plan.kind !== "aggregate" || plan.keys.length > 0 || plan.input.kind !== "scan") return plan;
  const scan = plan.input;
  const known: Output[] = [];
  const calls = plan.calls.filter(({ name, column, inputs: [input], filter }) => {
    if ((name !== "min" && name !== "max") || filter || input.kind !== "column") return true;
    const scanned = kindOf(input.type) === "integer" ? scan.columns.find(({ id }) => id === input.id) : undefined;
    const value = scanned && storedColumn(scan, scanned, context)?.statistics[name];
    if (value !== undefined) known.push({ column, expression: literal(column.type, value) });
    return value === undefined;
  });
  return known.length === 0 ? plan : extend({ ...plan, calls }, known);
}
