// What the main thread is told of a query once it is planned.
import type { CatalogSnapshot, TableSnapshot } from "../catalog/snapshot.ts";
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
      stats: [],
      serverCount: serverCountOf(stages, catalog),
      workerCounts: workerCountsOf(stages),
      segmentsQueried: segments.length,
    },
  };
  const isAnalyzed = query.explain === "analyze";
  if (runsInOneSlot(stages) && !isAnalyzed) return planned;
  // A cluster's scans name their own segments, and a table may have a million.
  const listed = (table: TableSnapshot) => (catalog.nodes ? { ...table, segments: [] } : table);
  const tables = new Map(names.map((name) => [name, listed(tableOf(name))]));
  return { ...planned, isAnalyzed, dispatch: { stages, catalog: { tables } } };
}

function serverCountOf(stages: readonly Stage[], { nodes }: CatalogSnapshot): number {
  const used = new Set(stages.flatMap(({ workers }) => workers.map(({ slot }) => slot.nodeId)));
  return nodes ? nodes.filter(({ id, role }) => role === "server" && used.has(id)).length : 1;
}

function workerCountsOf(stages: readonly Stage[]): number[] {
  const counts = new Array<number>(Math.max(...stages.map(({ id }) => id)) + 1).fill(0);
  for (const { id, workers } of stages) counts[id] = workers.length;
  return counts;
}

function scansIn(plan: Plan): Scan[] {
  return plan.kind === "scan" ? [plan] : ownInputsOf(plan).flatMap(scansIn);
}
