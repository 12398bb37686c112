// The optimizer: the order in which rules rewrite a bound query into the plan that runs.
import type { Plan } from "../plan/plan.ts";
import type { PlanningContext, Query } from "../plan/query.ts";
import { rewriteUp } from "../plan/rewrite.ts";
import { aggregateBeforeJoin } from "./aggregate-early.ts";
import { dropDerivedKeys, lowerDistinctCalls, mergeEqualCalls } from "./aggregates.ts";
import { groupByConditions, sumBeforeOffsets } from "./alike-calls.ts";
import { computeBeforeJoin } from "./compute-early.ts";
import type { Context, Rule } from "./context.ts";
import { chooseBuildSide, orderConjuncts } from "./cost.ts";
import { decorrelate } from "./decorrelate.ts";
import { annotateRows } from "./estimate.ts";
import { compareWithExtremes, matchWithOneRow } from "./extremes.ts";
import { filterShared } from "./filter-shared.ts";
import { splitGroupingSets } from "./grouping-sets.ts";
import { boundJoinInputs } from "./join-bounds.ts";
import { liftProjections } from "./join-graph.ts";
import { extractJoinKeys, narrowJoinKeys } from "./join-keys.ts";
import { orderJoins } from "./join-order.ts";
import { computeAfterLimit, dropIdleSorts, limitRanks, pushLimit, sortEachBranch } from "./limits.ts";
import { lowerComparison } from "./lower-comparisons.ts";
import { mergeWindows } from "./merge-windows.ts";
import { narrowHeldRows, pruneColumns } from "./prune-columns.ts";
import { pushFilters } from "./push-filters.ts";
import { dropRenames, withoutLastRenames } from "./renames.ts";
import { shareRepeats } from "./repeats.ts";
import { groupBeforeScaling } from "./scaled-keys.ts";
import { inlineShared, rewriteEachPart, sharedUsesIn } from "./shared.ts";
import { dropNullChecks, simplifyExpressions } from "./simplify.ts";
import { dropIdleDistinct, propagateEmptiness, relaxJoin, tightenEqualities } from "./simplify-joins.ts";
import { splitDisjunctiveJoin } from "./split-joins.ts";
import { orderTextByKeys } from "./text-order.ts";
import { extremesFromStatistics, mergeTotals, totalFromGroups } from "./totals.ts";
import { groupWholePartitions, reduceArraysBeforeJoin } from "./windows.ts";

/** What operators need in order to run a plan at all. */
const requiredSteps: readonly Rule[] = [
  eachPart(decorrelate),
  eachNode(lowerComparison, lowerDistinctCalls),
  eachNode(extractJoinKeys, orderTextByKeys),
  eachPart(annotateRows),
];

const allSteps: readonly Rule[] = [
  pruneColumns, // First, so that no later step carries the columns of a wide table.
  inlineShared,
  eachPart(dropRenames),
  eachNode(simplifyExpressions, mergeTotals, totalFromGroups, mergeWindows),
  eachPart(pushFilters), // Before decorrelation, so that it sees only the outer rows that matter.
  eachPart(decorrelate),
  inlineShared,
  eachPart(dropRenames),
  eachNode(dropNullChecks, simplifyExpressions, tightenEqualities, relaxJoin, dropIdleDistinct, dropIdleSorts),
  eachPart(pushFilters), // Before marks are lowered, since most become semi or anti joins.
  eachNode(groupWholePartitions, mergeEqualCalls, boundJoinInputs, splitGroupingSets),
  eachNode(lowerComparison, lowerDistinctCalls),
  inlineShared,
  filterShared,
  eachPart(dropRenames),
  eachPart(pushFilters),
  eachNode(pushLimit, propagateEmptiness, dropDerivedKeys, compareWithExtremes, matchWithOneRow),
  eachNode(computeAfterLimit, extremesFromStatistics, sumBeforeOffsets, groupByConditions),
  pruneColumns,
  eachNode(liftProjections, sortEachBranch, limitRanks),
  eachPart(orderJoins),
  eachNode(splitDisjunctiveJoin, aggregateBeforeJoin),
  inlineShared,
  eachNode(dropNullChecks, simplifyExpressions, extractJoinKeys, chooseBuildSide, narrowJoinKeys, orderConjuncts),
  eachNode(reduceArraysBeforeJoin), // After joins are ordered, which lifts projections above them.
  eachNode(groupBeforeScaling, computeBeforeJoin),
  narrowHeldRows,
  eachPart(shareRepeats),
  eachNode(orderTextByKeys),
  eachPart(annotateRows),
];

export function optimize(query: Query, planning: PlanningContext): Query {
  let nextSharedId = sharedUsesIn(query.plan)
    .keys()
    .reduce((next, id) => Math.max(next, id + 1), 0);
  const resultIds = query.columns.map(({ id }) => id);
  const context: Context = { ...planning, resultIds, createSharedId: () => nextSharedId++ };
  const steps = planning.settings.optimize ? allSteps : requiredSteps;
  return withoutLastRenames({ ...query, plan: steps.reduce((plan, step) => step(plan, context), query.plan) });
}

/** Runs a rule that walks the plan itself, on the main plan and once on each shared subplan. */
function eachPart(rule: Rule): Rule {
  return (plan, context) => rewriteEachPart(plan, (part) => apply(rule, part, context));
}

/** Tries rules that look at one node, in order, on each node after its inputs. */
function eachNode(...rules: Rule[]): Rule {
  return eachPart((part, context) =>
    rewriteUp(part, (node) => rules.reduce<Plan>((plan, rule) => apply(rule, plan, context), node)),
  );
}

function apply(rule: Rule, plan: Plan, context: Context): Plan {
  const result = rule(plan, context);
  // A rule that changes nothing is quick, and most calls are of that kind.
  if (result !== plan) context.throwIfStopped?.();
  return result;
}
