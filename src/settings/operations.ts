// Settings of quotas, metrics and logs.
import { choice, integer, rate, text } from "./define.ts";

export const operationsSettings = {
  preset: choice({
    summary:
      "`pinot` starts from Pinot's defaults for guards, nulls and unknown options. Any setting that is given wins over it.",
    of: ["solera", "pinot"],
    default: "solera",
    config: "solera.defaults",
  }),
  applicationName: text({
    summary: "The application whose quota the query uses.",
    default: "",
    option: "applicationName",
  }),
  applicationQuota: rate({
    summary: "Queries a second for an application that has no quota of its own.",
    config: "applicationMaxQueriesPerSecond",
  }),
  databaseQuota: rate({
    summary: "Queries a second for a database that has no quota of its own.",
    config: "databaseMaxQueriesPerSecond",
  }),
  metricsMode: choice({
    summary: "Names the engine's metrics `pinot_server_*`, `pinot_mse_*`, or both.",
    of: ["SERVER", "MSE", "DUAL"],
    default: "SERVER",
    config: "pinot.metrics.mse.mode",
  }),
  slowQueryMs: integer({
    summary: "A query that takes this long is logged as a warning.",
    default: 5000,
    min: 0,
    config: "solera.log.slow.query.ms",
  }),
};

export const logSettings = {
  logLevel: choice({
    summary: "The least level that is logged. `info` adds a line for every query.",
    of: ["info", "warn", "error", "silent"],
    default: "warn",
    config: "solera.log.level",
  }),
};
