// The part of a table config that says where its segments go: copies, tenants, replica groups and partitions.
import type { Properties } from "./properties.ts";
import type { Partitioning, Routing } from "./snapshot.ts";

export const DEFAULT_TENANT = "DefaultTenant";

const SELECTORS = ["BALANCED", "REPLICAGROUP", "STRICTREPLICAGROUP", "MULTISTAGEREPLICAGROUP"] as const;

export type TableLayout = Readonly<{
  /** How many servers hold each segment, where there are that many. */
  replication: number;
  /** The servers form `replication` groups, each with one whole copy. */
  hasReplicaGroups: boolean;
  routing: Routing;
  partitioning?: Partitioning;
}>;

/** `segments` and `indexes` are the config's `segmentsConfig` and `tableIndexConfig`. */
export function readLayout(
  config: Properties,
  segments: Properties,
  indexes: Properties,
  type: "OFFLINE" | "REALTIME",
): TableLayout {
  const tenants = config.object("tenants");
  const selector = config.object("routing").choice("instanceSelectorType", SELECTORS) ?? "BALANCED";
  const isRealtime = type === "REALTIME";
  const assignment = config.object("instanceAssignmentConfigMap").object(isRealtime ? "CONSUMING" : "OFFLINE");
  const groups = assignment.object("replicaGroupPartitionConfig");
  const isGroupBased = groups.boolean("replicaGroupBased") ?? false;
  const replication =
    (isRealtime ? segments.count("replicasPerPartition") : undefined) ?? segments.count("replication") ?? 1;
  return {
    replication: (isGroupBased ? groups.count("numReplicaGroups") : undefined) ?? replication,
    hasReplicaGroups: isGroupBased || selector !== "BALANCED",
    routing: {
      selector: selector === "BALANCED" ? "balanced" : "replicaGroup",
      serverTag: `${tenants.text("server") || DEFAULT_TENANT}_${type}`,
      brokerTag: `${tenants.text("broker") || DEFAULT_TENANT}_BROKER`,
    },
    partitioning: readPartitioning(indexes.object("segmentPartitionConfig").object("columnPartitionMap")),
  };
}

/** Of the first column. Any others are reported as unrecognized. */
function readPartitioning(columns: Properties): Partitioning | undefined {
  const [column] = Object.keys(columns.json);
  if (column === undefined) return undefined;
  const partitioning = columns.object(column);
  const count = partitioning.count("numPartitions");
  if (!count) throw partitioning.invalid(`the partitioning of ${column} needs numPartitions`);
  const options = partitioning.object("functionConfig");
  const functionConfig = Object.fromEntries(Object.keys(options.json).map((key) => [key, String(options.value(key))]));
  return { column, functionName: partitioning.requiredText("functionName"), count, functionConfig };
}
