// LIMIT and OFFSET over rows in no promised order, or in one that an earlier sort has made.
import { addTo, type Counter, countOf, createCounter } from "../memory/counter.ts";
import type { Limit } from "../plan/plan.ts";
import {
  type Demand,
  type Execution,
  type Operator,
  type Pipeline,
  portable,
  type Steps,
  withOperator,
} from "./operator.ts";
import { capped } from "./overflow.ts";
import { inOneMorsel } from "./pipeline.ts";

export function* openLimit(plan: Limit, demand: Demand, execution: Execution): Steps<Pipeline> {
  // Dropping rows early would change which rows count, but a limit that nobody asked for had better cut fewer.
  const filters = plan.marksPartial ? demand.filters : [];
  const end = plan.offset + (plan.limit ?? Number.POSITIVE_INFINITY);
  // One more, so that a reply can say that it is partial.
  const groupLimit = plan.offset === 0 && !plan.isPaged && filters.length === 0 ? end + 1 : undefined;
  const input = yield* execution.open(plan.input, { columns: demand.columns, filters, groupLimit });
  // Pages of an unsorted result fit together only if each query meets the rows in the same order.
  const arranged = input.ordered || plan.offset > 0 || plan.isPaged ? inOneMorsel(input) : input;
  const seen = createCounter(execution.lasting("limit"));
  const limited = plan.marksPartial
    ? capped(arranged, { rowsMax: end }, execution)
    : withOperator(arranged, limitOperator({ start: plan.offset, end, seen }));
  return { ...limited, estimatedRows: Math.min(input.estimatedRows, end) };
}

type LimitPlan = Readonly<{ start: number; end: number; seen: Counter }>;

const limitOperator = portable("limit", ({ start, end, seen }: LimitPlan): Operator => {
  return {
    apply(batch) {
      const before = addTo(seen, batch.rowCount);
      const first = Math.max(start - before, 0);
      const count = Math.min(end - before, batch.rowCount) - first;
      return count > 0 ? [batch.slice(first, count, batch.scratch)] : [];
    },
    isDone: () => countOf(seen) >= end,
  };
});
