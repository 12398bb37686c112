// EXPLAIN: a query whose rows describe another's stages, in the columns that Pinot uses.
import { type DataType, INT, STRING, type Value } from "../columns/types.ts";
import { describeStages } from "../distribute/describe.ts";
import { distribute } from "../distribute/stages.ts";
import { SoleraError } from "../errors/errors.ts";
import { fieldOf } from "../expressions/batch.ts";
import { countOf } from "../memory/counter.ts";
import { discardingSink, type Measurement, measuring } from "../operators/measure.ts";
import type { Steps } from "../operators/operator.ts";
import { drain } from "../operators/pipeline.ts";
import type { Plan } from "../plan/plan.ts";
import type { PlanningContext, Query } from "../plan/query.ts";
import { runsInOneSlot } from "../plan/stage.ts";
import type { SlotExecution } from "./execution.ts";

export function* explain(query: Query, sql: string, context: PlanningContext, execution: SlotExecution): Steps<Query> {
  const stages = distribute(query, context);
  const measurements = new Map<Plan, Measurement>();
  if (query.explain === "analyze") {
    if (!runsInOneSlot(stages))
      throw new SoleraError("unsupported", "EXPLAIN ANALYZE needs a query that runs in one process.");
    execution.stages = stages;
    const root = stages[stages.length - 1];
    const measured = measuring(execution, execution.open, measurements);
    const rows = yield* measured.open(root.workers[0].plan, { columns: new Set(root.columnIds), filters: [] });
    yield* drain(rows, discardingSink(query.columns.map(({ id }) => fieldOf(rows.fields, id))), execution);
  }

  const segmentCountOf = (table: string) => context.catalog.tables.get(table)?.segments.length ?? 0;
  const lines = describeStages(stages, {
    segmentCountOf: query.explain === "implementation" ? segmentCountOf : undefined,
    annotate: (plan) => noteOn(measurements.get(plan)),
  });
  if (context.settings.multiStageDialect === false) {
    return tableOf({ Operator: STRING, Operator_Id: INT, Parent_Id: INT }, asOperators(lines), context);
  }
  return tableOf({ SQL: STRING, PLAN: STRING }, [[sql, `Execution Plan\n${lines.join("\n")}\n`]], context);
}

function noteOn(measurement: Measurement | undefined): string | undefined {
  if (!measurement) return undefined;
  return `actual ${countOf(measurement.rows)} rows, ${(countOf(measurement.microseconds) / 1000).toFixed(2)} ms`;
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
