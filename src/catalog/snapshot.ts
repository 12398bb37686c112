// What a query knows of the tables: plain, immutable data that is posted to every worker.
import type { DataType, Value } from "../columns/types.ts";
import type { Indexes } from "../storage/format.ts";

export type CatalogSnapshot = Readonly<{
  /** By name: `table` in the default database, else `database.table`. */
  tables: ReadonlyMap<string, TableSnapshot>;
  /** The live servers and brokers of a cluster. Without them, this process holds every segment. */
  nodes?: readonly NodeSnapshot[];
}>;

export type NodeSnapshot = Readonly<{
  /** As Pinot names instances: `Server_host_port`. */
  id: string;
  role: "server" | "broker";
  /** Where it serves the Connect services between nodes. */
  rpcUrl: string;
  tags: readonly string[];
  /** It runs stages: every server does, and a broker that is set up as a worker. */
  isWorker: boolean;
  /** It is about to leave, and gets only the work that no other node can do. */
  isDraining: boolean;
}>;

export type TableSnapshot = Readonly<{
  name: string;
  /** In the order of `SELECT *`. */
  columns: readonly ColumnSnapshot[];
  rowCount: number;
  segments: readonly SegmentSnapshot[];
  /** As declared. Nothing enforces it, so a plan may not rely on it. */
  primaryKey: readonly string[];
  isDimension: boolean;
  /** It, or a table that it is read from, has been closed to queries. */
  isDisabled?: boolean;
  partitioning?: Partitioning;
  routing?: Routing;
  /** As declared. A segment that is older than the declaration has none until it is reloaded. */
  indexes?: Indexes;
  /** Of a hybrid table, which is read from the two that have its name and a type suffix. */
  timeBoundary?: TimeBoundary;
}>;

/** The last time that is read from a hybrid table's offline half. */
export type TimeBoundary = Readonly<{ column: string; format: string; epochMs: number }>;

/** As in Pinot's `segmentPartitionConfig`. */
export type Partitioning = Readonly<{
  column: string;
  functionName: string;
  count: number;
  functionConfig: Readonly<Record<string, string>>;
}>;

export type Routing = Readonly<{
  /** Pinot's `instanceSelectorType`. */
  selector: "balanced" | "replicaGroup";
  /** The tags of the table's tenants, such as `DefaultTenant_OFFLINE`. */
  serverTag: string;
  brokerTag: string;
}>;

export type ColumnSnapshot = Readonly<{
  name: string;
  /** A decimal is fixed-point when every segment's values fit one precision and scale. */
  type: DataType;
  /** What a missing value reads as when nulls are not shown. */
  standIn: Value;
  /** The field declares `defaultNullValue`. */
  declaresStandIn: boolean;
  /** The field declares `notNull`. */
  notNull: boolean;
  statistics: ColumnStatistics;
}>;

/** Over all segments. All but `distinctCount` are exact, and answers depend on them. */
type ColumnStatistics = Readonly<{
  nullCount: number;
  distinctCount: number;
  /** Of the values that are not NULL, for the integer and double kinds. NaN is the largest double. */
  min?: Value;
  max?: Value;
  /** The sum of the segments' dictionary sizes, if every segment that has the column has a dictionary for it. */
  dictionaryEntries?: number;
}>;

/** A path is never used again for other content, so it can key a cache. */
export type SegmentSnapshot = Readonly<{
  name: string;
  /** In a cluster, just the file's name, until the server that reads it puts its own folder in front. */
  path: string;
  rowCount: number;
  /** In a cluster, the ids of the servers that have it loaded. */
  replicas?: readonly string[];
  /** The one partition that all its rows belong to, if the table has `partitioning` and they do. */
  partition?: number;
  /** The least and greatest value of its columns, where they are known, for pruning. */
  ranges?: Readonly<Record<string, readonly [Value, Value]>>;
}>;
