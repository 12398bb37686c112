// The counters of a broker's reply, from the stats of the query's stages.
import type { ErrorData } from "../errors/errors.ts";
import { type Counts, type StageStats, sumOf, totalOf } from "../plan/stats.ts";
import type { QuerySummary } from "../schedule/engine-api.ts";

export const DISTINCT_NEVER_CUT = {
  maxRowsInDistinctReached: false,
  maxRowsWithoutChangeInDistinctReached: false,
  maxExecutionTimeInDistinctReached: false,
};

export function rowsHeldBy(groups: Counts, joins: Counts, windows: Counts) {
  return {
    numGroups: groups.rowsHeld ?? 0,
    maxRowsInJoinReached: Boolean(joins.overflows),
    maxRowsInJoin: joins.rowsHeld ?? 0,
    maxRowsInWindowReached: Boolean(windows.overflows),
    maxRowsInWindow: windows.rowsHeld ?? 0,
  };
}

export function mostRowsOf(stats: readonly StageStats[]): number {
  const operators = stats.flatMap((stage) => stage.operators);
  return operators.reduce((most, { counts }) => Math.max(most, counts.rows ?? 0), 0);
}

/** What both a LEAF and the whole reply say of scans. */
export function scanCounters(counts: Counts) {
  const { segments = 0, segmentsVisited = 0, segmentsProcessed = 0 } = counts;
  return {
    numDocsScanned: counts.rows ?? 0,
    totalDocs: counts.rowsTotal ?? 0,
    numEntriesScannedInFilter: counts.entriesInFilter ?? 0,
    numEntriesScannedPostFilter: counts.entriesPostFilter ?? 0,
    numSegmentsQueried: segments,
    numSegmentsProcessed: segmentsProcessed,
    numSegmentsMatched: counts.segmentsMatched ?? 0,
    numConsumingSegmentsQueried: counts.consumingSegments ?? 0,
    numConsumingSegmentsProcessed: counts.consumingProcessed ?? 0,
    numConsumingSegmentsMatched: counts.consumingMatched ?? 0,
    numSegmentsPrunedByServer: segments - segmentsProcessed,
    numSegmentsPrunedByLimit: segments - segmentsVisited,
    numSegmentsPrunedByValue: segmentsVisited - segmentsProcessed,
  };
}

/**
 * Stages are not split by table type, so all of their time and memory is under `offline`. Encoding rows for a
 * mailbox counts as serializing a response. What Solera never does is 0.
 */
export function countersOf(summary: QuerySummary | undefined, error: ErrorData | undefined) {
  const stats = summary?.stats ?? [];
  const cpuMs = sumOf(stats, "cpuMs");
  const allocatedBytes = sumOf(stats, "allocatedBytes");
  const { cpuMs: sendMs = 0, allocatedBytes: sendBytes = 0 } = totalOf(stats, "send");
  const reducing = stats.filter(({ stageId }) => summary?.reducingStageIds?.includes(stageId));
  const serverCount = summary?.serverCount ?? 0;
  const hasLostServer = serverCount > 0 && error?.code === "unavailable";
  return {
    ...scanCounters(totalOf(stats, "scan")),
    totalDocs: summary?.rowsTotal ?? 0,
    numSegmentsQueried: summary?.segmentsQueried ?? 0,
    numServersQueried: serverCount,
    numServersResponded: serverCount - (hasLostServer ? 1 : 0),
    minConsumingFreshnessTimeMs: 0,
    numSegmentsPrunedByBroker: summary?.segmentsPruned ?? 0,
    numSegmentsPrunedInvalid: 0,
    brokerReduceTimeMs: Math.round(sumOf(reducing, "cpuMs")),
    offlineThreadCpuTimeNs: Math.round(1e6 * (cpuMs - sendMs)),
    realtimeThreadCpuTimeNs: 0,
    offlineSystemActivitiesCpuTimeNs: 0,
    realtimeSystemActivitiesCpuTimeNs: 0,
    offlineResponseSerializationCpuTimeNs: Math.round(1e6 * sendMs),
    realtimeResponseSerializationCpuTimeNs: 0,
    offlineTotalCpuTimeNs: Math.round(1e6 * cpuMs),
    realtimeTotalCpuTimeNs: 0,
    explainPlanNumEmptyFilterSegments: 0,
    explainPlanNumMatchAllFilterSegments: 0,
    traceInfo: {},
    tablesQueried: summary?.tables ?? [],
    offlineThreadMemAllocatedBytes: allocatedBytes - sendBytes,
    realtimeThreadMemAllocatedBytes: 0,
    offlineResponseSerMemAllocatedBytes: sendBytes,
    realtimeResponseSerMemAllocatedBytes: 0,
    offlineTotalMemAllocatedBytes: allocatedBytes,
    realtimeTotalMemAllocatedBytes: 0,
    pools: [],
    rlsFiltersApplied: false,
    groupsTrimmed: false,
  };
}
