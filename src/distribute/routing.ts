// Which replica serves each segment. A table's route is worked out once for a snapshot and a set of live servers.
import type { NodeSnapshot, SegmentSnapshot, TableSnapshot } from "../catalog/snapshot.ts";
import { SoleraError } from "../errors/errors.ts";
import { type Segments, segmentsByPartition } from "./pruning.ts";

export type SegmentsByServer = ReadonlyMap<string, Segments>;

/** The server of each partition. An empty partition may have none. */
export type Owners = readonly (string | undefined)[];

/** What is kept of a table, for one set of live servers. */
type Known = {
  /** By replica group. A segment with no live replica is left out. */
  routes: Map<number, Readonly<{ serverOf: ReadonlyMap<SegmentSnapshot, string>; all: SegmentsByServer }>>;
  /** By the partitions' owners. */
  partitionRoutes: Map<string, SegmentsByServer>;
  partitionHolders?: readonly (readonly string[] | undefined)[];
  wholeHolders?: ReadonlySet<string>;
};

/** Retries plan without some servers, so a few sets of them are in use at a time. */
const SERVER_SETS_MAX = 4;

const knownByTable = new WeakMap<TableSnapshot, Map<string, Known>>();

export class Router {
  private readonly servers: ReadonlyMap<string, NodeSnapshot>;
  private readonly serversKey: string;

  /** `turn` differs among queries, which spreads them over replica groups. */
  constructor(
    nodes: readonly NodeSnapshot[],
    private readonly turn: number,
  ) {
    this.servers = new Map(nodes.filter(({ role }) => role === "server").map((node) => [node.id, node]));
    this.serversKey = [...this.servers.keys()].join();
  }

  /** One live replica of each of `segments`, which are some or all of the table's. */
  route(table: TableSnapshot, segments: Segments, owners: Owners | undefined): SegmentsByServer {
    const known = this.knownOf(table);
    const isWhole = segments === table.segments;
    if (owners) {
      const group = () => Map.groupBy(segments, ({ partition }) => owners[partition as number] as string);
      return isWhole ? known.partitionRoutes.getOrInsertComputed(owners.join(), group) : group();
    }
    const { serverOf, all } = known.routes.getOrInsertComputed(this.groupOf(table), () => {
      const choose = this.chooser(table);
      const serverOf = new Map<SegmentSnapshot, string>();
      for (const segment of table.segments) {
        const server = choose(segment.replicas ?? [], segment.rowCount);
        if (server !== undefined) serverOf.set(segment, server);
      }
      return { serverOf, all: Map.groupBy(serverOf.keys(), (segment) => serverOf.get(segment) as string) };
    });
    if (isWhole && serverOf.size === segments.length) return all;
    return Map.groupBy(segments, (segment) => serverOf.get(segment) ?? refuse(segment, table));
  }

  /** For tables that are partitioned alike: one server for each partition, if some server holds it of them all. */
  ownersOf(tables: readonly TableSnapshot[]): Owners | undefined {
    if (tables.some((table) => segmentsByPartition(table).has(undefined))) return undefined;
    const holders = tables.map((table) => this.partitionHoldersOf(table));
    const choose = this.chooser(tables[0]);
    const owners: (string | undefined)[] = [];
    for (const partition of holders[0].keys()) {
      const lists = holders.map((byPartition) => byPartition[partition]).filter((list) => list !== undefined);
      const owner = lists.length === 0 ? undefined : choose(lists.reduce(commonIds), 1);
      if (lists.length > 0 && owner === undefined) return undefined;
      owners.push(owner);
    }
    return owners;
  }

  /** The live servers that hold every segment of the table. */
  wholeHoldersOf(table: TableSnapshot): ReadonlySet<string> {
    const known = this.knownOf(table);
    known.wholeHolders ??= new Set(holdersOf(table.segments)?.filter((id) => this.servers.has(id)));
    return known.wholeHolders;
  }

  private partitionHoldersOf(table: TableSnapshot): readonly (readonly string[] | undefined)[] {
    const known = this.knownOf(table);
    known.partitionHolders ??= Array.from({ length: table.partitioning?.count ?? 0 }, (_, partition) =>
      holdersOf(segmentsByPartition(table).get(partition) ?? []),
    );
    return known.partitionHolders;
  }

  /**
   * Picks among the replicas of one load after another. Servers of the table's tenant come first and draining ones last.
   * Among equals it takes that of this query's replica group, or else the one that has been given the least.
   */
  private chooser(table: TableSnapshot): (replicas: readonly string[], load: number) => string | undefined {
    const { routing } = table;
    const group = routing?.selector === "replicaGroup" ? this.groupOf(table) : -1;
    const rankOf = ({ tags, isDraining }: NodeSnapshot) =>
      isDraining ? 4 : routing && !tags.includes(routing.serverTag) ? 2 : 0;
    const servers = new Map(this.servers.values().map((node) => [node.id, { rank: rankOf(node), load: 0 }]));
    return (replicas, load) => {
      let best: { id: string; rank: number; server: { load: number } } | undefined;
      for (const [position, id] of replicas.entries()) {
        const server = servers.get(id);
        if (!server) continue;
        const rank = server.rank - Number(position === group);
        if (!best || (rank - best.rank || server.load - best.server.load) < 0) best = { id, rank, server };
      }
      if (best) best.server.load += load;
      return best?.id;
    };
  }

  private groupOf({ routing, segments }: TableSnapshot): number {
    return routing?.selector === "replicaGroup" ? this.turn % (segments[0]?.replicas?.length || 1) : 0;
  }

  private knownOf(table: TableSnapshot): Known {
    const bySet = knownByTable.getOrInsertComputed(table, () => new Map());
    if (!bySet.has(this.serversKey) && bySet.size >= SERVER_SETS_MAX) bySet.clear();
    return bySet.getOrInsertComputed(this.serversKey, () => ({ routes: new Map(), partitionRoutes: new Map() }));
  }
}

/** The servers that hold all of them. Nothing if there are none to hold. */
function holdersOf(segments: Segments): readonly string[] | undefined {
  let holders = segments.length > 0 ? (segments[0].replicas ?? []) : undefined;
  for (let index = 1; holders?.length && index < segments.length; index++) {
    holders = commonIds(holders, segments[index].replicas ?? []);
  }
  return holders;
}

function commonIds(left: readonly string[], right: readonly string[]): readonly string[] {
  return left.filter((id) => right.includes(id));
}

function refuse({ name, replicas = [] }: SegmentSnapshot, table: TableSnapshot): never {
  const cause = replicas.length > 0 ? `it is held only by ${replicas.join(", ")}` : "no server has loaded it";
  throw new SoleraError("unavailable", `Segment ${name} of table ${table.name} has no live replica: ${cause}.`);
}
