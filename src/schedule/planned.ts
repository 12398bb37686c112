// What the main thread is told of a query once it is planned.
import type { CatalogSnapshot, TableSnapshot } from "../catalog/snapshot.ts";
import { scansIn } from "../distribute/fragment.ts";
import { leafLimitIn } from "../distribute/lite.ts";
import { filteredScansIn } from "../distribute/reads.ts";
import { isLite } from "../distribute/workers.ts";
import type { Scan } from "../plan/plan.ts";
import type { PlanningContext, Query } from "../plan/query.ts";
import { runsInOneSlot, type Stage, THIS_NODE } from "../plan/stage.ts";
import { explainColumns } from "./explain.ts";
import type { Planned } from "./messages.ts";

export function describePlanned(
  query: Query,
  stages: readonly Stage[],
  context: PlanningContext,
  { options, admission }: Pick<Planned, "options" | "admission">,
): Planned {
  const { catalog, settings } = context;
  const isAnalyzed = query.explain === "analyze";
  const tableOf = (name: string) => catalog.tables.get(name) as TableSnapshot;
  const scans = [...filteredScansIn(query.plan).keys()];
  const scanned = scans.map(({ table }) => tableOf(table));
  const names = [...new Set(scanned.map(({ name }) => name))];
  const segmentsTotal = scanned.reduce((total, { segments }) => total + segments.length, 0);
  const segmentsQueried = catalog.nodes ? segmentCountOf(stages) : segmentsTotal;
  const read = query.tables ?? names;
  const planned: Planned = {
    columns: (isAnalyzed ? explainColumns(context) : query.columns).map(({ name, type }) => ({ name, type })),
    options,
    summary: {
      multiStage: settings.multiStageDialect !== false,
      tables: read,
      rowsTotal: scanned.reduce((total, { rowCount }) => total + rowCount, 0),
      rowsScanned: 0,
      stats: [],
      reducingStageIds:
        catalog.nodes && stages.filter(({ workers }) => workers[0].slot.nodeId === THIS_NODE).map(({ id }) => id),
      serverCount: serverCountOf(stages, catalog),
      workerCounts: workerCountsOf(stages),
      segmentsQueried,
      segmentsPruned: segmentsTotal - segmentsQueried,
      liteLeafRowsMax: isLite(settings) ? leafLimitIn(stages) : undefined,
    },
  };
  if (runsInOneSlot(stages) && !isAnalyzed && !admission) return planned;
  // A cluster's scans name their own segments, and a table may have a million.
  const listed = (table: TableSnapshot) => (catalog.nodes ? { ...table, segments: [] } : table);
  const tables = new Map(names.map((name) => [name, withColumnsOf(scans, listed(tableOf(name)))]));
  return { ...planned, isAnalyzed, admission, dispatch: { stages, catalog: { tables } } };
}

/** Every slot is sent the tables, whose statistics would otherwise outweigh the plan. */
function withColumnsOf(scans: readonly Scan[], table: TableSnapshot): TableSnapshot {
  const read = new Set(scans.flatMap(({ columns }) => columns.map(({ name }) => name)));
  return { ...table, columns: table.columns.filter(({ name }) => read.has(name)) };
}

function serverCountOf(stages: readonly Stage[], { nodes }: CatalogSnapshot): number {
  if (!nodes) return 1;
  const used = new Set(stages.flatMap(({ workers }) => workers.map(({ slot }) => slot.nodeId)));
  return nodes.filter(({ id, role }) => role === "server" && used.has(id)).length;
}

function workerCountsOf(stages: readonly Stage[]): number[] {
  const counts = new Array<number>(Math.max(...stages.map(({ id }) => id)) + 1).fill(0);
  for (const { id, workers } of stages) counts[id] = workers.length;
  return counts;
}

/** Workers that each read all of a table share one list of its segments, which counts once. */
function segmentCountOf(stages: readonly Stage[]): number {
  let count = 0;
  for (const { workers } of stages) {
    const scans = workers.map(({ plan }) => scansIn(plan));
    for (const position of scans[0].keys()) {
      for (const segments of new Set(scans.map((own) => own[position].segments))) count += segments?.length ?? 0;
    }
  }
  return count;
}
