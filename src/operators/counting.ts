// Counts the rows that pass a point of a pipeline.
import { addTo, type Counter } from "../memory/counter.ts";
import { type Operator, type Pipeline, portable, withOperator } from "./operator.ts";

export function counting(pipeline: Pipeline, counter: Counter): Pipeline {
  return withOperator(pipeline, countingOperator(counter));
}

const countingOperator = portable("counting", (counter: Counter): Operator => {
  return {
    apply(batch) {
      addTo(counter, batch.rowCount);
      return [batch];
    },
  };
});
