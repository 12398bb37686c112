// The stats of a query's stages as Pinot's `stageStats` tree, whose root is the broker's mailbox.
import manifest from "../../package.json" with { type: "json" };
import type { OperatorStats, StageStats } from "../plan/stats.ts";
import type { QuerySummary } from "../schedule/engine-api.ts";
import type { Settings } from "../settings/settings.ts";
import { scanCounters } from "./counters.ts";

/** Clients' JSON readers refuse documents that nest much deeper. */
const DEPTH_MAX = 200;

const TYPES: Readonly<Record<OperatorStats["kind"], string>> = {
  send: "MAILBOX_SEND",
  shared: "MAILBOX_RECEIVE",
  scan: "LEAF",
  values: "LITERAL",
  filter: "FILTER",
  project: "TRANSFORM",
  join: "HASH_JOIN",
  aggregate: "AGGREGATE",
  window: "WINDOW",
  sort: "SORT_OR_LIMIT",
  limit: "SORT_OR_LIMIT",
  union: "UNION",
  unnest: "UNNEST",
};

/** A node, with the time and memory of all that its stage does up to it. */
type Subtree = Readonly<{ node: object; timeMs: number; bytes: number; depth: number }>;

export function stageStatsOf({ stats }: QuerySummary, settings: Settings): object {
  const hasOneRelease = stats.every(({ versions }) => versions.every((version) => version === manifest.version));
  const allowed = stats.filter(({ mode }) => mode === "ALWAYS" || (mode === "SAFE" && hasOneRelease));
  const stages = new Map(allowed.map((stage) => [stage.stageId, stage]));
  const shownIds = new Set<number>();

  function stageTree(stageId: number): Subtree {
    const stage = stages.get(stageId);
    if (!stage) return emptyStage(stageId, "No stats came from this stage.");
    if (shownIds.has(stageId)) return emptyStage(stageId, "This spooled stage is shown under its first reader.");
    shownIds.add(stageId);
    // Backwards, each operator finds its inputs on top of the stack.
    const stack: Subtree[] = [];
    for (const operator of stage.operators.toReversed()) {
      stack.push(subtree(operator, stack.splice(stack.length - operator.inputCount).reverse(), stage));
    }
    return stack[0];
  }

  function subtree(operator: OperatorStats, inputs: readonly Subtree[], stage: Stage): Subtree {
    const { kind, counts, senderId } = operator;
    const ownMs = (counts.cpuMs ?? 0) + (kind === "send" || kind === "shared" ? (counts.waitMs ?? 0) : 0);
    const timeMs = inputs.reduce((total, input) => total + input.timeMs, ownMs);
    const bytes = inputs.reduce((total, input) => total + input.bytes, counts.allocatedBytes ?? 0);
    const shown = operator.strategy === "semi" && settings.hidesPipelineBreakers ? inputs.slice(0, 1) : inputs;
    const children = senderId === undefined ? shown : [stageTree(senderId)];
    const node = {
      type: operator.strategy === "lookup" ? "LOOKUP_JOIN" : TYPES[kind],
      executionTimeMs: Math.round(timeMs),
      emittedRows: counts.rows ?? 0,
      allocatedMemoryBytes: bytes || undefined,
      ...particularsOf(operator, stage, stages.get(senderId ?? 0)),
      parallelism: stage.workerCount,
      clockTimeMs: Math.round(timeMs / stage.workerCount),
      selfExecutionTimeMs: Math.round(ownMs) || undefined,
      selfClockTimeMs: Math.round(ownMs / stage.workerCount) || undefined,
      selfAllocatedMB: Math.round((counts.allocatedBytes ?? 0) / 2 ** 20) || undefined,
      children: children.length > 0 ? children.map((child) => child.node) : undefined,
    };
    return { node, timeMs, bytes, depth: children.reduce((most, child) => Math.max(most, child.depth), 0) + 1 };
  }

  const { rows, bytes, messages } = stats.find(({ stageId }) => stageId === 1)?.operators[0].counts ?? {};
  const receive = { kind: "shared", inputCount: 0, senderId: 1, counts: { rows, bytes, messages } } as const;
  const root = subtree(receive, [], { stageId: 0, workerCount: 1, receiverCount: 0 });
  return root.depth > DEPTH_MAX ? { error: `The plan is more than ${DEPTH_MAX} operators deep.` } : root.node;
}

/** By stage, how many workers' stats have come. The broker's own stage has no entry. */
export function coverageOf({ stats, workerCounts }: QuerySummary): (object | null)[] {
  return Array.from(workerCounts, (workerCount, stageId) => {
    const responded = stats.find((stage) => stage.stageId === stageId)?.workerCount ?? 0;
    return workerCount ? { responded, mergeFailed: 0, missing: workerCount - responded } : null;
  });
}

type Stage = Pick<StageStats, "stageId" | "workerCount" | "receiverCount">;

/** The keys of one type of node. As in Pinot, most are left out when zero or false. */
function particularsOf(operator: OperatorStats, stage: Stage, sender: Stage | undefined): object {
  const { rowsHeld, bytes = 0, messages, cpuMs = 0, waitMs = 0, overflows, warnings } = operator.counts;
  const [isCut, waitedMs] = [Boolean(overflows), Math.round(waitMs)];
  switch (operator.kind) {
    case "send":
      return {
        stage: stage.stageId,
        serializedBytes: bytes,
        serializationTimeMs: Math.round(cpuMs),
        ...present({ fanOut: stage.receiverCount, rawMessages: messages }),
      };
    case "shared":
      return present({
        fanIn: sender?.workerCount,
        rawMessages: messages,
        deserializedBytes: bytes,
        deserializationTimeMs: Math.round(cpuMs),
        upstreamWaitMs: waitedMs,
      });
    case "scan":
      return present({
        table: operator.table,
        ...scanCounters(operator.counts),
        threadCpuTimeNs: Math.round(1e6 * cpuMs),
      });
    case "join":
      return present({ maxRowsInJoinReached: isCut, maxRowsInJoin: rowsHeld });
    case "window":
      return present({ maxRowsInWindowReached: isCut, maxRowsInWindow: rowsHeld });
    case "aggregate":
      return present({
        numGroupsLimitReached: isCut,
        numGroupsWarningLimitReached: Boolean(warnings),
        numGroups: rowsHeld,
      });
    case "sort":
    case "limit":
      return { requireSort: operator.kind === "sort" };
    default:
      return {};
  }
}

function present(fields: Record<string, unknown>): object {
  const kept: Record<string, unknown> = {};
  for (const name in fields) if (fields[name]) kept[name] = fields[name];
  return kept;
}

function emptyStage(stage: number, description: string): Subtree {
  return { node: { type: "EMPTY_MAILBOX_SEND", stage, description }, timeMs: 0, bytes: 0, depth: 1 };
}
