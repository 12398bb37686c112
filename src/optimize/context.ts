// What rules may consult besides the plan.
import type { ColumnSnapshot } from "../catalog/snapshot.ts";
import type { Column, ColumnId } from "../plan/expression.ts";
import type { Plan, Scan } from "../plan/plan.ts";
import type { PlanningContext } from "../plan/query.ts";

export type Context = PlanningContext &
  Readonly<{
    /** The columns of the reply. */
    resultIds: readonly ColumnId[];
    createSharedId(): number;
  }>;

/** Gives a plan with the same rows and at least the same columns, or `plan` itself if there is nothing to do. */
export type Rule = (plan: Plan, context: Context) => Plan;

const columnsByName = new WeakMap<readonly ColumnSnapshot[], Map<string, ColumnSnapshot>>();

/** Nothing for a virtual column. */
export function storedColumn(scan: Scan, column: Column, context: PlanningContext): ColumnSnapshot | undefined {
  const columns = context.catalog.tables.get(scan.table)?.columns ?? [];
  const byName = columnsByName.getOrInsertComputed(columns, () => new Map(columns.map((each) => [each.name, each])));
  return byName.get(column.name);
}
