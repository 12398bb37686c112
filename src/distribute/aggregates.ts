// Places an aggregation: where its groups already are, in two steps around an exchange, or after a shuffle of raw rows.
import { BYTES, kindOf } from "../columns/types.ts";
import { passThrough } from "../plan/build.ts";
import { type ColumnIds, type Expression, literal, reference } from "../plan/expression.ts";
import type { Aggregate, AggregateCall, Output } from "../plan/plan.ts";
import { type Fragment, keepsTogether, keyOf, rowsOf, spreadsThrough } from "./fragment.ts";
import { isHinted, notFollowed } from "./hints.ts";
import type { Placement } from "./placement.ts";

/** Grouping before an exchange pays if it leaves at most this share of the rows. */
const PARTIAL_SHARE_MAX = 0.6;
const GROUPS_PER_WORKER_MIN = 1000;

/** What each worker computes of its own rows, and the call that gives the result from those parts. */
type Split = Readonly<{ parts: readonly AggregateCall[]; total: AggregateCall }>;

/** `outer` is an aggregation that reads this one's groups, as that of a DISTINCT call does. */
export type Above = Readonly<{ isLast: boolean; outer?: Aggregate }>;

export function placeAggregate(plan: Aggregate, input: Fragment, above: Above, placement: Placement): Fragment {
  const claim = ["is_partitioned_by_group_by_keys", "is_leaf_return_final_result"].find((key) => isHinted(plan, key));
  const isTogether = keepsTogether(input, expressionsIn(plan.keys));
  if (isTogether && (placement.mayWorkAt(input) || claim)) return over(plan, input);

  const note = claim && notFollowed(claim, "the groups span workers");
  const routingKeys = routingKeysOf(plan, above.outer, placement);
  const partRows = partRowsOf(plan, input, isTogether);
  const shrinks = placement.isLite || partRows <= Math.max(PARTIAL_SHARE_MAX * rowsOf(input.plan), input.slots.length);
  const isSkipAsked = isHinted(plan, "is_skip_leaf_stage_group_by") || isHinted(plan, "is_skip_leaf_stage_aggregate");
  const skipsParts = plan.keys.length > 0 && (!shrinks || isSkipAsked);
  const splits = plan.calls.map((call) => splitOf(call, placement.context.ids));
  if (skipsParts || !splits.every((split) => split !== undefined)) {
    return over({ ...plan, note }, placement.bringTogether(input, expressionsIn(routingKeys)));
  }

  const calls = splits.flatMap(({ parts }) => parts);
  // A cap on groups applies to the totals, so that those it keeps are right.
  const parts = over({ ...plan, calls, isGroupBy: false, estimatedRows: partRows, note: "partial" }, input);
  const passed = (keys: readonly Output[]) => keys.map(({ column }) => passThrough(column));
  const totals = { ...plan, keys: passed(plan.keys), calls: splits.map(({ total }) => total), note };
  return over(totals, placement.bringTogether(parts, expressionsIn(passed(routingKeys)), above.isLast));
}

/** A shuffle on just the outer keys serves both aggregations, if they have enough values to keep the workers even. */
function routingKeysOf({ keys }: Aggregate, outer: Aggregate | undefined, { pool }: Placement): readonly Output[] {
  if (!outer || rowsOf(outer) < GROUPS_PER_WORKER_MIN * pool.slots.length) return keys;
  const outerKeys = new Set(expressionsIn(outer.keys).map(keyOf));
  const common = keys.filter(({ column }) => outerKeys.has(keyOf(reference(column))));
  return common.length === outerKeys.size ? common : keys;
}

function expressionsIn(outputs: readonly Output[]): Expression[] {
  return outputs.map(({ expression }) => expression);
}

function over(plan: Aggregate, input: Fragment): Fragment {
  return { ...input, plan: { ...plan, input: input.plan }, spreads: spreadsThrough(input.spreads, plan.keys) };
}

/** The groups that all workers would give together, if a group's rows fall on them at random. */
function partRowsOf(plan: Aggregate, { plan: input, slots }: Fragment, isTogether: boolean): number {
  if (plan.keys.length === 0) return slots.length;
  const groups = Math.max(rowsOf(plan), 1);
  const missedShare = (1 - 1 / slots.length) ** (rowsOf(input) / groups);
  return isTogether ? groups : Math.ceil(groups * slots.length * (1 - missedShare));
}

/** Nothing if the call needs all of a group's rows. */
function splitOf(call: AggregateCall, ids: ColumnIds): Split | undefined {
  const { name, column, inputs } = call;
  const part = reference(ids.create(column.name, column.type));
  const parts = [{ ...call, column: part }];
  switch (name) {
    case "count":
      return { parts, total: { column, name: "sum", inputs: [part] } };
    case "sum":
      if (kindOf(inputs[0].type) !== "integer") return { parts, total: { column, name, inputs: [part] } };
      // A part may be past the range of a total that is not.
      return byStates(call, [literal(inputs[0].type, null)], ids);
    case "coMoment":
      return byStates(call, [], ids);
    case "hyperLogLog":
      return byStates(call, [inputs[1]], ids);
    case "min":
    case "max":
    case "any":
      return { parts, total: { column, name, inputs: [part] } };
    case "argMin":
    case "argMax": {
      const measure = reference(ids.create("measure", inputs[0].type));
      const extreme = {
        ...call,
        column: measure,
        name: name === "argMin" ? "min" : "max",
        inputs: [inputs[0]],
      } as const;
      return { parts: [...parts, extreme], total: { column, name, inputs: [measure, part] } };
    }
    case "collect":
      return undefined;
  }
}

function byStates(call: AggregateCall, constants: readonly Expression[], ids: ColumnIds): Split {
  const { name, column } = call;
  const part = reference(ids.create(column.name, BYTES));
  return {
    parts: [{ ...call, column: part, step: "part" }],
    total: { column, name, inputs: [part, ...constants], step: "total" },
  };
}
