// Repeats each row for the elements of its arrays. The row's other columns are fetched only if they are read.
import { shapeOf } from "../columns/bounds.ts";
import { type Kind, kindOf } from "../columns/types.ts";
import type { Vector } from "../columns/vector.ts";
import { fieldsFrom } from "../expressions/batch.ts";
import { compile } from "../expressions/compile.ts";
import type { Formula } from "../expressions/formula.ts";
import { kernels } from "../memory/arena.ts";
import type { ColumnId } from "../plan/expression.ts";
import type { Unnest } from "../plan/plan.ts";
import { type Elements, elementsOf } from "./elements.ts";
import {
  alsoReading,
  type Demand,
  type Execution,
  formulasFor,
  type Operator,
  type Pipeline,
  portable,
  type Steps,
  withOperator,
} from "./operator.ts";

/** A guess, since segments keep no statistics of lengths. */
const ELEMENTS_PER_ROW = 4;

export function* openUnnest(plan: Unnest, demand: Demand, execution: Execution): Steps<Pipeline> {
  const { ordinality, outer } = plan;
  const added = fieldsFrom([
    ...plan.arrays.map(({ column }) => ({ ...shapeOf(column.type, true), id: column.id })),
    ...(ordinality ? [{ ...shapeOf(ordinality.type, outer), id: ordinality.id }] : []),
  ]);
  const passed = [...demand.columns].filter((id) => !added.has(id));
  const input = yield* execution.open(plan.input, {
    columns: alsoReading(
      passed,
      plan.arrays.map((array) => array.expression),
    ),
    filters: demand.filters.filter(({ columnId }) => !added.has(columnId)),
  });
  const formulas = formulasFor(input, execution);
  const arrays = plan.arrays.map(({ column, expression }) => ({
    id: column.id,
    elementKind: kindOf(column.type),
    formula: formulas.valuesOf(expression),
  }));
  return {
    ...withOperator(input, unnestOperator({ arrays, ordinalityId: ordinality?.id, outer })),
    fields: fieldsFrom([...input.fields.values(), ...added.values()]),
    estimatedRows: plan.estimatedRows ?? input.estimatedRows * ELEMENTS_PER_ROW,
  };
}

type UnnestPlan = Readonly<{
  arrays: readonly Readonly<{ id: ColumnId; elementKind: Kind; formula: Formula }>[];
  ordinalityId?: ColumnId;
  outer: boolean;
}>;

const unnestOperator = portable("unnest", ({ arrays, ordinalityId, outer }: UnnestPlan, thread): Operator => {
  const constants = thread.scratch("unnest");
  const evaluators = arrays.map(({ formula }) => compile(formula, constants));
  const scratch = thread.scratch("unnest");
  const nextScratch = () => {
    scratch.reset();
    return scratch;
  };
  return {
    *apply(batch) {
      const vectors = arrays.map(({ elementKind }, index) => ({ vector: evaluators[index](batch), elementKind }));
      for (const elements of elementsOf(vectors, batch, {
        countMax: thread.batchRowsMax,
        keepsEmpty: outer,
        nextScratch,
      })) {
        const columns = new Map(arrays.map(({ id }, index) => [id, elements.columns[index]]));
        if (ordinalityId !== undefined) columns.set(ordinalityId, ordinalityOf(elements, outer));
        yield batch.select(elements.rows).with(columns);
      }
    },
  };
});

function ordinalityOf({ positions, rows }: Elements, outer: boolean): Vector {
  if (!outer) return { values: positions, validity: 0 };
  const validity = rows.scratch.allocate(rows.count);
  kernels.array.positionValidity(positions, rows.count, validity);
  return { values: positions, validity };
}
