// What the main thread is told of a query once it is planned.
import type { TableSnapshot } from "../catalog/snapshot.ts";
import type { Plan, Scan } from "../plan/plan.ts";
import type { PlanningContext, Query } from "../plan/query.ts";
import { ownInputsOf } from "../plan/rewrite.ts";
import { runsInOneSlot, type Stage } from "../plan/stage.ts";
import type { Planned } from "./messages.ts";

export function describePlanned(
  query: Query,
  stages: readonly Stage[],
  { catalog, settings }: PlanningContext,
): Planned {
  const tableOf = (name: string) => catalog.tables.get(name) as TableSnapshot;
  const scans = stages.flatMap(({ workers }) => workers.flatMap(({ plan }) => scansIn(plan)));
  const segments = scans.flatMap((scan) => scan.segments ?? tableOf(scan.table).segments);
  const names = [...new Set(scans.map(({ table }) => table))];
  const planned: Planned = {
    columns: { kind: "columns", columns: query.columns.map(({ name, type }) => ({ name, type })), settings },
    summary: {
      multiStage: settings.multiStageDialect !== false,
      tables: names,
      rowsTotal: segments.reduce((total, segment) => total + segment.rowCount, 0),
      rowsScanned: 0,
      segmentsQueried: segments.length,
    },
  };
  if (runsInOneSlot(stages)) return planned;
  // A cluster's scans name their own segments, and a table may have a million.
  const listed = (table: TableSnapshot) => (catalog.nodes ? { ...table, segments: [] } : table);
  const tables = new Map(names.map((name) => [name, listed(tableOf(name))]));
  return { ...planned, dispatch: { stages, catalog: { tables } } };
}

function scansIn(plan: Plan): Scan[] {
  return plan.kind === "scan" ? [plan] : ownInputsOf(plan).flatMap(scansIn);
}
