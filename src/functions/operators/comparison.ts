// Comparisons. A constant moves to the column's type wherever that is exact, so that scans see a bare column.
import { boundsOfType } from "../../columns/bounds.ts";
import { fixedPointOf, isCollection, isFloating, isInteger, isNumeric, isText } from "../../columns/classes.ts";
import { fromInteger } from "../../columns/codec.ts";
import {
  arrayOf,
  BOOLEAN,
  type DataType,
  DOUBLE,
  INT,
  kindOf,
  sameType,
  typeText,
  type Value,
  WIDE_DECIMAL,
} from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { isOrdering, MIRRORED } from "../../plan/comparisons.ts";
import { anyOf, call, type Expression, FALSE, type Literal, literal } from "../../plan/expression.ts";
import { toDecimal } from "../casts/value.ts";
import { commonType } from "../coerce.ts";
import { type Functions, type Resolver, type ScalarFunction, scalar } from "../declare.ts";
import { roundedUnits } from "../numbers/decimals.ts";
import { comparesAsBytes, orderKey } from "../text/order.ts";

export const comparisons: Functions = {
  equals: operator("equals", "=", false),
  notEquals: operator("notEquals", "<>", true),
  less: operator("less", "<", true, "lessThan"),
  lessOrEqual: operator("lessOrEqual", "<=", true, "lessThanOrEqual"),
  greater: operator("greater", ">", false, "greaterThan"),
  greaterOrEqual: operator("greaterOrEqual", ">=", false, "greaterThanOrEqual"),
  isNotDistinctFrom: operator("isNotDistinctFrom", "IS NOT DISTINCT FROM", false),
  isDistinctFrom: scalar({
    summary: "`a IS DISTINCT FROM b`: like `<>`, with NULL as an ordinary value.",
    parameters: { a: "ANY", b: "ANY" },
    example: ["isDistinctFrom(1, NULL)", true],
    expand: ([left, right], { apply }) => apply("not", apply("isNotDistinctFrom", left, right)),
  }),
  in: scalar({
    summary: "`value IN (items)`. NULL if nothing matches and an item is NULL.",
    parameters: { value: "ANY", items: "...ANY" },
    example: ["2 IN (1, 2.0)", true],
    expand: ([value, ...items], resolver) => membership(resolver.fold(value), items, resolver),
  }),
};

function operator(name: string, symbol: string, oneAgainstTwo: boolean, ...aliases: string[]): ScalarFunction {
  return scalar({
    summary: `\`a ${symbol} b\`.`,
    aliases,
    parameters: { a: "ANY", b: "ANY" },
    example: [`1 ${symbol} 2`, oneAgainstTwo],
    expand: ([left, right], resolver) => {
      const term = compare(name, left, right, resolver);
      if (!isOrdering(name) || term.kind !== "call" || term.inputs.some(comparesAsBytes)) return term;
      return { ...term, inputs: term.inputs.map(orderKey) };
    },
  });
}

function compare(name: string, first: Expression, second: Expression, resolver: Resolver): Expression {
  if (isOrdering(name) && isCollection(first.type)) {
    throw new SoleraError("validation", `Values of type ${typeText(first.type)} are equal or not, and have no order.`);
  }
  if (sameType(first.type, second.type)) return call(name, BOOLEAN, [first, second]);
  const [left, right] = [resolver.fold(first), resolver.fold(second)];
  const withConstant =
    (right.kind === "literal" ? compareToLiteral(name, left, right, resolver) : undefined) ??
    (left.kind === "literal" ? compareToLiteral(MIRRORED[name] ?? name, right, left, resolver) : undefined);
  if (withConstant) return withConstant;
  if (areHeldAlike(left.type, right.type)) return call(name, BOOLEAN, [left, right]);
  const type = comparisonType(left.type, right.type, resolver);
  if (!type) throw new SoleraError("validation", `Cannot compare ${typeText(left.type)} with ${typeText(right.type)}.`);
  return call(name, BOOLEAN, [resolver.cast(left, type), resolver.cast(right, type)]);
}

function areHeldAlike(left: DataType, right: DataType): boolean {
  if (kindOf(left) === "integer") return fixedPointOf(left)?.scale === fixedPointOf(right)?.scale;
  return (isFloating(left) && isFloating(right)) || (isText(left) && isText(right));
}

