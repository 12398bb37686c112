// The broker's reply, as the text before its rows and the fields after them.
import type { DataType } from "../columns/types.ts";
import type { ErrorData } from "../errors/errors.ts";
import type { QuerySummary } from "../schedule/engine-api.ts";
import { pinotErrors } from "./error-codes.ts";
import { pinotTypeName } from "./type-names.ts";

export type Outcome = Readonly<{
  requestId: string;
  clientQueryId: string;
  brokerId: string;
  elapsedMs: number;
  rowCount: number;
  /** The query got past planning. */
  started: boolean;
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

/** In Pinot's order. A counter that the engine does not keep is left out, where a zero would mislead. */
export function replyWithoutRows(outcome: Outcome): string {
  const { summary, error } = outcome;
  const serverCount = outcome.started ? 1 : 0;
  const multiStageFlag = outcome.started && summary?.multiStage ? false : undefined;
  return JSON.stringify({
    numRowsResultSet: outcome.rowCount,
    partialResult: error !== undefined,
    exceptions: error ? [{ message: error.message, errorCode: pinotErrors[error.code].errorCode }] : [],
    numGroupsLimitReached: false,
    numGroupsWarningLimitReached: false,
    maxRowsInJoinReached: multiStageFlag,
    maxRowsInWindowReached: multiStageFlag,
    timeUsedMs: Math.round(outcome.elapsedMs),
    requestId: outcome.requestId,
    clientRequestId: outcome.clientQueryId || null,
    brokerId: outcome.brokerId,
    numDocsScanned: summary?.rowsScanned,
    totalDocs: summary?.rowsTotal,
    numServersQueried: serverCount,
    numServersResponded: serverCount,
    numSegmentsQueried: summary?.segmentsQueried,
    numConsumingSegmentsQueried: 0,
    numConsumingSegmentsProcessed: 0,
    numConsumingSegmentsMatched: 0,
    minConsumingFreshnessTimeMs: 0,
    traceInfo: {},
    tablesQueried: summary?.tables ?? [],
    rlsFiltersApplied: false,
    groupsTrimmed: false,
  });
}
