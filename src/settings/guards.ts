// Settings that protect a cluster from its queries: row caps, throttles and workloads, and what replies tell of them.
import { choice, flag, integer, type Setting, text } from "./define.ts";

const EXECUTOR = "pinot.server.query.executor";
const ACCOUNTING = "pinot.query.scheduler.accounting";

/** Pinot's caps, which apply here once an overflow mode is set. */
export const ROWS_MAX_WITH_MODE = 2 ** 20;

function unset<T>(setting: Setting<T>): Setting<T | undefined> {
  return { ...setting, default: undefined };
}

function cap(summary: string, config: string, option: string): Setting<number | undefined> {
  return unset(integer({ summary, default: 1, min: 1, config, option }));
}

function overflowMode(operator: "join" | "window"): Setting<"THROW" | "BREAK" | undefined> {
  return unset(
    choice({
      summary: `Whether a ${operator} past its cap fails or gives a partial result. Setting it sets a cap of ${ROWS_MAX_WITH_MODE}.`,
      default: "THROW",
      of: ["THROW", "BREAK"],
      config: `pinot.query.${operator}.overflow.mode`,
      option: `${operator}OverflowMode`,
    }),
  );
}

function workerLimit(summary: string, config: string, fallback = -1): Setting<number> {
  return integer({ summary, default: fallback, min: -1, config });
}

export const guardSettings = {
  joinRowsMax: cap(
    "Most rows that a join may hold, or give for one batch of its other side.",
    "pinot.query.join.max.rows",
    "maxRowsInJoin",
  ),
  joinOverflow: overflowMode("join"),
  windowRowsMax: cap("Most rows that a window may hold.", "pinot.query.window.max.rows", "maxRowsInWindow"),
  windowOverflow: overflowMode("window"),
  groupsMax: cap(
    "Most groups that a GROUP BY gives on one worker. Dropping any marks the reply partial.",
    `${EXECUTOR}.num.groups.limit`,
    "numGroupsLimit",
  ),
  groupsWarning: cap(
    "More groups than this set `numGroupsWarningLimitReached`.",
    `${EXECUTOR}.num.groups.warn.limit`,
    "numGroupsWarningLimit",
  ),
  failsPastGroupsMax: flag({
    summary: "A GROUP BY past `numGroupsLimit` fails.",
    default: false,
    option: "errorOnNumGroupsLimit",
  }),
  replyBytesMax: cap(
    "A query fails once the rows of its reply take more bytes than this.",
    "pinot.broker.max.query.response.size.bytes",
    "maxQueryResponseSizeBytes",
  ),

  statsMode: choice({
    summary: "When replies show stage stats. SAFE: only if all of the query's nodes run one release.",
    default: "ALWAYS",
    of: ["ALWAYS", "SAFE", "NEVER"],
    config: "pinot.query.mse.stats.mode",
  }),
  streamsStats: flag({
    summary: "The reply says in `streamStatsCoverage` how many workers' stats it has.",
    default: false,
    config: "pinot.broker.mse.stream.stats",
    option: "streamStats",
  }),
  statsDrainMs: integer({
    summary: "How long the broker waits for the stats of workers that it has stopped.",
    default: 50,
    min: 0,
    max: 60_000,
    config: "pinot.broker.mse.stream.stats.drain.ms",
  }),
  hidesPipelineBreakers: flag({
    summary: "Stage stats leave out the side of a semi-join that gives its keys.",
    default: false,
    config: "pinot.query.mse.skip.pipeline.breaker.stats",
  }),

  clusterWorkersMax: workerLimit(
    "Stage workers for each server, where the broker's or the server's own limit is not positive.",
    "pinot.beta.multistage.engine.max.server.query.threads",
  ),
  brokerWorkersMax: workerLimit(
    "If positive, how many stage workers the brokers together run at once for each server.",
    "pinot.broker.mse.max.server.query.threads",
  ),
  brokerExcess: choice({
    summary: "Whether a query past the broker's limit waits, or runs with a warning.",
    default: "WAIT",
    of: ["WAIT", "LOG"],
    config: "pinot.broker.mse.max.server.query.threads.exceed.strategy",
  }),
  serverWorkersMax: workerLimit(
    "If positive, how many stage workers a server runs at once.",
    `${EXECUTOR}.mse.max.execution.threads`,
  ),
  serverWorkersFactor: workerLimit(
    "A server without a limit of its own has the cluster's times this.",
    "pinot.beta.multistage.engine.max.server.query.threads.hardlimit.factor",
    4,
  ),
  serverExcess: choice({
    summary: "Whether a query past a server's limit fails, or runs with a warning.",
    default: "ERROR",
    of: ["ERROR", "LOG"],
    config: `${EXECUTOR}.mse.max.execution.threads.exceed.strategy`,
  }),

  scheduler: choice({
    summary: "`binary_workload` puts secondary queries behind the rest; `workload` also keeps budgets by name.",
    default: "fcfs",
    of: ["fcfs", "binary_workload", "workload"],
    config: "pinot.query.scheduler.name",
  }),
  workloadName: text({
    summary: "The workload whose budget the query spends.",
    default: "default",
    option: "workloadName",
  }),
  isSecondary: flag({
    summary: "Under either workload scheduler, the query gives way to all that are not secondary.",
    default: false,
    option: "isSecondaryWorkload",
  }),
  secondaryRunningMax: integer({
    summary: "Under `binary_workload`, most secondary queries that a broker runs at once.",
    default: 5,
    min: 1,
    config: "pinot.query.scheduler.binarywlm.maxSecondaryRunnerThreads",
  }),
  secondaryWaitingMax: integer({
    summary: "Most secondary queries that may wait for their turn.",
    default: 20,
    min: 0,
    config: "pinot.query.scheduler.binarywlm.maxPendingSecondaryQueries",
  }),
  secondaryWaitSeconds: integer({
    summary: "Seconds that a secondary query may wait for its turn.",
    default: 40,
    min: 1,
    config: "pinot.query.scheduler.binarywlm.secondaryQueueQueryTimeout",
  }),
  enforcesBudgets: flag({
    summary: "Under `workload`, a workload that has spent its budget is refused until the next window.",
    default: true,
    config: `${ACCOUNTING}.workload.enable.cost.enforcement`,
  }),
  budgetWindowMs: integer({
    summary: "How often workloads' budgets are renewed.",
    default: 60_000,
    min: 1,
    config: `${ACCOUNTING}.workload.enforcement.window.ms`,
  }),
  secondaryName: text({
    summary: "The workload whose budget secondary queries spend.",
    default: "defaultSecondary",
    config: `${ACCOUNTING}.secondary.workload.name`,
  }),
  secondaryCpuShare: {
    summary: "If above 0, the part of the servers' processor time that secondary queries may use in a window.",
    default: 0,
    config: `${ACCOUNTING}.secondary.workload.cpu.percentage`,
    allowed: "a number from 0 to 1",
    read: (given) => (given !== "" && Number(given) >= 0 && Number(given) <= 1 ? Number(given) : undefined),
  } satisfies Setting<number> as Setting<number>,
};
