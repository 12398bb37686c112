// Which operator runs each kind of plan node.
import { isVolatile } from "../expressions/core.ts";
import { conjunctsOf, type Expression } from "../plan/expression.ts";
import type { Aggregate, Filter, Plan, Shared, Window } from "../plan/plan.ts";
import { openAggregate } from "./aggregate/aggregate.ts";
import { untilEnoughGroups } from "./enough-groups.ts";
import { withCondition } from "./filter.ts";
import { openJoin } from "./join/join.ts";
import { openLimit } from "./limit.ts";
import { alsoReading, type Demand, type Execution, type Pipeline, type Steps } from "./operator.ts";
import { changingInputs, guardGroups, guardJoin, guardWindow } from "./overflow.ts";
import { openProject } from "./project.ts";
import { sourceColumn } from "./runtime-filter.ts";
import { openScan } from "./scan/scan.ts";
import { openSort } from "./sort/sort.ts";
import { openUnion } from "./union.ts";
import { openUnnest } from "./unnest.ts";
import { openValues } from "./values.ts";
import { openWindow } from "./window/window.ts";

/** Opens what another stage sends: from a spool or from a mailbox. */
export type OpenShared = (plan: Shared, demand: Demand, execution: Execution) => Steps<Pipeline>;

export function* openPlan(plan: Plan, demand: Demand, execution: Execution, openShared: OpenShared): Steps<Pipeline> {
  switch (plan.kind) {
    case "scan":
      return openScan(plan, undefined, demand, execution);
    case "values":
      return openValues(plan, execution);
    case "filter":
      return yield* openFilter(plan, demand, execution);
    case "project":
      return yield* openProject(plan, demand, execution);
    case "join":
      return yield* guardJoin(plan, execution, (guarded) => openJoin(plan, demand, guarded));
    case "aggregate":
      return guardGroups(plan, yield* openAggregate(plan, demand, endingEarly(plan, demand, execution)), execution);
    case "window":
      return yield* guardWindow(plan, execution, (guarded) => openWindow(plan, demand, guarded, demand.rankLimit));
    case "sort":
      return yield* openSort(plan, demand, execution);
    case "limit":
      return yield* openLimit(plan, demand, execution);
    case "union":
      return yield* openUnion(plan, demand, execution);
    case "unnest":
      return yield* openUnnest(plan, demand, execution);
    case "shared":
      return yield* openShared(plan, demand, execution);
  }
}

/** Groups with nothing to accumulate are complete as soon as they are seen. */
function endingEarly(plan: Aggregate, { groupLimit }: Demand, execution: Execution): Execution {
  if (!groupLimit || groupLimit > (plan.estimatedRows ?? 0) || plan.calls.length > 0) return execution;
  if (plan.keys.some(({ expression }) => isVolatile(expression))) return execution;
  return changingInputs(execution, (_, rows) => untilEnoughGroups(rows, plan, groupLimit, execution));
}

/** A scan runs the filter above it itself, and a window is told how many ranks that filter keeps. */
function* openFilter({ input, condition }: Filter, demand: Demand, execution: Execution): Steps<Pipeline> {
  if (input.kind === "scan") return openScan(input, condition, demand, execution);
  const below = { columns: alsoReading(demand.columns, [condition]), filters: demand.filters, cutoff: demand.cutoff };
  const rankLimit = input.kind === "window" ? rankLimitOf(input, condition) : undefined;
  return withCondition(yield* execution.open(input, { ...below, rankLimit }), condition, execution);
}

function rankLimitOf({ calls }: Window, condition: Expression): number | undefined {
  if (calls.length !== 1 || (calls[0].name !== "rowNumber" && calls[0].name !== "rank")) return undefined;
  for (const term of conjunctsOf(condition)) {
    if (term.kind !== "call" || !["equals", "less", "lessOrEqual"].includes(term.name)) continue;
    const [rank, bound] = term.inputs;
    if (sourceColumn(rank) !== calls[0].column.id || bound.kind !== "literal" || bound.value === null) continue;
    return Math.max(1, Number(bound.value) - (term.name === "less" ? 1 : 0));
  }
  return undefined;
}
