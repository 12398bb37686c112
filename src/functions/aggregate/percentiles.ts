// Percentiles and modes. All are exact: they differ in which rank they take, and in whether they interpolate.

import { isCollection } from "../../columns/classes.ts";
import { type DataType, DOUBLE, LONG } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { double, type Expression, reference } from "../../plan/expression.ts";
import { FRAME_SIZE, type SortKey } from "../../plan/plan.ts";
import { constantOf } from "../declare.ts";
import { type AggregateOverload, type Aggregates, aggregate, type Group } from "./declare.ts";
import { asNumbers, castElements, collected, elementTypeOf, inDialect, isArray, withStandIn } from "./measures.ts";

const NO_ROWS = Number.NEGATIVE_INFINITY;
const TIE_BREAKERS = new Map([
  ["MIN", "arrayMin"],
  ["MAX", "arrayMax"],
  ["AVG", "arrayAverage"],
]);

/** Where to look among `size` sorted values. `share` scales a count by the percentile that was asked for. */
type Method = Readonly<{
  rank: (size: Expression, share: (count: Expression) => Expression, group: Group) => Expression;
  interpolates?: boolean;
}>;

/** The value at index floor(n × p). */
const above: Method = { rank: (size, share) => share(size) };

/** The first value whose cumulative share reaches p. */
const nearest: Method = { rank: (size, share, group) => less(group.apply("ceil", share(size)), 1, group) };

/** `nearest`, counting from the largest value. */
const nearestFromTop: Method = { rank: (size, share, { apply }) => apply("minus", size, apply("ceil", share(size))) };

/** At index (n - 1) × p. */
const linear: Method = { rank: (size, share, group) => share(less(size, 1, group)), interpolates: true };

/** As in a t-digest, which puts each value in the middle of its share. */
const centred: Method = { rank: (size, share, group) => less(share(size), 0.5, group), interpolates: true };

export const percentiles: Aggregates = {
  percentile: aggregate({
    summary:
      "The sorted value at index floor(n × `percent` / 100), with no interpolation. DOUBLE in the SSE dialect and " +
      "for arrays. `percentile95(value)` is another spelling, for all forms that take a `percent`.",
    aliases: ["percentileMV"],
    parameters: { value: "ANY", percent: "literal DOUBLE" },
    example: ["percentile(price, 50)", 4],
    expand: ([value, percent], group) => {
      const result = pick(above, asNumbers(value, group), percent, 100, group);
      return inDialect(isArray(value) ? group.cast(result, DOUBLE) : result, NO_ROWS, group);
    },
  }),
  percentileEst: aggregate({
    summary: "`percentile` as a LONG.",
    aliases: ["percentileEstMV"],
    example: ["percentileEst(tick, 75)", 40],
    ...sketchStandIn(above, LONG),
  }),
  percentileKLL: aggregate({
    summary: "The first value whose cumulative share reaches `percent`. It is exact, so `accuracy` has no effect.",
    aliases: ["percentileKLLMV"],
    example: ["percentileKLL(tick, 50)", 20],
    ...sketchStandIn(nearest, DOUBLE),
  }),
  percentileTDigest: aggregate({
    summary: "Interpolates at index n × `percent` / 100 - 0.5. It reads all values, so `accuracy` has no effect.",
    aliases: ["percentileTDigestMV", "percentileSmartTDigest"],
    example: ["percentileTDigest(tick, 25)", 15],
    ...sketchStandIn(centred, DOUBLE),
  }),
  median: aggregate({
    summary: "The middle number, or the mean of the middle two.",
    parameters: { value: "ANY" },
    example: ["median(price)", 3.25],
    expand: ([value], group) => continuous(value, double(0.5), group),
  }),
  percentileCont: aggregate({
    summary: "Interpolates at index (n - 1) × `fraction`. The value may be given by WITHIN GROUP.",
    aliases: ["quantileCont"],
    example: ["percentile_cont(0.25) WITHIN GROUP (ORDER BY tick)", 17.5],
    overloads: [
      {
        parameters: { value: "ANY", fraction: "literal DOUBLE" },
        expand: ([value, fraction], group) => continuous(value, fraction, group),
      },
      {
        parameters: { fraction: "literal DOUBLE" },
        expand: ([fraction], group) => {
          const { expression, descending } = orderedValue(group);
          return continuous(expression, descending ? double(1 - checked(fraction, 1, group)) : fraction, group);
        },
      },
    ],
  }),
  percentileDisc: aggregate({
    summary: "The first value whose cumulative share reaches `fraction`. The value may be given by WITHIN GROUP.",
    aliases: ["quantileDisc", "quantile"],
    example: ["percentile_disc(0.5) WITHIN GROUP (ORDER BY item)", "rye"],
    overloads: [
      {
        parameters: { value: "ANY", fraction: "literal DOUBLE" },
        expand: ([value, fraction], group) => pick(nearest, value, fraction, 1, group),
      },
      {
        parameters: { fraction: "literal DOUBLE" },
        expand: ([fraction], group) => {
          const { expression, descending } = orderedValue(group);
          return pick(descending ? nearestFromTop : nearest, expression, fraction, 1, group);
        },
      },
    ],
  }),
  mode: aggregate({
    summary: "The most frequent value. `ties` is `'MIN'`, `'MAX'` or `'AVG'`. The value may be given by WITHIN GROUP.",
    example: ["mode(qty)", 2],
    overloads: [
      {
        parameters: { value: "ANY", ties: "literal STRING?" },
        defaults: { ties: "MIN" },
        expand: ([value, ties], group) => modeOf(value, constantOf(ties), group),
      },
      {
        parameters: {},
        expand: (_, group) => {
          const { expression, descending } = orderedValue(group);
          return modeOf(expression, descending ? "MAX" : "MIN", group);
        },
      },
    ],
  }),
};

