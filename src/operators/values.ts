// Rows that are written out in the plan.
import { around, shapeOf } from "../columns/bounds.ts";
import { toInteger } from "../columns/codec.ts";
import { kindOf } from "../columns/types.ts";
import type { Vector } from "../columns/vector.ts";
import { Batch, fieldsFrom } from "../expressions/batch.ts";
import { vectorOf } from "../memory/values.ts";
import type { ColumnId } from "../plan/expression.ts";
import type { Values } from "../plan/plan.ts";
import { type Execution, type Pipeline, portable, type Source } from "./operator.ts";

export function openValues({ columns, rows }: Values, execution: Execution): Pipeline {
  const lasting = execution.lasting("VALUES list");
  const vectors = new Map<ColumnId, Vector>();
  const fields = columns.map(({ id, type }, position) => {
    const values = rows.map((row) => row[position]);
    vectors.set(id, vectorOf(type, values, lasting));
    const present = values.filter((value) => value !== null);
    const hasBounds = kindOf(type) === "integer" && present.length > 0;
    const bounds = hasBounds ? around(present.map((value) => toInteger(type, value))) : undefined;
    return { ...shapeOf(type, present.length < values.length, bounds), lasting: true, id };
  });
  const feed = { source: valuesSource({ vectors, rowCount: rows.length }), morselCount: 1, operators: [] };
  return { fields: fieldsFrom(fields), feeds: [feed], estimatedRows: rows.length, ordered: true };
}

type ValuesPlan = Readonly<{ vectors: ReadonlyMap<ColumnId, Vector>; rowCount: number }>;

const valuesSource = portable("values", ({ vectors, rowCount }: ValuesPlan, thread): Source => {
  const scratch = thread.scratch("VALUES list");
  return function* () {
    for (let first = 0; first < rowCount; first += thread.batchRowsMax) {
      scratch.reset();
      yield Batch.of(rowCount, scratch, vectors).slice(first, Math.min(thread.batchRowsMax, rowCount - first), scratch);
    }
  };
});
