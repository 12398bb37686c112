// Gives sorts and windows the keys of the text that they order. The binder does so for comparisons and extremes.
import { orderKey } from "../functions/text/order.ts";
import type { Plan, SortKey } from "../plan/plan.ts";
import { mapItems, updated } from "../plan/rewrite.ts";

export function orderTextByKeys(plan: Plan): Plan {
  if (plan.kind === "sort") return updated(plan, { keys: mapItems(plan.keys, keyed) });
  if (plan.kind === "window") return updated(plan, { orderBy: mapItems(plan.orderBy, keyed) });
  return plan;
}

function keyed(key: SortKey): SortKey {
  return updated(key, { expression: orderKey(key.expression) });
}
