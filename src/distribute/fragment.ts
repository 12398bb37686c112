// A subplan that has been given workers, and what is known of how its rows are spread among them.
import { kindOf } from "../columns/types.ts";
import { isCall } from "../plan/build.ts";
import { type Expression, reference } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import { columnsOf, type Output, type Plan, type Scan } from "../plan/plan.ts";
import { ownInputsOf } from "../plan/rewrite.ts";
import { type Slot, sameSlot } from "../plan/stage.ts";
import { withoutWidening } from "./constraints.ts";
import type { Owners } from "./routing.ts";

export type Fragment = Readonly<{
  /** Each of its rows is made by just one of the workers. */
  plan: Plan;
  /** In the order of `inOrder`. */
  slots: readonly Slot[];
  spreads: readonly Spread[];
  /** It runs where its segments are, as opposed to in the pool. */
  isLeaf: boolean;
}>;

/** Rows that agree on the keys are on one worker, NULLs included. Each key is a set of expressions of equal value. */
export type Spread = Readonly<{
  keys: readonly ReadonlySet<string>[];
  /** A table's partitions. Without them, the spread is that of a hash exchange to the fragment's slots. */
  partitions?: Readonly<{ partitioningKey: string; owners: Owners }>;
}>;

export function keyOf(expression: Expression): string {
  return expressionKey(withoutWidening(expression));
}

export function spreadOn(keys: readonly Expression[], partitions?: Spread["partitions"]): Spread {
  return { keys: keys.map((key) => new Set([keyOf(key)])), partitions };
}

/** For each key of the spread, its position among `expressions`. Nothing if one is missing. */
export function positionsIn({ keys }: Spread, expressions: readonly Expression[]): number[] | undefined {
  const positions = keys.map((key) => expressions.findIndex((expression) => key.has(keyOf(expression))));
  return positions.includes(-1) ? undefined : positions;
}

/** Whether rows that agree on all of `expressions` are on one worker. */
export function keepsTogether({ slots, spreads }: Fragment, expressions: readonly Expression[]): boolean {
  return slots.length === 1 || spreads.some((spread) => positionsIn(spread, expressions));
}

/** The spreads that are left where `outputs` are all the columns. */
export function spreadsThrough(spreads: readonly Spread[], outputs: readonly Output[]): Spread[] {
  const namesOf = (key: ReadonlySet<string>) =>
    new Set(
      outputs.filter(({ expression }) => key.has(keyOf(expression))).map(({ column }) => keyOf(reference(column))),
    );
  return spreads
    .map((spread) => ({ ...spread, keys: spread.keys.map(namesOf) }))
    .filter(({ keys }) => keys.every((key) => key.size > 0));
}

/** The spreads of rows for which all of `terms` hold. */
export function spreadsGiven(spreads: readonly Spread[], terms: readonly Expression[]): Spread[] {
  const pairs = terms.flatMap((term) =>
    isCall(term, "equals") || isCall(term, "isNotDistinctFrom") ? [term.inputs.map(keyOf)] : [],
  );
  const widened = (key: ReadonlySet<string>) =>
    new Set([...key, ...pairs.filter((pair) => pair.some((name) => key.has(name))).flat()]);
  return spreads.map((spread) => ({ ...spread, keys: spread.keys.map(widened) }));
}

/** Whether a worker that has none of its segments would give no rows, so that it can run in more slots than its own. */
export function canStretch(plan: Plan): boolean {
  if (plan.kind === "scan") return plan.segments === undefined;
  if (plan.kind === "values") return plan.rows.length === 0;
  if (plan.kind === "shared" || (plan.kind === "aggregate" && plan.keys.length === 0)) return false;
  return ownInputsOf(plan).every(canStretch);
}

/** Whether the fragment can run in just these slots with no exchange. */
export function fitsIn(fragment: Fragment, slots: readonly Slot[]): boolean {
  const isWithin = inOrder([...slots, ...fragment.slots]).length === slots.length;
  return isWithin && (fragment.slots.length === slots.length || canStretch(fragment.plan));
}

/** Without repeats, and in the one order that makes hash exchanges to the same slots agree. */
export function inOrder(slots: readonly Slot[]): Slot[] {
  const sorted = slots.toSorted((left, right) =>
    left.nodeId === right.nodeId ? left.index - right.index : left.nodeId < right.nodeId ? -1 : 1,
  );
  return sorted.filter((slot, position) => position === 0 || !sameSlot(slot, sorted[position - 1]));
}

/** Without those of the stages that it reads. */
export function scansIn(plan: Plan): Scan[] {
  return plan.kind === "scan" ? [plan] : ownInputsOf(plan).flatMap(scansIn);
}

export function rowsOf({ estimatedRows }: Plan): number {
  return estimatedRows ?? 1;
}

const BYTES_BY_KIND = { boolean: 1, integer: 6, double: 8, bytes: 24 };

/** Roughly what an exchange would carry. */
export function bytesOf(plan: Plan): number {
  return rowsOf(plan) * columnsOf(plan).reduce((total, { type }) => total + BYTES_BY_KIND[kindOf(type)], 0);
}
