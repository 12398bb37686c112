// Adds computed columns. They are evaluated only when read, and only for the rows that are left by then.
import { type Field, fieldsFrom } from "../expressions/batch.ts";
import { compile } from "../expressions/compile.ts";
import { isVolatile } from "../expressions/core.ts";
import type { Evaluator, Formula } from "../expressions/formula.ts";
import type { ColumnId } from "../plan/expression.ts";
import type { Project } from "../plan/plan.ts";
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
import { filtersThrough } from "./runtime-filter.ts";

export function* openProject(plan: Project, demand: Demand, execution: Execution): Steps<Pipeline> {
  const outputs = plan.outputs.filter(({ column }) => demand.columns.has(column.id));
  const expressions = outputs.map((output) => output.expression);
  const filters = filtersThrough(demand.filters, outputs);
  const input = yield* execution.open(plan.input, {
    columns: alsoReading([], expressions),
    filters,
    cutoff: demand.cutoff,
  });
  const formulas = formulasFor(input, execution);
  const computed = outputs
    .filter(({ column, expression }) => expression.kind !== "column" || expression.id !== column.id)
    .map(({ column, expression }) => ({
      id: column.id,
      formula: formulas.of(expression),
      isEager: isVolatile(expression),
    }));
  return withColumns(input, computed);
}

/** An eager column is evaluated at once, so that a row keeps one value however often it is read or repeated. */
export type ComputedColumn = Readonly<{ id: ColumnId; formula: Formula; isEager?: boolean }>;

export function withColumns(input: Pipeline, computed: readonly ComputedColumn[]): Pipeline {
  if (computed.length === 0) return input;
  const fields = fieldsFrom([
    ...input.fields.values(),
    ...computed.map(({ id, formula }) => ({ ...formula.shape, id })),
  ]);
  return { ...withOperator(input, projectOperator(computed)), fields };
}

/** Makes each formula a field, so that it can be stored. One that already is a field stays that field. */
export function withFields(
  input: Pipeline,
  formulas: readonly Formula[],
  isEager = true,
): { pipeline: Pipeline; fields: Field[] } {
  const computed: ComputedColumn[] = [];
  const fields = formulas.map((formula) => {
    if (formula.kind === "field") return formula.field;
    const id = unplannedId();
    computed.push({ id, formula, isEager });
    return { ...formula.shape, id };
  });
  return { pipeline: withColumns(input, computed), fields };
}

let lastUnplannedId = 0;

/** An id for a column that only operators know of. The plan's own are never negative. */
export function unplannedId(): ColumnId {
  lastUnplannedId = (lastUnplannedId % 2 ** 30) + 1;
  return -lastUnplannedId;
}

const projectOperator = portable("project", (computed: readonly ComputedColumn[], thread): Operator => {
  const constants = thread.scratch("projection");
  const evaluators = new Map<ColumnId, Evaluator>(computed.map(({ id, formula }) => [id, compile(formula, constants)]));
  const eager = computed.filter((column) => column.isEager).map(({ id, formula }) => ({ ...formula.shape, id }));
  const isComputed = (id: ColumnId) => evaluators.has(id);
  return {
    apply(input) {
      const output = input.extend(isComputed, (field, selection) => {
        const evaluate = evaluators.get(field.id) as Evaluator;
        return evaluate(selection ? input.select(selection) : input);
      });
      for (const field of eager) output.column(field);
      return [output];
    },
  };
});
