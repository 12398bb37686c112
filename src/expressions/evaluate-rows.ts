// Evaluates an expression outside any pipeline, on the same kernels: for constant folding and for ingestion.
import { shapeOf } from "../columns/bounds.ts";
import type { Value } from "../columns/types.ts";
import type { CompileOver } from "../functions/implementation.ts";
import type { Budget } from "../memory/budget.ts";
import { Scratch } from "../memory/scratch.ts";
import { valuesOf, vectorOf } from "../memory/values.ts";
import type { ColumnId, ColumnReference, Expression } from "../plan/expression.ts";
import { Batch, fieldOf, fieldsFrom } from "./batch.ts";
import { compile } from "./compile.ts";
import { Formulas } from "./prepare.ts";

export function evaluateRows(
  expression: Expression,
  columns: ReadonlyMap<ColumnId, readonly Value[]>,
  rowCount: number,
  budget: Budget,
): Value[] {
  if (rowCount === 0) return [];
  const scratch = new Scratch(budget);
  try {
    const fields = fieldsFrom(referencesIn(expression).map(({ id, type }) => ({ ...shapeOf(type, true), id })));
    const vectors = [...fields.values()].map(
      ({ id, type }) => [id, vectorOf(type, columns.get(id) ?? [], scratch)] as const,
    );
    const evaluate = compile(new Formulas(fields, scratch, rowCount).valuesOf(expression), scratch);
    return valuesOf(expression.type, evaluate(Batch.of(rowCount, scratch, vectors)), rowCount);
  } finally {
    scratch.release();
  }
}

/** Each column's id is its place in `types`. */
export const compileOver: CompileOver = (expression, types, constants) => {
  const fields = fieldsFrom(types.map((type, id) => ({ ...shapeOf(type, true), id })));
  const evaluate = compile(new Formulas(fields, constants, 0).valuesOf(expression), constants);
  return (column, rowCount, scratch) =>
    evaluate(
      new Batch(rowCount, scratch, ({ id }, selection) =>
        selection ? selection.gather(column(id), fieldOf(fields, id)) : column(id),
      ),
    );
};

export function evaluateConstant(expression: Expression, budget: Budget): Value {
  return expression.kind === "literal" ? expression.value : evaluateRows(expression, new Map(), 1, budget)[0];
}

function referencesIn(expression: Expression): ColumnReference[] {
  if (expression.kind === "call") return expression.inputs.flatMap(referencesIn);
  return expression.kind === "column" ? [expression] : [];
}
