// Aggregates that pick one row's value, or gather all of them.

import { isCollection } from "../../columns/classes.ts";
import { arrayOf, DOUBLE, INT, LONG, STRING } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Expression, literal, TRUE } from "../../plan/expression.ts";
import { typeNamed } from "../coerce.ts";
import { constantOf } from "../declare.ts";
import { orderKey } from "../text/order.ts";
import { type AggregateOverload, type Aggregates, aggregate, type Group } from "./declare.ts";
import { castElements, collected, collectedRows, isArray, orderedRows, where, whereNotNull } from "./measures.ts";

const BINS_MAX = 100_000;

type Extreme = "argMin" | "argMax";

export const lists: Aggregates = {
  anyValue: aggregate({
    summary: "Some value that is not NULL; with ORDER BY, the first.",
    aliases: ["arbitrary"],
    parameters: { value: "ANY" },
    example: ["any_value(qty > 0)", true],
    expand: ([value], group) =>
      group.orderBy.length > 0
        ? firstInOrder(value, whereNotNull([value], group))
        : group.accumulate({ name: "any", type: value.type, inputs: [value] }),
  }),
  first: aggregate({
    summary: "The value in the first row of an ORDER BY, which is required.",
    parameters: { value: "ANY" },
    example: ["first(item ORDER BY price DESC)", "rye"],
    expand: ([value], group) => firstInOrder(value, requiringOrder(group)),
  }),
  last: aggregate({
    summary: "The value in the last row of an ORDER BY, which is required.",
    parameters: { value: "ANY" },
    example: ["last(item ORDER BY price DESC)", "tea"],
    expand: ([value], group) => {
      const { orderBy } = requiringOrder(group);
      const reversed = orderBy.map((key) => ({ ...key, descending: !key.descending, nullsFirst: !key.nullsFirst }));
      return firstInOrder(value, { ...group, orderBy: reversed });
    },
  }),
  firstWithTime: aggregate({
    summary: "The value at the earliest `time`, as `type`. Skips NULL values.",
    example: ["firstWithTime(price, tick, 'DOUBLE')", 2.5],
    ...withTime("argMin"),
  }),
  lastWithTime: aggregate({
    summary: "The value at the latest `time`, as `type`. Skips NULL values.",
    example: ["lastWithTime(item, tick, 'STRING')", "rye"],
    ...withTime("argMax"),
  }),
  argMin: aggregate({
    summary: "The value in a row with the smallest `measure`; further measures settle ties. Skips NULL values.",
    aliases: ["minBy", "exprMin"],
    example: ["arg_min(item, price)", "tea"],
    ...byMeasures("argMin"),
  }),
  argMax: aggregate({
    summary: "The value in a row with the largest `measure`; further measures settle ties. Skips NULL values.",
    aliases: ["maxBy", "exprMax"],
    example: ["arg_max(item, qty, price)", "rye"],
    ...byMeasures("argMax"),
  }),
  arrayAgg: aggregate({
    summary:
      "The values as an array. With `type`, as in Pinot, it casts them, leaves out NULL, joins arrays, and is " +
      "empty over no rows; without, it keeps NULL and is NULL over no rows.",
    aliases: ["list"],
    parameters: { value: "ANY", type: "literal STRING?", distinct: "literal BOOLEAN?" },
    example: ["array_agg(qty ORDER BY tick DESC)", [7, 2, 2, 1]],
    expand: ([value, type, distinct], group) => {
      if (!type) return unlessEmpty(orderedRows(value, group), (values) => values, group);
      return presentValues(asNamedType(value, type, group), distinct, group);
    },
  }),
  listAgg: aggregate({
    summary: "Joins the values that are not NULL. NULL if there are none.",
    aliases: ["stringAgg", "groupConcat"],
    parameters: { value: "ANY", separator: "literal STRING?", distinct: "literal BOOLEAN?" },
    defaults: { separator: "," },
    example: ["listAgg(DISTINCT item, '; ') WITHIN GROUP (ORDER BY item)", "jam; rye; tea"],
    expand: ([value, separator, distinct], group) => {
      const texts = presentValues(castElements(value, STRING, group), distinct, group);
      return unlessEmpty(texts, (values) => group.apply("arrayToString", values, separator), group);
    },
  }),
  sumArrayLong: aggregate({
    summary: "Adds arrays position by position, as LONGs.",
    parameters: { values: "LONG ARRAY" },
    example: ["sumArrayLong(sizes)", [12, 6]],
    expand: ([values], group) => group.apply("sumByPosition", collectedRows(values, group)),
  }),
  sumArrayDouble: aggregate({
    summary: "Adds arrays position by position, as DOUBLEs.",
    parameters: { values: "DOUBLE ARRAY" },
    example: ["sumArrayDouble(ARRAY[price, 1.0])", [16, 4]],
    expand: ([values], group) => group.apply("sumByPosition", collectedRows(values, group)),
  }),
  histogram: aggregate({
    summary: "Counts the numbers in each bin. Only the last bin includes its upper edge.",
    example: ["histogram(qty, 0, 9, 3)", [3, 0, 1]],
    overloads: [
      {
        parameters: { value: "ANY", lower: "literal DOUBLE", upper: "literal DOUBLE", bins: "literal INT" },
        expand: ([value, ...bins], group) => histogramOf(value, evenEdges(bins.map(constantOf<number>)), group),
      },
      {
        parameters: { value: "ANY", edges: "literal DOUBLE ARRAY" },
        expand: ([value, edges], group) => histogramOf(value, edges, group),
      },
    ],
  }),
};

