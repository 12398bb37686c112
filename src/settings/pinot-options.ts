// The query options of Pinot's that are not settings of Solera's. Each is accepted only where it asks for nothing new.

type PinotOption = Readonly<{
  names: readonly string[];
  /** The values that are accepted, in lower case. Without it, all are. */
  accepts?: readonly string[];
  /** A sentence that says why, for the manual and for the refusal of any other value. */
  reason: string;
}>;

export const pinotOptions: readonly PinotOption[] = [
  {
    names: ["groupByMode", "responseFormat"],
    accepts: ["sql"],
    reason: "Pinot's Java and Go clients send it unasked, and SQL is the only mode.",
  },
  { names: ["preserveType"], reason: "Pinot's Python client sends it, and values always keep their types." },
  {
    names: ["ignoreMissingSegments", "skipUnavailableServers"],
    accepts: ["false"],
    reason: "A query reads every segment, from another replica if need be, or fails.",
  },
  {
    names: ["multiStageLeafLimit"],
    accepts: ["2147483647"],
    reason: "Only Lite Mode caps the rows of a leaf, with liteModeLeafStageLimit.",
  },
  {
    names: ["maxServerResponseSizeBytes"],
    accepts: [],
    reason: "Servers stream their rows, and maxQueryResponseSizeBytes caps the reply.",
  },
  {
    names: [
      "minSegmentGroupTrimSize",
      "minServerGroupTrimSize",
      "minBrokerGroupTrimSize",
      "mseMinGroupTrimSize",
      "groupTrimThreshold",
    ],
    reason: "Groups are never trimmed, so at least that many are always kept.",
  },
  { names: ["accurateGroupByWithoutOrderBy"], accepts: ["true"], reason: "Every group is always exact." },
  {
    names: ["filteredAggregationsSkipEmptyGroups"],
    accepts: ["false"],
    reason: "A group is always kept, unless HAVING leaves it out.",
  },
  {
    names: ["autoRewriteAggregationType"],
    accepts: ["true"],
    reason: "An aggregate always works in its input's type.",
  },
  { names: ["inferPartitionHint"], accepts: ["true"], reason: "A table's partitions are always used." },
  { names: ["unnestColumnPruning"], accepts: ["true"], reason: "Columns that nothing reads are always left out." },
  { names: ["useMSEToFillEmptyResponseSchema"], accepts: ["true"], reason: "An empty result always has its types." },
  {
    names: ["explainAskingServers"],
    accepts: ["true"],
    reason: "EXPLAIN always shows the operators that servers run, down to the scans.",
  },
  { names: ["skipPlannerRules"], reason: "It names rules of Pinot's planner, none of which ever runs." },
  { names: ["useStarTree"], accepts: ["false"], reason: "There are no star-tree indexes." },
  { names: ["skipUpsert", "skipUpsertView"], reason: "No table has upserts, so every row is always shown." },
];
