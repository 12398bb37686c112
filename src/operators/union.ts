// UNION ALL: the feeds of every branch, each renaming its columns to the union's.
import { boundsOf, hull, shapeOf, shapeOfCodes } from "../columns/bounds.ts";
import type { DataType } from "../columns/types.ts";
import type { Shape } from "../columns/vector.ts";
import { fieldOf, fieldsFrom } from "../expressions/batch.ts";
import { decoded, fieldFormula } from "../expressions/formula.ts";
import type { Union } from "../plan/plan.ts";
import type { Demand, Execution, Pipeline, Steps } from "./operator.ts";
import { withColumns } from "./project.ts";

export function* openUnion(plan: Union, demand: Demand, execution: Execution): Steps<Pipeline> {
  const positions = [...plan.columns.keys()].filter((position) => demand.columns.has(plan.columns[position].id));
  const inputs: Pipeline[] = [];
  for (const { input, columnIds } of plan.branches) {
    const filters = demand.filters.flatMap((filter) => {
      const position = plan.columns.findIndex(({ id }) => id === filter.columnId);
      return position < 0 ? [] : [{ ...filter, columnId: columnIds[position] }];
    });
    inputs.push(
      yield* execution.open(input, { columns: new Set(positions.map((position) => columnIds[position])), filters }),
    );
  }

  const sourceOf = (branch: number, position: number) =>
    fieldOf(inputs[branch].fields, plan.branches[branch].columnIds[position]);
  const fields = positions.map((position) => {
    const { id, type } = plan.columns[position];
    const shapes = inputs.map((_, branch) => sourceOf(branch, position));
    return { ...commonShape(type, shapes), id };
  });
  const feeds = inputs.flatMap((input, branch) => {
    const renamed = fields.map(({ id, dictionary }, index) => {
      const source = fieldFormula(sourceOf(branch, positions[index]));
      return { id, formula: dictionary ? source : decoded(source) };
    });
    return withColumns(input, renamed).feeds;
  });
  const estimatedRows = inputs.reduce((total, input) => total + input.estimatedRows, 0);
  return { fields: fieldsFrom(fields), feeds, estimatedRows };
}

/** Codes stay codes only where every branch has the same dictionary. */
function commonShape(type: DataType, shapes: readonly Shape[]): Shape {
  const nullable = shapes.some((shape) => shape.nullable);
  const dictionary = shapes[0]?.dictionary;
  if (dictionary && shapes.every((shape) => shape.dictionary?.views === dictionary.views)) {
    return shapeOfCodes(type, nullable, dictionary);
  }
  return shapeOf(type, nullable, shapes.length > 0 ? hull(shapes.map(boundsOf)) : undefined);
}
