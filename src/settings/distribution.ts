// Settings that decide how a query is cut into stages, and where those run.
import { flag, integer, text } from "./define.ts";

const MULTISTAGE = "pinot.broker.multistage";

export const distributionSettings = {
  stageParallelism: integer({
    summary:
      "Workers on each node for joins, groupings and windows. Each worker already uses every thread, so more of them only give a query more arenas.",
    default: 1,
    min: 1,
    max: 64,
    option: "stageParallelism",
  }),
  spools: flag<undefined>({
    summary:
      "True runs a repeated subquery once and keeps its rows. False runs it for each use, if it must give the same rows each time. Unset, the cheaper way is taken.",
    default: undefined,
    config: `${MULTISTAGE}.spools`,
    option: "useSpools",
  }),
  keepsToLeafServers: flag({
    summary: "Runs intermediate stages only on servers that scan for the query.",
    default: false,
    config: "pinot.broker.mse.use.leaf.server.for.intermediate.stage",
    option: "useLeafServerForIntermediateStage",
  }),
  brokerIsWorker: flag({
    summary:
      "This broker runs intermediate stages, and places those of its own queries on such brokers. Turning it on needs a restart.",
    default: false,
    config: "broker.worker.enabled",
  }),
  usesWorkerBrokers: flag({
    summary: "False keeps intermediate stages on servers, although `broker.worker.enabled` is set.",
    default: true,
    option: "useBrokerForIntermediateStage",
  }),
  workerBrokerTag: text({
    summary: "The tag of the brokers that run intermediate stages. Empty means those of the tables' tenants.",
    default: "",
    config: "broker.worker.tag",
    option: "mseWorkerBrokerTag",
  }),
  workerBrokersMax: integer({
    summary: "Most brokers that run one query's intermediate stages. 0 or -1 means all.",
    default: -1,
    min: -1,
    config: "broker.worker.count",
    option: "numBrokersForIntermediateStage",
  }),
  physicalOptimizer: flag({
    summary: "Allows Lite Mode, and selects which default `useBrokerPruning` has. The plans are otherwise the same.",
    default: false,
    config: `${MULTISTAGE}.use.physical.optimizer`,
    option: "usePhysicalOptimizer",
  }),
  liteMode: flag({
    summary: "With `usePhysicalOptimizer`: servers send a limited number of rows each, and one node does the rest.",
    default: false,
    config: `${MULTISTAGE}.use.lite.mode`,
    option: "useLiteMode",
  }),
  liteRunsInBroker: flag({
    summary: "False runs Lite Mode's upper stages on one server, not on the broker.",
    default: true,
    config: `${MULTISTAGE}.run.in.broker`,
    option: "runInBroker",
  }),
  liteLeafRowsMax: integer({
    summary: "Most rows or groups that a leaf worker sends in Lite Mode. If it has more, the reply is marked partial.",
    default: 100_000,
    min: 1,
    config: `${MULTISTAGE}.lite.mode.leaf.stage.limit`,
    option: "liteModeLeafStageLimit",
  }),
  liteStageRowsMax: integer({
    summary: "If positive, Lite Mode's limit is this divided by the number of a leaf stage's workers.",
    default: -1,
    min: -1,
    config: `${MULTISTAGE}.lite.mode.leaf.stage.fanOutAdjustedLimit`,
    option: "liteModeLeafStageFanOutAdjustedLimit",
  }),
  liteAllowsJoins: flag({
    summary: "False refuses joins in Lite Mode.",
    default: true,
    config: `${MULTISTAGE}.lite.mode.enable.joins`,
  }),
  brokerPruning: flag<undefined>({
    summary: "Whether the broker leaves out segments that a filter excludes. Overrides the two defaults that follow.",
    default: undefined,
    option: "useBrokerPruning",
  }),
  physicalBrokerPruning: flag({
    summary: "The default of `useBrokerPruning` with `usePhysicalOptimizer`.",
    default: true,
    config: `${MULTISTAGE}.use.broker.pruning`,
  }),
  logicalBrokerPruning: flag({
    summary: "The default of `useBrokerPruning` without `usePhysicalOptimizer`.",
    default: true,
    config: `${MULTISTAGE}.logical.planner.use.broker.pruning`,
  }),
};
