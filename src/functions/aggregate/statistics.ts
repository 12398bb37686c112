// Variances, covariances, regressions and higher moments.

import { DOUBLE, LONG } from "../../columns/types.ts";
import type { Expression } from "../../plan/expression.ts";
import { double } from "../../plan/expression.ts";
import { type AggregateOverload, type Aggregates, aggregate, type Group } from "./declare.ts";
import { accumulated, collected, whereNotNull } from "./measures.ts";

/** How many rows a statistic gives up for having estimated the mean. */
const POPULATION = 0;
const SAMPLE = 1;

export const statistics: Aggregates = {
  varPop: aggregate({
    summary: "The variance of a population.",
    example: ["var_pop(qty)", 5.5],
    ...ofValue((value, group) => covariance(value, value, POPULATION, group)),
  }),
  varSamp: aggregate({
    summary: "The variance of a sample. NULL for one row.",
    aliases: ["variance"],
    example: ["var_samp(qty)", 7.333333333333333],
    ...ofValue((value, group) => covariance(value, value, SAMPLE, group)),
  }),
  stdDevPop: aggregate({
    summary: "The standard deviation of a population.",
    example: ["stddev_pop(qty)", 2.345207879911715],
    ...ofValue((value, group) => group.apply("sqrt", covariance(value, value, POPULATION, group))),
  }),
  stdDevSamp: aggregate({
    summary: "The standard deviation of a sample. NULL for one row.",
    aliases: ["stdDev"],
    example: ["stddev_samp(qty)", 2.70801280154532],
    ...ofValue((value, group) => group.apply("sqrt", covariance(value, value, SAMPLE, group))),
  }),
  skewness: aggregate({
    summary: "The skewness of a sample. NaN for fewer than three rows.",
    example: ["skewness(qty)", 1.8128019580592636],
    ...ofValue((value, group) => group.apply("arraySkewness", collected(value, group))),
  }),
  kurtosis: aggregate({
    summary: "The excess kurtosis of a sample. NaN for fewer than four rows.",
    example: ["kurtosis(qty)", 3.483471074380165],
    ...ofValue((value, group) => group.apply("arrayKurtosis", collected(value, group))),
  }),
  covarPop: aggregate({
    summary: "The covariance of a population, over the rows that have both numbers.",
    example: ["covar_pop(price, qty)", 5.375],
    ...ofPairs((y, x, group) => covariance(y, x, POPULATION, group)),
  }),
  covarSamp: aggregate({
    summary: "The covariance of a sample, over the rows that have both numbers.",
    example: ["covar_samp(price, qty)", 7.166666666666667],
    ...ofPairs((y, x, group) => covariance(y, x, SAMPLE, group)),
  }),
  corr: aggregate({
    summary: "Pearson's correlation. NULL if either number never varies.",
    example: ["corr(price, qty)", 0.9260705583459882],
    ...ofPairs((y, x, group) => {
      const [spreadY, spreadX] = [y, x].map((value) => group.apply("sqrt", coMoment(value, value, group)));
      const ratio = quotient(coMoment(y, x, group), group.apply("times", spreadY, spreadX), group);
      // Rounding can take a perfect correlation just past 1.
      const isPastOne = group.apply("greater", group.apply("abs", ratio), double(1));
      return group.apply("case", isPastOne, group.apply("sign", ratio), ratio);
    }),
  }),
  regrSlope: aggregate({
    summary: "The slope of the least-squares line of `y` on `x`.",
    example: ["regr_slope(price, tick)", 0.14],
    ...ofPairs(slope),
  }),
  regrIntercept: aggregate({
    summary: "Where the least-squares line of `y` on `x` meets x = 0.",
    example: ["regr_intercept(price, tick)", 0.5],
    ...ofPairs((y, x, group) => {
      const [totalY, totalX] = [y, x].map((value) => accumulated("sum", DOUBLE, [value], group));
      const unexplained = group.apply("minus", totalY, group.apply("times", slope(y, x, group), totalX));
      return quotient(unexplained, rowCount(y, group), group);
    }),
  }),
};

function ofValue(expand: (value: Expression, group: Group) => Expression): AggregateOverload {
  return { parameters: { value: "DOUBLE" }, expand: ([value], group) => expand(value, group) };
}

/** DISTINCT applies to pairs, so it adds both numbers to every part, after the inputs that the part reads. */
function ofPairs(expand: (y: Expression, x: Expression, group: Group) => Expression): AggregateOverload {
  return {
    parameters: { y: "DOUBLE", x: "DOUBLE" },
    expand: (pair, group) => {
      const pairs = whereNotNull(pair, group);
      const accumulate: Group["accumulate"] = (part) =>
        pairs.accumulate(part.distinct ? { ...part, inputs: [...part.inputs, ...pair] } : part);
      return expand(pair[0], pair[1], { ...pairs, accumulate });
    },
  };
}

function coMoment(left: Expression, right: Expression, group: Group): Expression {
  return accumulated("coMoment", DOUBLE, [left, right], group);
}

function rowCount(value: Expression, group: Group): Expression {
  return group.cast(accumulated("count", LONG, [value], group), DOUBLE);
}

function covariance(y: Expression, x: Expression, rowsGivenUp: number, group: Group): Expression {
  return quotient(coMoment(y, x, group), group.apply("minus", rowCount(y, group), double(rowsGivenUp)), group);
}

function slope(y: Expression, x: Expression, group: Group): Expression {
  return quotient(coMoment(y, x, group), coMoment(x, x, group), group);
}

/** NULL where the divisor is zero. */
function quotient(dividend: Expression, divisor: Expression, group: Group): Expression {
  return group.apply("divide", dividend, group.apply("nullIf", divisor, double(0)));
}
