// The building blocks of aggregates. Given an array, each measures its elements, so multi-value forms need no code.

import {
  arrayOf,
  BOOLEAN,
  type DataType,
  DOUBLE,
  decimalOf,
  FIXED_PRECISION_MAX,
  INT,
  kindOf,
  LONG,
  typeText,
  WIDE_DECIMAL,
} from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { allOf, double, type Expression, literal } from "../../plan/expression.ts";
import type { Accumulation } from "../../plan/plan.ts";
import { orderKey, valueOfKey } from "../text/order.ts";
import type { Group } from "./declare.ts";

/** Decimals with more digits than these leave too little room in 64 bits for a total. */
const FIXED_SUM_SCALE_MAX = 4;
const FIXED_SUM_PRECISION_MAX = 15;

const NUMBER_TYPES: Readonly<Partial<Record<DataType["name"], DataType>>> = {
  NULL: INT,
  BOOLEAN: INT,
  TIMESTAMP: LONG,
  STRING: DOUBLE,
};

export function isArray({ type }: Expression): boolean {
  return type.name === "ARRAY";
}

export function elementTypeOf({ type }: Expression): DataType {
  return type.name === "ARRAY" ? type.element : type;
}

/** Casts a value, or each element of an array. */
export function castElements(value: Expression, type: DataType, group: Group): Expression {
  return group.cast(value, isArray(value) ? arrayOf(type) : type);
}

export function asNumbers(value: Expression, group: Group): Expression {
  const element = elementTypeOf(value);
  const type = NUMBER_TYPES[element.name] ?? element;
  if (kindOf(type) === "bytes" && type.name !== "BIG_DECIMAL") {
    throw new SoleraError("validation", `${group.name} takes numbers, not ${typeText(value.type)}.`);
  }
  return castElements(value, type, group);
}

/** The same rows, less those for which `condition` does not hold. */
export function where(condition: Expression, group: Group): Group {
  return {
    ...group,
    accumulate: (part) =>
      group.accumulate({ ...part, filter: allOf(part.filter ? [part.filter, condition] : [condition]) }),
  };
}

export function whereNotNull(values: readonly Expression[], group: Group): Group {
  if (values.length === 0) return group;
  return where(allOf(values.map((value) => group.apply("not", group.apply("isNull", value)))), group);
}

export function withoutRepeats(group: Group): Group {
  return { ...group, distinct: true };
}

export function accumulated(
  name: Accumulation,
  type: DataType,
  inputs: readonly Expression[],
  { accumulate, distinct }: Group,
): Expression {
  return accumulate({ name, type, inputs, ...(distinct && { distinct }) });
}

/** One element for each row. Lists of the same rows line up, unless the group is DISTINCT. */
export function collectedRows(value: Expression, group: Group): Expression {
  return accumulated("collect", arrayOf(value.type), [value], group);
}

/** The rows' values in the order that the query asked for, if it did. */
export function orderedRows(value: Expression, group: Group): Expression {
  if (group.orderBy.length === 0) return collectedRows(value, group);
  const allRows = { ...group, distinct: false };
  const keys = group.orderBy.flatMap(({ expression, descending, nullsFirst }) => [
    collectedRows(expression, allRows),
    literal(BOOLEAN, descending),
    literal(BOOLEAN, nullsFirst),
  ]);
  const ordered = group.apply("arrayOrderBy", collectedRows(value, allRows), ...keys);
  return group.distinct ? group.apply("arrayDistinct", ordered) : ordered;
}

/** All values or elements as one array, which may hold NULL. */
export function collected(value: Expression, group: Group, collect = collectedRows): Expression {
  if (!isArray(value)) return collect(value, group);
  const elements = group.apply("flatten", collect(value, group));
  return group.distinct ? group.apply("arrayDistinct", elements) : elements;
}

/** How many values or elements are not NULL, as a LONG. */
export function countOf(value: Expression, group: Group): Expression {
  if (!isArray(value)) return accumulated("count", LONG, [value], group);
  if (group.distinct) return group.apply("arrayCount", collected(value, group));
  return group.apply(
    "coalesce",
    accumulated("sum", LONG, [group.apply("arrayCount", value)], group),
    literal(LONG, 0n),
  );
}

/** A LONG for integers, a DOUBLE for floating point, and a decimal for decimals. */
export function totalOf(numbers: Expression, group: Group): Expression {
  if (isArray(numbers) && group.distinct) return group.apply("arrayTotal", collected(numbers, group));
  const terms = termsOf(numbers, group);
  return accumulated("sum", totalTypeOf(terms), [terms], group);
}

/** Integers are added exactly and rounded once, so this cannot overflow. */
export function doubleTotalOf(numbers: Expression, group: Group): Expression {
  if (elementTypeOf(numbers).name !== "LONG" || (isArray(numbers) && group.distinct)) {
    return group.cast(totalOf(numbers, group), DOUBLE);
  }
  return accumulated("sum", DOUBLE, [termsOf(numbers, group)], group);
}

export function doubleMeanOf(numbers: Expression, group: Group): Expression {
  return group.apply("divide", doubleTotalOf(numbers, group), group.cast(countOf(numbers, group), DOUBLE));
}

/** Repeats cannot change an extreme, so DISTINCT costs nothing here. */
export function extremeOf(name: "min" | "max", value: Expression, group: Group): Expression {
  const input = isArray(value) ? group.apply(name === "min" ? "arrayMin" : "arrayMax", value) : value;
  const key = orderKey(input);
  return valueOfKey(group.accumulate({ name, type: key.type, inputs: [key] }), input);
}

/** With null handling switched off, the SSE dialect answers with a number where there are no rows. */
export function withStandIn(result: Expression, standIn: number, group: Group): Expression {
  const showsStandIn = group.dialect.name === "sse" && group.context.settings.nullHandling === false;
  return showsStandIn && result.type.name === "DOUBLE" ? group.apply("coalesce", result, double(standIn)) : result;
}

/** The SSE dialect reports numbers and times as DOUBLE. */
export function inDialect(result: Expression, standIn: number, group: Group): Expression {
  const isNumber = kindOf(result.type) !== "bytes" || result.type.name === "BIG_DECIMAL";
  return group.dialect.computesInDoubles && isNumber ? withStandIn(group.cast(result, DOUBLE), standIn, group) : result;
}

function termsOf(numbers: Expression, group: Group): Expression {
  return isArray(numbers) ? group.apply("arrayTotal", numbers) : numbers;
}

/** A wide total is safe at any size but slow to compute with, so everyday amounts get a narrow one. */
function totalTypeOf({ type, kind }: Expression): DataType {
  if (type.name !== "BIG_DECIMAL") return kindOf(type) === "double" ? DOUBLE : LONG;
  if (!type.fixed) return type;
  const { precision, scale } = type.fixed;
  // The precision of a computed decimal is a worst case, which says little about its values.
  const isLarge = scale > FIXED_SUM_SCALE_MAX || (kind === "column" && precision > FIXED_SUM_PRECISION_MAX);
  return isLarge ? WIDE_DECIMAL : decimalOf(FIXED_PRECISION_MAX, scale);
}
