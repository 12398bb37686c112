// A broker's metrics: what became of the queries that it answered.
import { pinotErrors } from "../pinot/error-codes.ts";
import type { Outcome } from "../pinot/query-reply.ts";
import { totalOf } from "../plan/stats.ts";
import { Meter, Timer } from "./instruments.ts";
import type { Metrics } from "./metrics.ts";

/** Gives the function to call as each query ends. */
export function measureQueries(metrics: Metrics): (outcome: Outcome, isMultiStage: boolean) => void {
  const meter = (name: string, help: string) => metrics.pinot(`broker_${name}`, help, new Meter());
  const tableMeter = (name: string, help: string) => metrics.pinotByTable(`broker_${name}`, help, () => new Meter());
  const timer = (name: string, help: string) => metrics.pinot(`broker_${name}`, help, new Timer());

  const singleStage = meter("queriesGlobal", "Queries in the SSE dialect.");
  const multiStage = meter("multiStageQueriesGlobal", "Queries in the MSE dialect.");
  const failures = meter("brokerResponsesWithProcessingExceptions", "Queries that failed.");
  const stages = meter("mseStagesCompleted", "Stages of MSE queries that reported their stats.");
  const workers = meter("mseOpchainsCompleted", "Stage workers of MSE queries that reported their stats.");
  const singleStageOf = tableMeter("queries", "Queries of a table in the SSE dialect.");
  const multiStageOf = tableMeter("multiStageQueries", "Queries of a table in the MSE dialect.");
  const overQuotaOf = tableMeter("queryQuotaExceeded", "Queries of a table that a quota refused.");
  const timeoutsOf = tableMeter("brokerResponsesWithTimeouts", "Queries of a table that timed out.");
  const cutGroupsOf = tableMeter("brokerResponsesWithNumGroupsLimitReached", "Queries of a table that dropped groups.");
  const singleStageTime = timer("queryTotalTimeMs", "How long SSE queries took.");
  const multiStageTime = timer("multiStageQueryTotalTimeMs", "How long MSE queries took.");
  const latency = metrics.latency("solera_query_duration_seconds", "How long queries took, by Pinot's error code.", [
    "dialect",
    "code",
  ]);

  return ({ summary, error, elapsedMs }, isMultiStage) => {
    const stats = summary?.stats ?? [];
    const code = error ? pinotErrors[error.code].errorCode : -1;
    latency.observe({ dialect: isMultiStage ? "mse" : "sse", code }, elapsedMs / 1000);
    (isMultiStage ? multiStage : singleStage).mark();
    (isMultiStage ? multiStageTime : singleStageTime).record(elapsedMs);
    if (error) failures.mark();
    if (isMultiStage) {
      stages.mark(stats.length);
      workers.mark(stats.reduce((total, { workerCount }) => total + workerCount, 0));
    }
    const hasCutGroups = Boolean(totalOf(stats, "aggregate").overflows);
    for (const table of summary?.tables ?? []) {
      (isMultiStage ? multiStageOf : singleStageOf)(table).mark();
      if (error?.code === "quota") overQuotaOf(table).mark();
      if (error?.code === "timeout") timeoutsOf(table).mark();
      if (hasCutGroups) cutGroupsOf(table).mark();
    }
  };
}
