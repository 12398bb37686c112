// Counts, sums, means and extremes.
import { BOOLEAN, type DataType, DOUBLE, FLOAT, INT, LONG, STRING, WIDE_DECIMAL } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import type { Expression } from "../../plan/expression.ts";
import { type AggregateFunction, type Aggregates, aggregate, type Expansion, type Group } from "./declare.ts";
import {
  accumulated,
  asNumbers,
  castElements,
  countOf,
  doubleMeanOf,
  doubleTotalOf,
  elementTypeOf,
  extremeOf,
  inDialect,
  totalOf,
  where,
  whereNotNull,
  withoutRepeats,
  withStandIn,
} from "./measures.ts";

const EXTREME_STAND_INS = { min: Number.POSITIVE_INFINITY, max: Number.NEGATIVE_INFINITY };

const count: Expansion = (values, group) => {
  if (group.distinct && values.length === 0) throw new SoleraError("validation", "COUNT(DISTINCT) needs a value.");
  const countsElements = group.distinct && group.dialect.hasMultiValueSemantics && values.length === 1;
  const result = countsElements
    ? countOf(values[0], group)
    : accumulated("count", LONG, values, whereNotNull(values.slice(1), group));
  return group.distinct ? asDistinctCount(result, group) : result;
};

const doubleSum: Expansion = ([value], group) => withStandIn(doubleTotalOf(asNumbers(value, group), group), 0, group);

const sum: Expansion = ([value], group) => {
  if (group.dialect.computesInDoubles) return doubleSum([value], group);
  const total = totalOf(asNumbers(value, group), group);
  return elementTypeOf(value).name === "FLOAT" ? group.cast(total, FLOAT) : total;
};

const doubleAverage: Expansion = ([value], group) =>
  withStandIn(doubleMeanOf(asNumbers(value, group), group), Number.NEGATIVE_INFINITY, group);

/** The total is NULL where the count is 0, so this division cannot fail, and the optimizer may move it. */
function decimalAverage(value: Expression, group: Group): Expression {
  const mean = group.apply("divide", totalOf(value, group), countOf(value, group));
  return mean.kind === "call" && mean.name === "divideDecimals" ? { ...mean, name: "meanOfDecimals" } : mean;
}

const average: Expansion = ([value], group) =>
  elementTypeOf(value).name === "BIG_DECIMAL" && !group.dialect.computesInDoubles
    ? decimalAverage(value, group)
    : doubleAverage([value], group);

const range: Expansion = ([value], group) => {
  const numbers = asNumbers(value, group);
  const [smallest, largest] = (["min", "max"] as const).map((name) =>
    group.cast(extremeOf(name, numbers, group), DOUBLE),
  );
  return withStandIn(group.apply("minus", largest, smallest), Number.NEGATIVE_INFINITY, group);
};

