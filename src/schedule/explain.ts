// EXPLAIN: a query whose rows describe another's stages, in the columns that Pinot uses.
import { INT, STRING, type Value } from "../columns/types.ts";
import { describeStages } from "../distribute/describe.ts";
import { distribute } from "../distribute/stages.ts";
import { type Column, conjunctsOf } from "../plan/expression.ts";
import { comparisonOf, usableIndexes } from "../plan/indexes.ts";
import type { Plan } from "../plan/plan.ts";
import type { PlanningContext, Query } from "../plan/query.ts";
import { measurementsOf } from "./analysis.ts";
import type { QueryRequest } from "./engine-api.ts";

export function explain(
  query: Query,
  { sql, analysis }: Pick<QueryRequest, "sql" | "analysis">,
  context: PlanningContext,
): Query {
  const stages = analysis?.stages ?? distribute(query, context);
  const measurements = measurementsOf(analysis);
  const segmentCountOf = (table: string) => context.catalog.tables.get(table)?.segments.length ?? 0;
  const lines = describeStages(stages, {
    segmentCountOf: query.explain === "implementation" ? segmentCountOf : undefined,
    annotate: (plan) => [indexesOf(plan, context), measurements.get(plan)].filter(Boolean).join(", "),
  });
  const isMultiStage = context.settings.multiStageDialect !== false;
  const rows = isMultiStage ? [[sql, `Execution Plan\n${lines.join("\n")}\n`]] : asOperators(lines);
  const columns = explainColumns(context);
  return { plan: { kind: "values", columns, rows }, columns, tables: query.tables };
}

export function explainColumns({ settings, ids }: PlanningContext): Column[] {
  const types =
    settings.multiStageDialect === false
      ? { Operator: STRING, Operator_Id: INT, Parent_Id: INT }
      : { SQL: STRING, PLAN: STRING };
  return Object.entries(types).map(([name, type]) => ids.create(name, type));
}

/** Those that a filter on a scan can use. Each segment still chooses between one of them and a plain scan. */
function indexesOf(plan: Plan, { catalog, settings }: PlanningContext): string | undefined {
  if (plan.kind !== "filter" || plan.input.kind !== "scan") return undefined;
  const { table: tableName, columns } = plan.input;
  const table = catalog.tables.get(tableName);
  const indexes = table && usableIndexes(table, settings);
  const notes = conjunctsOf(plan.condition).flatMap((term) => {
    const comparison = comparisonOf(term);
    const name = columns.find(({ id }) => id === comparison?.column.id)?.name ?? "";
    const kinds = indexes?.get(name)?.filter((kind) => kind !== "bloom" || comparison?.isEquality) ?? [];
    return kinds.length > 0 ? `${kinds.join(" and ")} index on ${name}` : [];
  });
  return [...new Set(notes)].join(", ");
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
