// EXPLAIN: a query whose rows describe another's stages, in the columns that Pinot uses.
import { type DataType, INT, STRING, type Value } from "../columns/types.ts";
import { describeStages } from "../distribute/describe.ts";
import { distribute } from "../distribute/stages.ts";
import type { PlanningContext, Query } from "../plan/query.ts";
import { measurementsOf } from "./analysis.ts";
import type { QueryRequest } from "./engine-api.ts";

export function explain(query: Query, { sql, analysis }: QueryRequest, context: PlanningContext): Query {
  const stages = analysis?.stages ?? distribute(query, context);
  const measurements = measurementsOf(analysis);
  const segmentCountOf = (table: string) => context.catalog.tables.get(table)?.segments.length ?? 0;
  const lines = describeStages(stages, {
    segmentCountOf: query.explain === "implementation" ? segmentCountOf : undefined,
    annotate: (plan) => measurements.get(plan),
  });
  if (context.settings.multiStageDialect === false) {
    return tableOf({ Operator: STRING, Operator_Id: INT, Parent_Id: INT }, asOperators(lines), context);
  }
  return tableOf({ SQL: STRING, PLAN: STRING }, [[sql, `Execution Plan\n${lines.join("\n")}\n`]], context);
}

/** The SSE dialect has a row for each line, which names its parent in place of indenting. */
function asOperators(lines: readonly string[]): Value[][] {
  const ancestors: { id: number; indent: number }[] = [];
  return lines.map((line, id) => {
    const indent = id === 0 ? -1 : line.length - line.trimStart().length;
    while (ancestors.length > 0 && ancestors[ancestors.length - 1].indent >= indent) ancestors.pop();
    const parentId = ancestors.at(-1)?.id ?? -1;
    ancestors.push({ id, indent });
    return [line.trimStart(), id, parentId];
  });
}

function tableOf(types: Record<string, DataType>, rows: Value[][], { ids }: PlanningContext): Query {
  const columns = Object.entries(types).map(([name, type]) => ids.create(name, type));
  return { plan: { kind: "values", columns, rows }, columns };
}