export const basicAggregates: Aggregates = {
  count: aggregate({
    summary: "Counts rows, or those in which no `value` is NULL. With DISTINCT, counts different combinations.",
    parameters: { value: "...ANY?" },
    example: ["count(DISTINCT item, qty)", 4],
    expand: count,
  }),
  countIf: aggregate({
    summary: "Counts the rows for which `condition` holds.",
    parameters: { condition: "BOOLEAN" },
    example: ["count_if(qty > 1)", 3],
    expand: ([condition], group) =>
      accumulated("count", LONG, group.distinct ? [condition] : [], where(condition, group)),
  }),
  sum: aggregate({
    summary: "The total, exact for integers and decimals. DOUBLE in the SSE dialect.",
    parameters: { value: "ANY" },
    example: ["sum(qty)", 12],
    expand: sum,
  }),
  avg: aggregate({
    summary: "The mean: DOUBLE, but BIG_DECIMAL for decimals in the MSE dialect.",
    aliases: ["mean"],
    parameters: { value: "ANY" },
    example: ["avg(price)", 4],
    expand: average,
  }),
  min: aggregate({
    summary: "The smallest value. Numbers are DOUBLE in the SSE dialect.",
    parameters: { value: "ANY" },
    example: ["min(item)", "jam"],
    expand: ([value], group) => inDialect(extremeOf("min", value, group), EXTREME_STAND_INS.min, group),
  }),
  max: aggregate({
    summary: "The largest value. Numbers are DOUBLE in the SSE dialect.",
    parameters: { value: "ANY" },
    example: ["max(qty)", 7],
    expand: ([value], group) => inDialect(extremeOf("max", value, group), EXTREME_STAND_INS.max, group),
  }),
  minMaxRange: aggregate({
    summary: "The largest number less the smallest.",
    aliases: ["minMaxRangeMV"],
    parameters: { value: "ANY" },
    example: ["minMaxRange(qty)", 6],
    expand: range,
  }),
  boolAnd: aggregate({
    summary: "Whether `condition` holds wherever it is not NULL.",
    aliases: ["every"],
    parameters: { condition: "BOOLEAN" },
    example: ["bool_and(paid)", false],
    expand: ([condition], group) => group.accumulate({ name: "min", type: BOOLEAN, inputs: [condition] }),
  }),
  boolOr: aggregate({
    summary: "Whether `condition` holds for some row.",
    parameters: { condition: "BOOLEAN" },
    example: ["bool_or(paid)", true],
    expand: ([condition], group) => group.accumulate({ name: "max", type: BOOLEAN, inputs: [condition] }),
  }),
  distinctSum: aggregate({
    summary: "`sum(DISTINCT value)`.",
    parameters: { value: "ANY" },
    example: ["distinctSum(qty)", 10],
    expand: (inputs, group) => sum(inputs, withoutRepeats(group)),
  }),
  distinctAvg: aggregate({
    summary: "`avg(DISTINCT value)`, as a DOUBLE.",
    aliases: ["distinctAvgMV"],
    parameters: { value: "ANY" },
    example: ["distinctAvg(sizes)", 3.2],
    expand: (inputs, group) => doubleAverage(inputs, withoutRepeats(group)),
  }),
  sumLong: aggregate({
    summary: "The exact total as a LONG, in either dialect.",
    aliases: ["sumInt"],
    parameters: { value: "ANY" },
    example: ["sumLong(tick)", 100],
    expand: ([value], group) => totalOf(castElements(value, LONG, group), group),
  }),
  sumPrecision: aggregate({
    summary:
      "The exact decimal total, rounded half to even to `precision` digits and then to `scale` places. " +
      "Text in the SSE dialect.",
    parameters: { value: "ANY", precision: "literal INT?", scale: "literal INT?" },
    example: ["sumPrecision(price)", "16"],
    expand: ([value, ...rounding], group) => {
      const total = totalOf(castElements(value, WIDE_DECIMAL, group), group);
      const result = rounding.length > 0 ? group.apply("roundToPrecision", total, ...rounding) : total;
      return group.dialect.computesInDoubles ? group.cast(result, STRING) : result;
    },
  }),
  minLong: typedExtreme("min", LONG, ["minLong(tick)", 10]),
  maxLong: typedExtreme("max", LONG, ["maxLong(tick)", 40]),
  minString: typedExtreme("min", STRING, ["minString(item)", "jam"]),
  maxString: typedExtreme("max", STRING, ["maxString(item)", "tea"]),
  countMV: aggregate({
    summary: "Counts the elements of all arrays.",
    parameters: { values: "ARRAY" },
    example: ["countMV(sizes)", 6],
    expand: ([values], group) => countOf(values, group),
  }),
  sumMV: aggregate({
    summary: "The total of all elements, as a DOUBLE.",
    parameters: { values: "ARRAY" },
    example: ["sumMV(sizes)", 18],
    expand: doubleSum,
  }),
  avgMV: aggregate({
    summary: "The mean of all elements, as a DOUBLE.",
    parameters: { values: "ARRAY" },
    example: ["avgMV(sizes)", 3],
    expand: doubleAverage,
  }),
  minMV: elementExtreme("min", ["minMV(sizes)", 1]),
  maxMV: elementExtreme("max", ["maxMV(sizes)", 6]),
  distinctSumMV: aggregate({
    summary: "The total of the different elements, as a DOUBLE.",
    parameters: { values: "ARRAY" },
    example: ["distinctSumMV(sizes)", 16],
    expand: (inputs, group) => doubleSum(inputs, withoutRepeats(group)),
  }),
};

/** The SSE dialect reports exact distinct counts as INT. */
export function asDistinctCount(result: Expression, group: Group): Expression {
  return group.dialect.name === "sse" ? group.cast(result, INT) : result;
}

type Example = AggregateFunction["description"]["example"];

function typedExtreme(name: "min" | "max", type: DataType, example: Example): AggregateFunction {
  return aggregate({
    summary: `\`${name}\` as a ${type.name}, in either dialect.`,
    parameters: { value: "ANY" },
    example,
    expand: ([value], group) => extremeOf(name, castElements(value, type, group), group),
  });
}

function elementExtreme(name: "min" | "max", example: Example): AggregateFunction {
  return aggregate({
    summary: `The \`${name}\` of all elements, as a DOUBLE.`,
    parameters: { values: "ARRAY" },
    example,
    expand: ([values], group) =>
      withStandIn(group.cast(extremeOf(name, asNumbers(values, group), group), DOUBLE), EXTREME_STAND_INS[name], group),
  });
}
