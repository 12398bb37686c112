// Places sorts, limits and windows. Each worker cuts its own rows down before one of them gets the rest.
import { isVolatile } from "../expressions/core.ts";
import type { Limit, Plan, Sort, Window } from "../plan/plan.ts";
import { type Fragment, keepsTogether, rowsOf } from "./fragment.ts";
import { isHinted, notFollowed } from "./hints.ts";
import { FEW_ROWS, type Placement } from "./placement.ts";

export function placeSort(plan: Sort, input: Fragment, isLast: boolean, placement: Placement): Fragment {
  if (input.slots.length === 1 && placement.mayWorkAt(input)) return over(plan, input);
  const leading = leadingRows(plan, input);
  const isFew = rowsOf(leading.plan) <= FEW_ROWS;
  const isStable = !plan.keys.some(({ expression }) => isVolatile(expression));
  const isLimited = plan.limit !== undefined;
  // Lite Mode's limit has to keep each leaf's first rows, and a merge on a worker broker would leave it no work.
  const sortsAtLeaves = placement.isLite || (!isFew && placement.mayWorkAt(input));
  if (!isStable || (!isLimited && !sortsAtLeaves)) return over(plan, placement.gather(input));
  if (isLimited && isFew) return over(plan, placement.gather(leading, isLast));
  const merged = placement.gather(leading, false, { kind: "merge", keys: plan.keys });
  const { offset, limit, estimatedRows } = plan;
  return isLimited || offset > 0 ? over({ kind: "limit", input: plan, offset, limit, estimatedRows }, merged) : merged;
}

export function placeLimit(plan: Limit, input: Fragment, isLast: boolean, placement: Placement): Fragment {
  if (input.slots.length === 1 && placement.mayWorkAt(input)) return over(plan, input);
  // Pages fit together if the workers are read in turn. Those that share an exchange would then wait for each other.
  const canTakeTurns = isPlainScan(input.plan);
  const isPaged = canTakeTurns && plan.offset > 0;
  const leading = plan.limit === undefined && !isPaged ? input : leadingRows({ ...plan, isPaged }, input);
  const isFew = plan.limit !== undefined && rowsOf(leading.plan) <= FEW_ROWS;
  const isInTurn = isPaged || (canTakeTurns && isFew);
  return over(plan, placement.gather(leading, isLast && isFew, isInTurn ? { kind: "merge", keys: [] } : undefined));
}

function isPlainScan(plan: Plan): boolean {
  return plan.kind === "filter" || plan.kind === "project" ? isPlainScan(plan.input) : plan.kind === "scan";
}

export function placeWindow(plan: Window, input: Fragment, placement: Placement): Fragment {
  const hint = "is_partitioned_by_window_keys";
  const isClaimed = isHinted(plan, hint);
  if (keepsTogether(input, plan.partitionBy) && (placement.mayWorkAt(input) || isClaimed)) return over(plan, input);
  const note = isClaimed ? notFollowed(hint, "the partitions span workers") : undefined;
  return over({ ...plan, note }, placement.bringTogether(input, plan.partitionBy));
}

/** On each worker, the rows that could be among the result's or before them. */
function leadingRows(plan: Sort | Limit, input: Fragment): Fragment {
  const limit = plan.limit === undefined ? undefined : plan.offset + plan.limit;
  const estimatedRows = Math.min(rowsOf(input.plan), (limit ?? Number.POSITIVE_INFINITY) * input.slots.length);
  return over({ ...plan, offset: 0, limit, estimatedRows }, input);
}

function over(plan: Extract<Plan, Sort | Limit | Window>, input: Fragment): Fragment {
  return { ...input, plan: { ...plan, input: input.plan } };
}
