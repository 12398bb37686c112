// The metrics of a node that runs stages: the work that it has done, and the memory that it holds.
import { mailboxGauges } from "../mailbox/gauges.ts";
import { type StageStats, sumOf, totalOf } from "../plan/stats.ts";
import type { Engine } from "../schedule/engine-api.ts";
import type { Settings } from "../settings/settings.ts";
import { Meter } from "./instruments.ts";
import type { Metrics } from "./metrics.ts";

/** A query's slots on one node end within this many other queries of each other. */
const RECENT_QUERY_COUNT = 1024;

type Row = readonly [
  serverName: string,
  mseName: string,
  help: string,
  amount: (stats: readonly StageStats[]) => number | undefined,
];

const WORK: readonly Row[] = [
  [
    "mseOpchainsCompleted",
    "opchainsCompleted",
    "Stage workers that have ended.",
    (stats) => stats.reduce((total, stage) => total + stage.workerCount, 0),
  ],
  ["mseCpuExecutionTimeMs", "cpuExecutionTimeMs", "Time that operators ran.", (stats) => sumOf(stats, "cpuMs")],
  [
    "mseMemoryAllocatedBytes",
    "memoryAllocatedBytes",
    "Memory that operators took.",
    (stats) => sumOf(stats, "allocatedBytes"),
  ],
  ["mseEmittedRows", "emittedRows", "Rows that stages sent.", (stats) => totalOf(stats, "send").rows],
  [
    "hashJoinTimesMaxRowsReached",
    "hashJoinTimesMaxRowsReached",
    "Joins that met their row limit.",
    (stats) => totalOf(stats, "join").overflows,
  ],
  [
    "windowTimesMaxRowsReached",
    "windowTimesMaxRowsReached",
    "Windows that met their row limit.",
    (stats) => totalOf(stats, "window").overflows,
  ],
];

export function measureEngine(metrics: Metrics, engine: Engine, mode: () => Settings["metricsMode"]): void {
  function meter(serverName: string, mseName: string, help: string): Meter {
    const [legacy, current] = [`server_${serverName}`, `mse_${mseName}`];
    return metrics.pinot(
      () => ({ SERVER: [legacy], MSE: [current], DUAL: [legacy, current] })[mode()],
      help,
      new Meter(),
    );
  }
  const queries = meter("mseQueries", "queries", "MSE queries of which this node ran a part.");
  const work = WORK.map(([serverName, mseName, help, amount]) => ({ meter: meter(serverName, mseName, help), amount }));
  const latency = metrics.latency("solera_run_duration_seconds", "How long this node's parts of queries took.", []);
  metrics.gauge("solera_query_memory_bytes", "Memory that running queries hold.", () => engine.memoryBytesUsed());

  const recentQueries = new Set<string>();
  engine.onRunEnded(({ queryId, isMultiStage, elapsedMs, stats }) => {
    if (stats.length === 0) return;
    latency.observe(elapsedMs / 1000);
    if (!isMultiStage) return;
    for (const { meter, amount } of work) meter.mark(amount(stats) ?? 0);
    if (queryId === undefined || !recentQueries.has(queryId)) queries.mark();
    if (queryId !== undefined) recentQueries.add(queryId);
    if (recentQueries.size > RECENT_QUERY_COUNT) recentQueries.delete(recentQueries.values().next().value as string);
  });
}

export function measureMailboxes(metrics: Metrics, group: "broker" | "server"): void {
  const gauge = (name: string, help: string, field: keyof typeof mailboxGauges) =>
    metrics.pinotGauge(`${group}_${name}`, help, () => mailboxGauges[field]);
  gauge("mailboxClientUsedDirectMemory", "Bytes that stages have written and that are not yet sent.", "outboundBytes");
  gauge(
    "mailboxClientUsedHeapMemory",
    "Unsent bytes that wait for earlier rows of an ordered result.",
    "reorderingBytes",
  );
  gauge("mailboxServerUsedDirectMemory", "Bytes that have arrived and that no stage has yet read.", "inboundBytes");
}
