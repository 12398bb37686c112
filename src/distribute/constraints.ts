// What a scan's filter says about single columns, as intervals that the values of passing rows lie in.
import { isInteger } from "../columns/classes.ts";
import type { DataType, Value } from "../columns/types.ts";
import { isCall } from "../plan/build.ts";
import type { Call, ColumnId, Expression } from "../plan/expression.ts";

/** A value in a form that `<` orders as SQL does. */
export type Point = number | bigint | string;

/** A missing end is unbounded. `only` is the value that an equality names. */
export type Interval = Readonly<{ low?: Point; high?: Point; isOpen?: boolean; only?: Value }>;

/** In a row that passes, the column is not NULL and lies in one of the intervals. */
type Constraint = Readonly<{ columnId: ColumnId; intervals: readonly Interval[] }>;

/** All of them hold for a row that passes `condition`. */
export function constraintsOf(condition: Expression): Constraint[] {
  if (condition.kind !== "call") return [];
  if (condition.name === "and") return condition.inputs.flatMap(constraintsOf);
  if (condition.name === "or") return commonTo(condition.inputs.map(constraintsOf));
  return constraintOfComparison(condition) ?? [];
}

function commonTo(branches: readonly (readonly Constraint[])[]): Constraint[] {
  return [...new Set(branches[0].map(({ columnId }) => columnId))].flatMap((columnId) => {
    const parts = branches.map((branch) => branch.filter((constraint) => constraint.columnId === columnId));
    return parts.some((part) => part.length === 0) ? [] : { columnId, intervals: parts.flatMap(intersectionOf) };
  });
}

/** May be wider than the true one: it joins only the two ends of a range. */
export function intersectionOf(constraints: readonly Constraint[]): readonly Interval[] {
  const listed = constraints.find(({ intervals }) => intervals.length !== 1 || intervals[0].only !== undefined);
  if (listed) return listed.intervals;
  const ends = constraints.map(({ intervals }) => intervals[0]);
  return [
    { low: ends.find(({ low }) => low !== undefined)?.low, high: ends.find(({ high }) => high !== undefined)?.high },
  ];
}

function constraintOfComparison({ name, inputs }: Call): Constraint[] | undefined {
  if (inputs.length !== 2) return undefined;
  const isMirrored = inputs[0].kind === "literal";
  const [operand, constant] = isMirrored ? inputs.toReversed() : inputs;
  const column = withoutWidening(operand);
  if (column.kind !== "column" || constant.kind !== "literal") return undefined;
  const type = name === "in" && constant.type.name === "ARRAY" ? constant.type.element : constant.type;
  if ((type.name === "BIG_DECIMAL") !== (column.type.name === "BIG_DECIMAL")) return undefined;

  const values = name === "in" && Array.isArray(constant.value) ? constant.value : [constant.value];
  const intervals: Interval[] = [];
  for (const value of values.filter((item) => item !== null)) {
    const point = pointOf(type, value);
    // JavaScript orders text by UTF-16 units, which agrees with UTF-8 when one side has none from the surrogates up.
    if (point === undefined || (typeof point === "string" && /[\ud800-\uffff]/.test(point))) return undefined;
    // A decimal's point is rounded, so values on either side of it may share it.
    const isOpen = (name === "less" || name === "greater") && type.name !== "BIG_DECIMAL";
    if (name === "equals" || name === "in") intervals.push({ low: point, high: point, only: value });
    else if (!/^(less|greater)(OrEqual)?$/.test(name)) return undefined;
    else intervals.push(name.startsWith("less") === isMirrored ? { low: point, isOpen } : { high: point, isOpen });
  }
  return intervals.length > 0 ? [{ columnId: column.id, intervals }] : undefined;
}

/** A cast among whole numbers keeps order, hashes and partitions. */
export function withoutWidening(expression: Expression): Expression {
  if (!isCall(expression, "convert") || expression.type.name === "INT") return expression;
  const [input] = expression.inputs;
  return isInteger(expression.type) && isInteger(input.type) ? withoutWidening(input) : expression;
}

export function pointOf(type: DataType, value: Value): Point | undefined {
  if (typeof value === "string") return type.name === "BIG_DECIMAL" ? Number(value) : value;
  if (value instanceof Uint8Array) return value.toHex();
  return typeof value === "bigint" || (typeof value === "number" && !Number.isNaN(value)) ? value : undefined;
}

export function overlaps({ low, high, isOpen }: Interval, min: Point, max: Point): boolean {
  const reachesLow = low === undefined || (isOpen ? max > low : max >= low);
  return reachesLow && (high === undefined || (isOpen ? min < high : min <= high));
}