function withTime(name: Extreme): AggregateOverload {
  return {
    parameters: { value: "ANY", time: "ANY", type: "literal STRING?" },
    expand: ([value, time, type], group) => {
      const result = atExtreme(name, value, group.cast(time, LONG), group);
      return type ? asNamedType(result, type, group) : result;
    },
  };
}

function byMeasures(name: Extreme): AggregateOverload {
  return {
    parameters: { value: "ANY", measure: "...ANY" },
    expand: ([value, ...measures], group) => {
      if (measures.length === 1) return atExtreme(name, value, measures[0], group);
      const orderBy = measures.map((expression) => ({ expression, descending: name === "argMax", nullsFirst: false }));
      return firstInOrder(value, whereNotNull([value, measures[0]], { ...group, orderBy }));
    },
  };
}

function atExtreme(name: Extreme, value: Expression, measure: Expression, group: Group): Expression {
  return leader(name, value, measure, whereNotNull([value], group));
}

/** With one key no list is needed: the first row is at an extreme of the key, or is one of those that lack it. */
function firstInOrder(value: Expression, group: Group): Expression {
  const { orderBy, apply } = group;
  if (orderBy.length > 1) return apply("item", orderedRows(value, group), literal(INT, 1));
  const [{ expression: key, descending, nullsFirst }] = orderBy;
  const keyless = where(apply("isNull", key), group);
  const candidates = [
    leader(descending ? "argMax" : "argMin", value, key, group),
    leader("argMin", value, TRUE, keyless),
  ];
  const [preferred, other] = nullsFirst ? candidates.toReversed() : candidates;
  const preferredCount = (nullsFirst ? keyless : group).accumulate({
    name: "count",
    type: LONG,
    inputs: nullsFirst ? [] : [key],
  });
  return apply("case", apply("greater", preferredCount, literal(LONG, 0n)), preferred, other);
}

function leader(name: Extreme, value: Expression, measure: Expression, group: Group): Expression {
  const comparable = isCollection(measure.type) ? group.apply("sortKey", measure) : orderKey(measure);
  return group.accumulate({ name, type: value.type, inputs: [comparable, value] });
}

/** Rows arrive in no order, so the first of them would differ from run to run. */
function requiringOrder(group: Group): Group {
  if (group.orderBy.length > 0) return group;
  throw new SoleraError(
    "validation",
    `${group.name} needs an ORDER BY among its arguments. For any row, use any_value.`,
  );
}

function asNamedType(value: Expression, name: Expression, group: Group): Expression {
  return castElements(value, typeNamed(constantOf<string>(name), [], false), group);
}

function presentValues(value: Expression, distinct: Expression | undefined, group: Group): Expression {
  const rows = { ...group, distinct: group.distinct || (distinct !== undefined && constantOf<boolean>(distinct)) };
  const values = collected(value, whereNotNull([value], rows), orderedRows);
  // Taking nothing away still leaves out the NULL elements of the arrays.
  return isArray(value) ? group.apply("arrayExcept", values, literal(values.type, [])) : values;
}

function unlessEmpty(values: Expression, finish: (values: Expression) => Expression, group: Group): Expression {
  const result = finish(values);
  const hasValues = group.apply("greater", group.apply("arrayLength", values), literal(INT, 0));
  return group.apply("case", hasValues, result, literal(result.type, null));
}

function histogramOf(value: Expression, edges: Expression, group: Group): Expression {
  return group.apply("countInBins", collected(castElements(value, DOUBLE, group), group), edges);
}

function evenEdges([lower, upper, binCount]: readonly number[]): Expression {
  if (binCount < 1 || binCount > BINS_MAX) {
    throw new SoleraError("validation", `A histogram has from 1 to ${BINS_MAX} bins, not ${binCount}.`);
  }
  const starts = Array.from({ length: binCount }, (_, bin) => lower + ((upper - lower) * bin) / binCount);
  return literal(arrayOf(DOUBLE), [...starts, upper]);
}
