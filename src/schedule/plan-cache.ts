// Keeps recent optimized plans, so that a dashboard's repeated statement is bound and optimized once.
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { ColumnIds } from "../plan/expression.ts";
import type { PlanningContext, Query } from "../plan/query.ts";

const PLANS_MAX = 256;
/** Longer statements are generated ones that rarely repeat, and their plans are large. */
const SQL_LENGTH_MAX = 2 ** 14;

type Kept = Readonly<{ query: Query; ids: ColumnIds }>;

/** A plan rests on one snapshot's names and statistics, and goes when that does. Least recently used first. */
const plans = new WeakMap<CatalogSnapshot, Map<string, Kept>>();

/** `plan` must depend on nothing but `sql` and the context. */
export function cachedPlan(sql: string, context: PlanningContext, plan: (context: PlanningContext) => Query): Query {
  if (sql.length > SQL_LENGTH_MAX) return plan(context);
  const known = plans.getOrInsertComputed(context.catalog, () => new Map());
  const key = JSON.stringify([sql, Object.values({ ...context.settings, clientQueryId: "" })]);
  const kept = known.get(key);
  known.delete(key);
  if (kept) {
    known.set(key, kept);
    context.ids.continueFrom(kept.ids);
    return kept.query;
  }

  let isForThisRequest = false;
  const query = plan({
    ...context,
    get nowMs() {
      isForThisRequest = true;
      return context.nowMs;
    },
    get identity() {
      isForThisRequest = true;
      return context.identity;
    },
  });
  if (!isForThisRequest) known.set(key, { query, ids: new ColumnIds().continueFrom(context.ids) });
  if (known.size > PLANS_MAX) known.delete(known.keys().next().value as string);
  return query;
}
