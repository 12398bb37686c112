// EXPLAIN: a query whose rows describe another's stages, in the columns that Pinot uses.
import { type DataType, INT, STRING, type Value } from "../columns/types.ts";
import { distribute } from "../distribute/stages.ts";
import { SoleraError } from "../errors/errors.ts";
import { fieldOf } from "../expressions/batch.ts";
import { countOf } from "../memory/counter.ts";
import { discardingSink, type Measurement, measuring } from "../operators/measure.ts";
import type { Steps } from "../operators/operator.ts";
import { drain } from "../operators/pipeline.ts";
import { formatPlan } from "../plan/format.ts";
import type { Plan } from "../plan/plan.ts";
import type { PlanningContext, Query } from "../plan/query.ts";
import { runsInOneSlot, type Stage } from "../plan/stage.ts";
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

  const showsWorkers = query.explain === "implementation";
  const annotate = (plan: Plan) => noteOn(plan, measurements.get(plan), showsWorkers ? context : undefined);
  const lines = ["Stage 0: the broker streams the rows of stage 1 to the client"];
  for (const stage of stages.toSorted((left, right) => left.id - right.id)) {
    lines.push(headingOf(stage, showsWorkers ? execution.threadCount : undefined));
    const text = formatPlan(stage.workers[0].plan, annotate).trimEnd();
    for (const line of text.split("\n")) lines.push(`  ${line}`);
  }
  if (context.settings.multiStageDialect === false) {
    return tableOf({ Operator: STRING, Operator_Id: INT, Parent_Id: INT }, asOperators(lines), context);
  }
  return tableOf({ SQL: STRING, PLAN: STRING }, [[sql, `Execution Plan\n${lines.join("\n")}\n`]], context);
}

function headingOf({ id, output }: Stage, threadCount: number | undefined): string {
  const exchange = output.kind === "broker" ? "singleton exchange to stage 0" : "spooled once for all its readers";
  if (threadCount === undefined) return `Stage ${id}: ${exchange}`;
  const mailbox = output.kind === "broker" ? "a mailbox with byte credits" : "a mailbox that keeps its rows";
  return `Stage ${id}: ${exchange}; 1 worker in this process on up to ${threadCount} threads, sending to ${mailbox}`;
}

function noteOn(
  plan: Plan,
  measurement: Measurement | undefined,
  placement: PlanningContext | undefined,
): string | undefined {
  const notes: string[] = [];
  if (plan.kind === "shared") notes.push(`from stage ${plan.sharedId}`);
  if (plan.kind === "scan" && placement)
    notes.push(`${placement.catalog.tables.get(plan.table)?.segments.length} segments`);
  if (measurement) {
    notes.push(
      `actual ${countOf(measurement.rows)} rows`,
      `${(countOf(measurement.microseconds) / 1000).toFixed(2)} ms`,
    );
  }
  return notes.length > 0 ? notes.join(", ") : undefined;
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
