// The broker's reply, as the text before its rows and the fields after them.
import type { DataType } from "../columns/types.ts";
import type { ErrorData } from "../errors/errors.ts";
import { sumOf, totalOf } from "../plan/stats.ts";
import type { QuerySummary } from "../schedule/engine-api.ts";
import type { Settings } from "../settings/settings.ts";
import { countersOf, DISTINCT_NEVER_CUT, mostRowsOf, rowsHeldBy } from "./counters.ts";
import { pinotErrors } from "./error-codes.ts";
import { coverageOf, stageStatsOf } from "./stage-stats.ts";
import { pinotTypeName } from "./type-names.ts";

export type Outcome = Readonly<{
  requestId: string;
  clientQueryId: string;
  brokerId: string;
  elapsedMs: number;
  rowCount: number;
  /** The query got past planning. */
  started: boolean;
  settings?: Settings;
  /** Absent if the engine did not see the query to its end. */
  summary?: QuerySummary;
  error?: ErrorData;
}>;

export function replyHead(columns: readonly Readonly<{ name: string; type: DataType }>[], multiStage: boolean): string {
  const dataSchema = {
    columnNames: columns.map(({ name }) => name),
    columnDataTypes: columns.map(({ type }) => pinotTypeName(type, multiStage)),
  };
  return `{"resultTable":{"dataSchema":${JSON.stringify(dataSchema)},"rows":[`;
}

/** Closes what `replyHead` opened. */
export function replyTail(outcome: Outcome): string {
  return `]},${replyWithoutRows(outcome).slice(1)}`;
}

/** In Pinot's order. */
export function replyWithoutRows(outcome: Outcome): string {
  const { summary, settings, error } = outcome;
  const stats = summary?.stats ?? [];
  const [joins, windows, groups] = [totalOf(stats, "join"), totalOf(stats, "window"), totalOf(stats, "aggregate")];
  // As in Pinot, a query that fails in planning has the SSE envelope.
  const isMultiStage = outcome.started && settings !== undefined && settings.multiStageDialect !== false;
  const hasStages = isMultiStage && summary !== undefined;
  const flags = {
    numRowsResultSet: outcome.rowCount,
    partialResult: error !== undefined || Boolean(sumOf(stats, "overflows")),
    exceptions: error ? [{ message: error.message, errorCode: pinotErrors[error.code].errorCode }] : [],
    numGroupsLimitReached: Boolean(groups.overflows),
    numGroupsWarningLimitReached: Boolean(groups.warnings),
  };
  const course = {
    timeUsedMs: Math.round(outcome.elapsedMs),
    stageStats: hasStages ? stageStatsOf(summary, settings) : undefined,
    streamStatsCoverage: hasStages && settings.streamsStats ? coverageOf(summary) : undefined,
    maxRowsInOperator: isMultiStage ? mostRowsOf(stats) : undefined,
    requestId: outcome.requestId,
    clientRequestId: outcome.clientQueryId || null,
    brokerId: outcome.brokerId,
  };
  const held = isMultiStage ? rowsHeldBy(groups, joins, windows) : DISTINCT_NEVER_CUT;
  const parts = [
    flags,
    held,
    course,
    countersOf(summary, error),
    ...(hasStages ? [liteFieldsOf(summary, settings)] : []),
  ];
  // Spreading this many fields into one object takes longer than writing them.
  return `{${parts.map((part) => JSON.stringify(part).slice(1, -1)).join()}}`;
}

function liteFieldsOf({ stats, liteLeafRowsMax }: QuerySummary, { liteStageRowsMax }: Settings): object {
  return {
    mseLiteLeafStageLimitReached: Boolean(totalOf(stats, "limit").overflows),
    mseLiteLeafStageEffectiveLimit: liteLeafRowsMax,
    mseLiteFanOutAdjustedLimitApplied: liteLeafRowsMax === undefined ? undefined : liteStageRowsMax > 0,
  };
}
