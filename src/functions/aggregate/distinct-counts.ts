// Exact and approximate counts of different values.
import { isText } from "../../columns/classes.ts";
import { INT, LONG } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Expression, literal } from "../../plan/expression.ts";
import { constantOf } from "../declare.ts";
import { asDistinctCount } from "./basic.ts";
import { type Aggregates, aggregate, type Group } from "./declare.ts";
import { accumulated, collected, countOf, elementTypeOf, isArray, where, withoutRepeats } from "./measures.ts";
import { evaluateSetExpression } from "./set-expression.ts";

const REGISTER_BITS_MIN = 4;
const REGISTER_BITS_MAX = 18;

export const distinctCounts: Aggregates = {
  distinctCount: aggregate({
    summary: "Counts different values or elements, exactly. INT in the SSE dialect.",
    aliases: ["distinctCountMV", "distinctCountOffHeap"],
    parameters: { value: "ANY", options: "literal STRING?" },
    example: ["distinctCount(item)", 3],
    expand: ([value], group) => asDistinctCount(exactCount(value, group), group),
  }),
  distinctCountBitmap: aggregate({
    summary: "`distinctCount`. It is exact at any size, so `options` has nothing to tune.",
    aliases: ["distinctCountBitmapMV", "distinctCountSmartHLL", "distinctCountSmartHLLPlus", "distinctCountSmartULL"],
    parameters: { value: "ANY", options: "literal STRING?" },
    example: ["distinctCountBitmap(qty)", 3],
    expand: ([value], group) => asDistinctCount(exactCount(refusingSketches(value, group), group), group),
  }),
  segmentPartitionedDistinctCount: aggregate({
    summary: "The sum of each segment's distinct count, which is `distinctCount` if no value is in two segments.",
    parameters: { value: "ANY" },
    example: ["segmentPartitionedDistinctCount(item)", 3],
    expand([value], group) {
      const segment = group.segmentName();
      return segment && !isArray(value)
        ? accumulated("count", LONG, [value, segment], withoutRepeats(group))
        : exactCount(value, group);
    },
  }),
  distinctCountHLL: aggregate({
    summary:
      "Estimates the distinct count with a HyperLogLog of 2^`log2m` registers. The typical error is " +
      "1.04 / sqrt(2^`log2m`): 6.5% at the default of 8.",
    aliases: ["distinctCountHLLMV"],
    parameters: { value: "ANY", log2m: "literal INT?" },
    example: ["distinctCountHLL(item, 12)", 3],
    expand: ([value, log2m], group) =>
      estimatedCount(value, log2m ?? literal(INT, group.context.settings.hyperLogLogBits), group),
  }),
  distinctCountHLLPlus: aggregate({
    summary: "`distinctCountHLL` with a `log2m` of 14 (0.8%). Small counts are exact, whatever `sparseBits` is.",
    aliases: ["distinctCountHLLPlusMV", "approxCountDistinct", "approxDistinct"],
    parameters: { value: "ANY", log2m: "literal INT?", sparseBits: "literal INT?" },
    defaults: { log2m: 14 },
    example: ["distinctCountHLLPlus(sizes)", 5],
    expand: ([value, log2m], group) => estimatedCount(value, log2m, group),
  }),
  distinctCountULL: aggregate({
    summary: "`distinctCountHLL` with a `log2m` of 12 (1.6%).",
    parameters: { value: "ANY", log2m: "literal INT?" },
    defaults: { log2m: 12 },
    example: ["distinctCountULL(tick)", 4],
    expand: ([value, log2m], group) => estimatedCount(value, log2m, group),
  }),
  distinctCountCPCSketch: aggregate({
    summary: "`distinctCount` as a LONG. It is exact, so `options` has nothing to tune.",
    parameters: { value: "ANY", options: "literal ANY?" },
    example: ["distinctCountCPCSketch(tick)", 4],
    expand: ([value], group) => exactCount(refusingSketches(value, group), group),
  }),
  distinctCountThetaSketch: aggregate({
    summary:
      "Counts different values exactly. `sets` is conditions, then an expression of `SET_UNION`, `SET_INTERSECT` " +
      "and `SET_DIFF` in which `$1` is the values that meet the first condition, and `$0` all values.",
    parameters: { value: "ANY", options: "literal STRING?", sets: "...literal STRING?" },
    example: ["distinctCountThetaSketch(item, '', 'qty > 1', 'paid = true', 'SET_DIFF($1, $2)')", 1],
    expand: ([value, , ...sets], group) => {
      const values = refusingSketches(value, group);
      return sets.length === 0 ? exactCount(values, group) : setSize(values, sets.map(constantOf<string>), group);
    },
  }),
};

function exactCount(value: Expression, group: Group): Expression {
  return countOf(value, withoutRepeats(group));
}

function estimatedCount(value: Expression, log2m: Expression, group: Group): Expression {
  const bits = constantOf<number>(log2m);
  if (bits < REGISTER_BITS_MIN || bits > REGISTER_BITS_MAX) {
    const allowed = `from ${REGISTER_BITS_MIN} to ${REGISTER_BITS_MAX}`;
    throw new SoleraError("validation", `The log2m of ${group.name} must be ${allowed}, not ${bits}.`);
  }
  const counted = refusingSketches(value, group);
  // As a function of its own, the hash of a text is taken once for each value of a dictionary.
  const input = isText(counted.type) ? group.apply("hashOfText", counted) : counted;
  const estimate = group.accumulate({
    name: "hyperLogLog",
    type: LONG,
    inputs: [input, log2m],
  });
  return group.apply("coalesce", estimate, literal(LONG, 0n));
}

function setSize(value: Expression, texts: readonly string[], group: Group): Expression {
  const members = [group, ...texts.slice(0, -1).map((condition) => where(group.bindText(condition), group))];
  const sets = members.map((rows) => () => collected(value, withoutRepeats(rows)));
  return group.apply("arrayCount", evaluateSetExpression(texts[texts.length - 1], sets, group));
}

/** Pinot reads BYTES here as stored sketches. Counting the byte strings instead would be a plausible wrong answer. */
function refusingSketches(value: Expression, group: Group): Expression {
  if (elementTypeOf(value).name !== "BYTES") return value;
  throw new SoleraError(
    "unsupported",
    `${group.name} reads BYTES as serialised sketches, which are not supported. To count byte strings, use distinctCount.`,
  );
}
