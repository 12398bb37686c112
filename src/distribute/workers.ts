// Where a query's intermediate stages may run. Standard placement, brokers as workers and Lite Mode differ only here.
import type { NodeSnapshot } from "../catalog/snapshot.ts";
import { SoleraError } from "../errors/errors.ts";
import type { PlanningContext } from "../plan/query.ts";
import { FIRST_LOCAL_SLOT, type Slot, THIS_NODE } from "../plan/stage.ts";
import type { Settings } from "../settings/settings.ts";
import type { Read } from "./reads.ts";

export type Pool = Readonly<{
  /** Most preferred first. The first is where work that one worker has to do goes. */
  slots: readonly Slot[];
  /** Leaf stages do only what shrinks their own rows, and leave the rest to the pool. */
  isExclusive: boolean;
  /** Where the query's last few rows are merged. */
  lastSlot: Slot;
}>;

export function isLite(settings: Settings): boolean {
  return settings.liteMode && settings.physicalOptimizer && settings.multiStageDialect !== false;
}

export function poolOf(reads: readonly Read[], { catalog, settings, nowMs }: PlanningContext): Pool {
  const readsAnything = reads.some(({ segments }) => segments.length > 0);
  const nodes = readsAnything ? catalog.nodes : undefined;
  if (isLite(settings)) {
    const [nodeId] = nodes && !settings.liteRunsInBroker ? serversFor(reads, nodes, settings, nowMs) : [THIS_NODE];
    const slot = { nodeId, index: 0 };
    return { slots: [slot], isExclusive: true, lastSlot: slot };
  }
  const brokers = nodes ? brokersFor(reads, nodes, settings, nowMs) : [];
  const nodeIds = brokers.length > 0 ? brokers : nodes ? serversFor(reads, nodes, settings, nowMs) : [THIS_NODE];
  const indexes = Array.from({ length: settings.stageParallelism }, (_, index) => index);
  const slots = indexes.flatMap((index) => nodeIds.map((nodeId) => ({ nodeId, index })));
  return {
    slots,
    isExclusive: brokers.length > 0 || settings.stageParallelism > 1,
    // The broker needs those rows anyway, so merging them there saves a hop.
    lastSlot: brokers.length > 0 ? slots[0] : FIRST_LOCAL_SLOT,
  };
}

/** Those that scan come first, since some of the rows are already there. */
function serversFor(
  reads: readonly Read[],
  nodes: readonly NodeSnapshot[],
  settings: Settings,
  turn: number,
): string[] {
  const leafIds = new Set(reads.flatMap(({ byServer }) => [...byServer.keys()]));
  const tenantTags = reads.map(({ table }) => table.routing?.serverTag);
  const staying = nodes.filter(({ role, isDraining }) => role === "server" && !isDraining);
  const leaves = staying.filter(({ id }) => leafIds.has(id));
  const others = staying.filter((node) => !leafIds.has(node.id) && hasAnyTag(node, tenantTags));
  const chosen = [...rotated(leaves, turn), ...(settings.keepsToLeafServers ? [] : rotated(others, turn))];
  return chosen.length > 0 ? chosen : [...leafIds];
}

/** None if the servers are to do the work. */
function brokersFor(
  reads: readonly Read[],
  nodes: readonly NodeSnapshot[],
  settings: Settings,
  turn: number,
): string[] {
  const { brokerIsWorker, usesWorkerBrokers, workerBrokerTag, workerBrokersMax } = settings;
  if (!brokerIsWorker || !usesWorkerBrokers) return [];
  const tags = workerBrokerTag ? [workerBrokerTag] : reads.map(({ table }) => table.routing?.brokerTag);
  const brokers = nodes.filter((node) => node.role === "broker" && node.isWorker && hasAnyTag(node, tags));
  if (brokers.length === 0 && workerBrokerTag) {
    const advice = "Check mseWorkerBrokerTag, or set useBrokerForIntermediateStage = false.";
    throw new SoleraError("unavailable", `No live broker that is a worker has the tag ${workerBrokerTag}. ${advice}`);
  }
  const staying = brokers.filter(({ isDraining }) => !isDraining);
  return rotated(staying, turn).slice(0, workerBrokersMax > 0 ? workerBrokersMax : undefined);
}

/** A table without a tenant may use any node. */
function hasAnyTag({ tags }: NodeSnapshot, wanted: readonly (string | undefined)[]): boolean {
  return wanted.some((tag) => tag === undefined || tags.includes(tag));
}

function rotated(nodes: readonly NodeSnapshot[], turn: number): string[] {
  return nodes.map((_, index) => nodes[(index + turn) % nodes.length].id);
}
