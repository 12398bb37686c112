// Makes what queries see from a copy of the catalog. A table that has not changed keeps its snapshot.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type ColumnSummary, mergeSummaries } from "../storage/summary.ts";
import { type CatalogCopy, Kind, tableOf } from "./copy.ts";
import { boundaryOf } from "./hybrid.ts";
import { type LogicalTable, logicalTablesOf } from "./logical.ts";
import { membersOf, type Placement, placementsOf } from "./members.ts";
import { isRealtime, typedName, withoutTypeSuffix } from "./names.ts";
import type { Schema } from "./schema.ts";
import type { CatalogSnapshot, NodeSnapshot, SegmentSnapshot, TableSnapshot } from "./snapshot.ts";
import { rangesOf, type SegmentSummary, snapshotOf, type Table } from "./table.ts";
import { isDisabled } from "./table-state.ts";

type HeldSegment = Readonly<{ schema: Schema; placement?: Placement; snapshot: SegmentSnapshot }>;

export class Snapshots {
  private readonly tables = new WeakMap<Table, TableSnapshot>();
  private readonly segments = new WeakMap<SegmentSummary, HeldSegment>();
  /** The tables whose segments have moved since the last snapshot. */
  private readonly moved = new Set<string>();
  private latest?: CatalogSnapshot;

  /** With a `segmentFolder`, this process holds every segment. Without, the cluster's servers do. */
  constructor(
    private readonly catalog: CatalogCopy,
    private readonly segmentFolder?: string,
  ) {
    catalog.onChange((entries) => {
      this.latest = undefined;
      for (const { kind } of entries) this.moved.add(tableOf(kind, Kind.placements) ?? "");
    });
  }

  current(): CatalogSnapshot {
    this.latest ??= this.build();
    return this.latest;
  }

  private build(): CatalogSnapshot {
    const names = [...this.catalog.documents(Kind.table).keys()];
    const tables = new Map(names.map((name) => [name, this.physical(name)]));
    this.moved.clear();
    for (const name of names.filter(isRealtime)) this.addRawName(withoutTypeSuffix(name), this.physical(name), tables);
    for (const logical of logicalTablesOf(this.catalog)) tables.set(logical.name, this.logical(logical));
    return this.segmentFolder ? { tables } : { tables, nodes: nodesOf(this.catalog) };
  }

  /** Without its suffix, a REALTIME table's name means the hybrid table if there is a boundary, and else itself. */
  private addRawName(name: string, realtime: TableSnapshot, tables: Map<string, TableSnapshot>): void {
    const offline = tables.get(name);
    if (offline) tables.set(typedName(name), { ...offline, name: typedName(name) });
    const timeBoundary = offline && boundaryOf(this.catalog, name);
    const brokerTag = realtime.routing?.brokerTag as string;
    const both = timeBoundary && { ...this.logical({ name, members: [name, realtime.name], brokerTag }), timeBoundary };
    tables.set(name, both ?? { ...realtime, name });
  }

  private physical(name: string): TableSnapshot {
    const table = this.catalog.table(name);
    const held = this.moved.has(name) ? undefined : this.tables.get(table);
    const snapshot = held ?? snapshotOf(table, this.segmentsOf(table));
    this.tables.set(table, snapshot);
    return this.withState(snapshot, [name]);
  }

  private withState(snapshot: TableSnapshot, sources: readonly string[]): TableSnapshot {
    return sources.some((name) => isDisabled(this.catalog, name)) ? { ...snapshot, isDisabled: true } : snapshot;
  }

  private segmentsOf({ config, schema, segments }: Table): SegmentSnapshot[] {
    const placements = placementsOf(this.catalog, config.name);
    const types = new Map(schema.fields.map(({ name, type }) => [name, type]));
    return segments.map((segment) => {
      const { name, fileName, rowCount, partition } = segment;
      const placement = placements.get(fileName);
      const held = this.segments.get(segment);
      if (held?.schema === schema && held.placement === placement) return held.snapshot;
      const place = this.segmentFolder
        ? { path: join(this.segmentFolder, fileName) }
        : { path: fileName, replicas: replicasOf(placement) };
      const snapshot = { name, rowCount, partition, ranges: rangesOf(segment, types), ...place };
      this.segments.set(segment, { schema, placement, snapshot });
      return snapshot;
    });
  }

  private logical({ name, members, brokerTag }: Pick<LogicalTable, "name" | "members" | "brokerTag">): TableSnapshot {
    const tables = members.map((member) => this.catalog.table(member));
    const { config } = tables[0];
    const { partitioning, routing } = config.layout;
    const isAlike = tables.every((table) => isDeepStrictEqual(table.config.layout.partitioning, partitioning));
    const layout = {
      ...config.layout,
      routing: { ...routing, brokerTag },
      partitioning: isAlike ? partitioning : undefined,
    };
    const summaries = tables.reduce<ColumnSummary[]>((merged, table) => mergeSummaries(merged, table.summaries), []);
    const segments = members.flatMap((member) => this.physical(member).segments);
    const snapshot = snapshotOf(
      { schema: this.catalog.readSchema(name), config: { ...config, name, isDimension: false, layout }, summaries },
      isAlike ? segments : segments.map((segment) => ({ ...segment, partition: undefined })),
    );
    return this.withState(snapshot, members);
  }
}

/** In the order of their assignment, which is that of the replica groups. */
function replicasOf(placement: Placement | undefined): string[] {
  const { assigned = [], loaded = [] } = placement ?? {};
  return [...new Set([...assigned.filter((id) => loaded.includes(id)), ...loaded])];
}

export function nodesOf(catalog: CatalogCopy): NodeSnapshot[] {
  return membersOf(catalog)
    .filter(({ state }) => state !== "away")
    .map(({ id, role, rpcUrl, tags, isWorker, state }) => {
      return { id, role, rpcUrl, tags, isWorker, isDraining: state === "draining" };
    });
}
