// What each scan of a query reads, and on which servers.
import type { Partitioning, SegmentSnapshot, TableSnapshot } from "../catalog/snapshot.ts";
import type { Expression } from "../plan/expression.ts";
import { inputsOf, type Plan, type Scan } from "../plan/plan.ts";
import type { PlanningContext } from "../plan/query.ts";
import { THIS_NODE } from "../plan/stage.ts";
import { prunesSegments, segmentsPassing } from "./pruning.ts";
import { type Owners, Router, type SegmentsByServer } from "./routing.ts";

export type Read = Readonly<{
  table: TableSnapshot;
  /** Those that pruning leaves. */
  segments: readonly SegmentSnapshot[];
  byServer: SegmentsByServer;
  /** Where each partition is read, if none is split among servers. */
  owners?: Owners;
  /** Whether this node could read all of the table by itself. */
  isWholeOn(nodeId: string): boolean;
}>;

export function readsOf(plan: Plan, context: PlanningContext): ReadonlyMap<Scan, Read> {
  const { nodes } = context.catalog;
  const scans = [...filteredScansIn(plan)];
  const router = nodes && new Router(nodes, context.nowMs);
  const owners = router && ownersByTable(new Set(scans.map(([scan]) => tableOf(scan, context))), router);
  return new Map(
    scans.map(([scan, condition]): [Scan, Read] => {
      const table = tableOf(scan, context);
      const segments = segmentsRead(scan, condition, context);
      const byServer = router?.route(table, segments, owners?.get(table)) ?? new Map([[THIS_NODE, segments]]);
      const isWholeOn = (nodeId: string) => router?.wholeHoldersOf(table).has(nodeId) ?? true;
      return [scan, { table, segments, byServer, owners: owners?.get(table), isWholeOn }];
    }),
  );
}

/** Each scan with the filter right above it. Those of a shared subplan are listed once. */
export function filteredScansIn(plan: Plan): Map<Scan, Expression | undefined> {
  const scans = new Map<Scan, Expression | undefined>();
  const sharedIds = new Set<number>();
  const visit = (node: Plan, condition?: Expression): void => {
    if (node.kind === "scan") scans.set(node, condition);
    if (node.kind === "shared") {
      if (sharedIds.has(node.sharedId)) return;
      sharedIds.add(node.sharedId);
    }
    for (const input of inputsOf(node)) visit(input, node.kind === "filter" ? node.condition : undefined);
  };
  visit(plan);
  return scans;
}

/** The same text for partitionings that put equal values in the same partition. */
export function partitioningKey({ functionName, count, functionConfig }: Partitioning): string {
  const name = functionName.toLowerCase().replace(/^murmur2$/, "murmur");
  return JSON.stringify({
    functionName: name,
    count,
    functionConfig: Object.fromEntries(Object.entries(functionConfig).sort()),
  });
}

function segmentsRead(
  scan: Scan,
  condition: Expression | undefined,
  context: PlanningContext,
): readonly SegmentSnapshot[] {
  const table = tableOf(scan, context);
  return condition && prunesSegments(context.settings) ? segmentsPassing(condition, scan, table) : table.segments;
}

/** Tables that are partitioned alike are routed together where they can be, so that their joins need no exchange. */
function ownersByTable(tables: ReadonlySet<TableSnapshot>, router: Router): Map<TableSnapshot, Owners | undefined> {
  const owners = new Map<TableSnapshot, Owners | undefined>();
  const keyOf = ({ partitioning }: TableSnapshot) => partitioning && partitioningKey(partitioning);
  for (const [key, alike] of Map.groupBy(tables, keyOf)) {
    if (key === undefined) continue;
    const common = alike.length > 1 ? router.ownersOf(alike) : undefined;
    for (const table of alike) owners.set(table, common ?? router.ownersOf([table]));
  }
  return owners;
}

function tableOf(scan: Scan, { catalog }: PlanningContext): TableSnapshot {
  return catalog.tables.get(scan.table) as TableSnapshot;
}