function sketchStandIn(method: Method, type: DataType): AggregateOverload {
  return {
    parameters: { value: "ANY", percent: "literal DOUBLE", accuracy: "literal ANY?" },
    expand: ([value, percent], group) =>
      withStandIn(group.cast(pick(method, plainNumbers(value, group), percent, 100, group), type), NO_ROWS, group),
  };
}

function continuous(value: Expression, fraction: Expression, group: Group): Expression {
  return pick(linear, plainNumbers(value, group), fraction, 1, group);
}

/** Integers are kept as they are, so that all percentiles of a column share one list. */
function plainNumbers(value: Expression, group: Group): Expression {
  const numbers = asNumbers(value, group);
  return elementTypeOf(numbers).name === "BIG_DECIMAL" ? castElements(numbers, DOUBLE, group) : numbers;
}

/** Multiplies before it divides, so that a whole percentage of a count is not rounded. */
function pick(method: Method, value: Expression, portion: Expression, whole: number, group: Group): Expression {
  const part = double(checked(portion, whole, group));
  const share = (count: Expression) => group.apply("divide", group.apply("times", count, part), double(whole));
  const tally = tallyFor(value, group);
  if (tally) {
    const rank = method.rank(reference(FRAME_SIZE), share, group);
    return method.interpolates ? tally("betweenRanks", group.cast(value, DOUBLE), rank) : tally("atRank", value, rank);
  }
  const values = collected(value, group);
  const rank = method.rank(sizeOf(values, group), share, group);
  return group.apply(method.interpolates ? "valueAtRank" : "elementOfRank", values, rank);
}

/** A tally counts each row's one value. */
function tallyFor(value: Expression, group: Group): Group["tally"] {
  return group.distinct || isCollection(value.type) ? undefined : group.tally;
}

function checked(portion: Expression, whole: number, group: Group): number {
  const value = constantOf<number>(portion);
  if (value >= 0 && value <= whole) return value;
  throw new SoleraError("validation", `${group.name} takes a number from 0 to ${whole}, not ${value}.`);
}

function sizeOf(values: Expression, group: Group): Expression {
  return group.cast(group.apply("arrayCount", values), DOUBLE);
}

function less(rank: Expression, amount: number, group: Group): Expression {
  return group.apply("minus", rank, double(amount));
}

function orderedValue(group: Group): SortKey {
  if (group.orderBy.length === 1) return group.orderBy[0];
  throw new SoleraError("validation", `${group.name} needs a value, or WITHIN GROUP (ORDER BY value).`);
}

function modeOf(value: Expression, ties: string, group: Group): Expression {
  const tieBreaker = TIE_BREAKERS.get(ties.toUpperCase());
  if (!tieBreaker) throw new SoleraError("validation", `${group.name} settles ties by MIN, MAX or AVG, not '${ties}'.`);
  const tally = tieBreaker === "arrayAverage" ? undefined : tallyFor(value, group);
  if (tally) return tally(tieBreaker === "arrayMin" ? "leastMode" : "greatestMode", value);
  return inDialect(group.apply(tieBreaker, group.apply("arrayModes", collected(value, group))), NO_ROWS, group);
}