function comparisonType(left: DataType, right: DataType, { context, dialect }: Resolver): DataType | undefined {
  if (left.name === "NULL" || right.name === "NULL") return commonType([left, right], context);
  if (isText(left) || isText(right)) {
    const other = isText(left) ? right : left;
    if (isCollection(other) || (other.name === "BYTES" && !dialect.readsStringsAsHex)) return undefined;
    if (!isNumeric(other)) return other;
    return other.name === "INT" || isFloating(other) ? DOUBLE : WIDE_DECIMAL;
  }
  const types = [left, right].map((type) => (type.name === "BOOLEAN" ? INT : type));
  return types.some(isFloating) && !types.some(isCollection) ? DOUBLE : commonType(types, context);
}

/** Nothing if the literal cannot follow `value`'s type. */
function compareToLiteral(
  name: string,
  value: Expression,
  constant: Literal,
  { cast, dialect }: Resolver,
): Expression | undefined {
  const { type } = value;
  const against = (other: Expression) => call(name, BOOLEAN, [value, cast(other, type)]);
  if (type.name === "NULL") return undefined;
  if (constant.value === null) return against(literal(type, null));
  const isNumber = isNumeric(constant.type) || isInteger(constant.type);
  if (!isNumber && !isText(constant.type)) return undefined;
  if (isText(type))
    return !isNumber || (dialect.convertsFreely && value.kind !== "literal") ? against(constant) : undefined;
  if (isFloating(type)) {
    const narrowed = cast(constant, type) as Literal;
    const keepsItsSize = Number.isFinite(narrowed.value) && narrowed.value !== 0;
    return keepsItsSize ? against(narrowed) : call(name, BOOLEAN, [value, cast(constant, DOUBLE)]);
  }
  if (kindOf(type) === "integer" || type.name === "BIG_DECIMAL") {
    if (!toDecimal(constant.value, constant.type)) return isNumber ? undefined : against(constant);
    return kindOf(type) === "integer" ? compareToExact(name, value, constant) : against(constant);
  }
  return isText(constant.type) && !isCollection(type) ? against(constant) : undefined;
}

/** `x < 2.5` is `x < 3` for a whole `x`, and `x = 2.5` holds for none. */
function compareToExact(name: string, value: Expression, constant: Literal): Expression | undefined {
  const isWhole = typeof constant.value === "number" && Number.isInteger(constant.value);
  const decimal = isWhole
    ? { units: BigInt(constant.value as number), scale: 0 }
    : toDecimal(constant.value, constant.type);
  if (!decimal) return undefined;
  const scale = fixedPointOf(value.type)?.scale ?? 0;
  const [floor, ceiling] = [roundedUnits(decimal, scale, "floor"), roundedUnits(decimal, scale, "ceiling")];
  const units = name === "less" || name === "greaterOrEqual" ? ceiling : floor;
  const { min, max } = boundsOfType(value.type);
  if (units >= min && units <= max && (isOrdering(name) || floor === ceiling)) {
    return call(name, BOOLEAN, [value, literal(value.type, fromInteger(value.type, units))]);
  }
  if (name === "isNotDistinctFrom") return FALSE;
  const holds = isOrdering(name) ? name.startsWith("less") === units > max : name === "notEquals";
  // Unlike a constant, this is NULL where the value is.
  return call(holds ? "greaterOrEqual" : "less", BOOLEAN, [value, literal(value.type, fromInteger(value.type, min))]);
}

/** One `in` for the items that became literals of the value's own type, and a comparison for each of the others. */
function membership(value: Expression, items: readonly Expression[], resolver: Resolver): Expression {
  const members: Value[] = [];
  const terms: Expression[] = [];
  for (const item of items) {
    const term = compare("equals", value, resolver.fold(item), resolver);
    const [left, right] = term.kind === "call" && term.name === "equals" ? term.inputs : [];
    if (left === value && right.kind === "literal" && sameType(right.type, value.type)) members.push(right.value);
    else terms.push(term);
  }
  if (members.length === 1) terms.unshift(call("equals", BOOLEAN, [value, literal(value.type, members[0])]));
  if (members.length > 1) terms.unshift(call("in", BOOLEAN, [value, literal(arrayOf(value.type), members)]));
  return anyOf(terms);
}
