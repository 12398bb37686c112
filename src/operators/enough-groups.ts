// Ends the input of a DISTINCT once it has shown as many different rows as a limit will take.
import { addTo, type Counter, countOf, createCounter } from "../memory/counter.ts";
import type { Aggregate } from "../plan/plan.ts";
import { type Execution, formulasFor, type Operator, type Pipeline, portable, withOperator } from "./operator.ts";
import { withFields } from "./project.ts";
import { FirstRows } from "./sort/firsts.ts";
import { type Ordering, planOrdering } from "./sort/keys.ts";

const PURPOSE = "aggregation";
/** Rows are hashed twice meanwhile, so the watch ends if this many batches in a row add no group. */
const IDLE_BATCHES_MAX = 8;

type Watch = Readonly<{ ordering: Ordering; groupCount: number; threadsDone: Counter }>;

export function untilEnoughGroups(
  input: Pipeline,
  plan: Aggregate,
  groupCount: number,
  execution: Execution,
): Pipeline {
  const formulas = formulasFor(input, execution);
  const { pipeline, fields } = withFields(
    input,
    plan.keys.map(({ expression }) => formulas.of(expression)),
  );
  const lasting = execution.lasting(PURPOSE);
  const ordering = planOrdering(fields, [], [], lasting);
  if (ordering.words.length === 0) return input;
  return withOperator(pipeline, watchOperator({ ordering, groupCount, threadsDone: createCounter(lasting) }));
}

const watchOperator = portable("enough groups", ({ ordering, groupCount, threadsDone }: Watch, thread): Operator => {
  const groups = new FirstRows(ordering, PURPOSE, thread);
  let idleBatches = 0;
  return {
    apply(batch) {
      if (idleBatches === IDLE_BATCHES_MAX) return [batch];
      const before = groups.groupCount;
      groups.consume(batch);
      idleBatches = groups.groupCount === before ? idleBatches + 1 : 0;
      if (groups.groupCount >= groupCount) addTo(threadsDone, 1);
      return [batch];
    },
    isDone: () => countOf(threadsDone) > 0,
  };
});
