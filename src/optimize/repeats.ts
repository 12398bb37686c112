// Finds aggregations that a query spells out more than once, and runs them once.
import type { Column } from "../plan/expression.ts";
import { expressionKey, valueKey } from "../plan/expression-key.ts";
import { type Aggregate, columnsOf, type Plan, type Shared } from "../plan/plan.ts";
import { mapInputs, ownInputsOf } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { estimate } from "./estimate.ts";
import { computesVolatile } from "./plan-facts.ts";
import { share } from "./shared.ts";

/** `isWhole`: no runtime filter can spare it any work. */
type Occurrence = Readonly<{ plan: Aggregate; isWhole: boolean }>;

/**
 * Join(Aggregate(x), Aggregate(x))  =>  Join(Shared(Aggregate(x)), Shared(Aggregate(x)))
 *
 * Runtime filters do not enter a shared subplan, so one of the copies must have been going to run whole anyway.
 */
export function shareRepeats(plan: Plan, context: Context): Plan {
  const occurrences = aggregatesIn(plan, true);
  if (occurrences.length < 2 || context.settings.spools === false) return plan;
  // Equal plans have equal estimates, which are much cheaper to compare.
  const alike = repeatsBy(occurrences, (each) => estimate(each.plan.input, context).rows);
  const uses = new Map<Plan, Shared>();
  for (const copies of alike.flatMap((group) => repeatsBy(group, (each) => shapeOf(each.plan)))) {
    if (!copies.some(({ isWhole }) => isWhole) || holdsVolatile(copies[0].plan)) continue;
    const first = share(copies[0].plan, context);
    for (const copy of copies) uses.set(copy.plan, { ...first, columns: columnsOf(copy.plan) });
  }
  const replace = (node: Plan): Plan => uses.get(node) ?? mapInputs(node, replace);
  return uses.size === 0 ? plan : replace(plan);
}

function aggregatesIn(plan: Plan, isWhole: boolean): Occurrence[] {
  if (plan.kind === "aggregate") {
    const here = isWhole || plan.keys.length === 0;
    return [{ plan, isWhole: here }, ...aggregatesIn(plan.input, here)];
  }
  const probe = plan.kind === "join" && plan.keys.length > 0 && (plan.build === "left" ? plan.right : plan.left);
  return ownInputsOf(plan).flatMap((input) => aggregatesIn(input, isWhole && input !== probe));
}

function repeatsBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  return [...Map.groupBy(items, keyOf).values()].filter((group) => group.length > 1);
}

function holdsVolatile(plan: Plan): boolean {
  return computesVolatile(plan) || ownInputsOf(plan).some(holdsVolatile);
}

/** The same text for plans that differ only in the ids and labels of their columns. */
function shapeOf(plan: Plan): string {
  const numbers = new Map<number, number>();
  const numbered = (id: number): number => numbers.getOrInsert(id, numbers.size);
  return JSON.stringify(plan, (key, value) => {
    if (typeof value === "bigint") return String(value);
    if (value?.kind === "literal") return expressionKey(value);
    if (key === "rows") return valueKey(value);
    if (key === "columnIds") return value.map(numbered);
    if (value?.kind === "shared") return [value.sharedId, value.columnIds, value.columns];
    if (value?.kind === "scan") return [value.table, value.columns.map(({ name }: Column) => name), value.columns];
    return typeof value?.id === "number" ? [numbered(value.id), value.type] : value;
  });
}
