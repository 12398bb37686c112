// One line in the log for each query that ends: a warning if it was slow, and an error if the fault was Solera's.
import { withoutUrlSecrets } from "../access/secrets.ts";
import { log } from "../log/log.ts";
import { pinotErrors } from "../pinot/error-codes.ts";
import type { Outcome } from "../pinot/query-reply.ts";
import type { ActiveQuery } from "./active-query.ts";

const TEXT_LENGTH_MAX = 2000;

export function logQuery({ sql, userName, settings }: ActiveQuery, outcome: Outcome): void {
  const { requestId, clientQueryId, elapsedMs, rowCount, summary, error } = outcome;
  const isSlow = elapsedMs >= settings.slowQueryMs;
  const level = error?.code === "internal" ? "error" : isSlow ? "warn" : "info";
  if (!log.isLevelEnabled(level)) return;
  const fields = {
    requestId,
    clientQueryId: shortened(clientQueryId),
    user: userName || undefined,
    application: shortened(settings.applicationName),
    timeMs: Math.round(elapsedMs),
    rows: rowCount,
    rowsScanned: summary?.rowsScanned,
    tables: summary?.tables,
    errorCode: error && pinotErrors[error.code].errorCode,
    error: shortened(error?.message),
    sql: shortened(sql),
  };
  log[level](fields, isSlow ? "Slow query." : error ? "Query failed." : "Query.");
}

function shortened(text: string | undefined): string | undefined {
  return text ? withoutUrlSecrets(text.slice(0, TEXT_LENGTH_MAX)) : undefined;
}
