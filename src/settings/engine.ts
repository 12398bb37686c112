// Settings that decide how a query runs, and never what it returns.
import { flag, integer } from "./define.ts";

export const engineSettings = {
  timeoutMs: integer({
    summary: "How long a query may take, from its arrival.",
    default: 10_000,
    min: 1,
    config: "pinot.broker.timeoutMs",
    option: "timeoutMs",
  }),
  queryMemoryBytesMax: integer({
    summary: "Most memory that one query may hold on a node. It never gets more than three quarters of the node's.",
    default: 3 * 2 ** 30,
    min: 2 ** 20,
    config: "solera.query.max.memory.bytes",
    option: "maxQueryMemoryBytes",
  }),
  queryThreadsMax: integer({
    summary: "Most threads that work on one query at a time.",
    default: 1024,
    min: 1,
    option: "maxExecutionThreads",
  }),
  batchRowsMax: integer({
    summary: "Most rows in a batch. Small values are for testing.",
    default: 8192,
    min: 1,
    max: 8192,
    config: "solera.query.batch.rows",
    option: "batchRows",
  }),
  optimize: flag({
    summary: "False keeps only the rewrites that a query needs in order to run. For testing.",
    default: true,
    option: "useOptimizer",
  }),
};
