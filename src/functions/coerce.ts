// Casts, explicit and implicit, and the type in which several expressions meet.

import { fixedPointOf, isCollection, isFloating, isInteger, isNumeric, isText } from "../columns/classes.ts";
import {
  arrayOf,
  BOOLEAN,
  BYTES,
  type DataType,
  DOUBLE,
  decimalOf,
  FIXED_PRECISION_MAX,
  type FixedPoint,
  FLOAT,
  INT,
  JSON_TEXT,
  kindOf,
  LONG,
  mapOf,
  NULL,
  STRING,
  sameType,
  TIMESTAMP,
  typeText,
  WIDE_DECIMAL,
} from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { dialectOf } from "../plan/dialect.ts";
import { call, type Expression, literal } from "../plan/expression.ts";
import type { PlanningContext } from "../plan/query.ts";
import { castByKernel, isReadByKernel } from "./casts/kernel-casts.ts";
import { canCast, castValue, toDecimal } from "./casts/value.ts";
import { mapElements } from "./elements.ts";
import { DECIMAL_DIGITS_MAX, digitCount } from "./numbers/decimals.ts";

/** A literal is cast at once. A decimal `type` of more than 18 digits gives a wide decimal, rounded to its scale. */
export function castTo(expression: Expression, type: DataType, context: PlanningContext): Expression {
  const from = expression.type;
  if (sameType(from, type)) return expression;
  const isHex = isText(from) && type.name === "BYTES";
  if (!canCast(from, type) || (isHex && !dialectOf(context.settings).readsStringsAsHex)) {
    const advice = isHex ? " Write X'...', or call hexToBytes or toUtf8." : "";
    throw new SoleraError("validation", `Cannot cast ${typeText(from)} to ${typeText(type)}.${advice}`);
  }
  const fixed = type.name === "BIG_DECIMAL" ? type.fixed : undefined;
  if (fixed && fixed.precision > FIXED_PRECISION_MAX) {
    const digits = [literal(INT, fixed.precision), literal(INT, fixed.scale)];
    return call("fitDecimal", WIDE_DECIMAL, [castTo(expression, WIDE_DECIMAL, context), ...digits]);
  }
  if (from.name === "NULL") return literal(type, null);
  if (
    from.name === "ARRAY" &&
    type.name === "ARRAY" &&
    expression.kind !== "literal" &&
    isPlain(from.element, type.element)
  ) {
    // INTs are held as LONGs are.
    if (from.element.name === "INT" && type.element.name === "LONG") return call("retype", type, [expression]);
    return mapElements([expression], 0, ([element]) => castTo(element, type.element, context));
  }
  const cast = castByKernel(expression, type) ?? call("cast", type, [expression]);
  if (expression.kind !== "literal") return cast;
  // Two texts of a float can be equally short, and a literal must get the same one as a column does.
  const asksKernel = isFloating(from) && isText(type);
  return literal(type, asksKernel ? context.evaluateConstant(cast) : castValue(expression.value, from, type));
}

function isPlain(...types: DataType[]): boolean {
  return types.every((type) => isText(type) || (kindOf(type) !== "bytes" && type.name !== "NULL"));
}

/** Like `castTo`, but a value that does not convert gives NULL. */
export function tryCastTo(expression: Expression, type: DataType, context: PlanningContext): Expression {
  const { type: result } = castTo(literal(expression.type, null), type, context);
  if (sameType(expression.type, type) || expression.type.name === "NULL") return castTo(expression, type, context);
  if (isText(expression.type) && isReadByKernel(type)) return call("tryCastFromText", type, [expression]);
  const fixed = type.name === "BIG_DECIMAL" ? type.fixed : undefined;
  const digits = fixed ? [literal(INT, fixed.precision), literal(INT, fixed.scale)] : [];
  return call("tryCast", result, [expression, ...digits]);
}

/** Nothing if the types have none in common. */
export function commonType(types: readonly DataType[], context: PlanningContext): DataType | undefined {
  return types.reduce<DataType | undefined>((common, type) => common && widerOf(common, type, context), NULL);
}

/** Unlike `commonType`, this lets literals follow the other expressions, and throws if there is no such type. */
export function commonTypeOf(expressions: readonly Expression[], context: PlanningContext): DataType {
  const hasDecimal = expressions.some(({ type }) => type.name === "BIG_DECIMAL");
  const others = expressions.filter((expression) => !isTextLiteral(expression));
  const typesOf = (some: readonly Expression[]) => some.map((one) => (hasDecimal ? asDecimal(one) : one).type);
  const leading = commonType(typesOf(others), context);
  if (leading && takesTextLiterals(leading, context)) return leading;
  const type = commonType(typesOf(expressions), context);
  if (type) return type;
  const names = new Set(expressions.map((expression) => typeText(expression.type)));
  throw new SoleraError("validation", `${[...names].join(" and ")} have no type in common. Add a CAST.`);
}

export function unify(expressions: readonly Expression[], context: PlanningContext): Expression[] {
  const type = commonTypeOf(expressions, context);
  return expressions.map((expression) => castTo(expression, type, context));
}

/** A finite numeric literal as a decimal of just the digits that it has. Anything else is returned as it is. */
export function asDecimal(expression: Expression): Expression {
  if (expression.kind !== "literal" || expression.value === null || !isNumeric(expression.type)) return expression;
  const decimal = toDecimal(expression.value, expression.type);
  if (!decimal) return expression;
  const type = decimalOf(Math.max(digitCount(decimal.units), decimal.scale), decimal.scale);
  return literal(type, castValue(expression.value, expression.type, type));
}

function isTextLiteral(expression: Expression): boolean {
  return expression.kind === "literal" && isText(expression.type);
}

function takesTextLiterals({ name }: DataType, context: PlanningContext): boolean {
  return name === "TIMESTAMP" || (name === "BYTES" && dialectOf(context.settings).readsStringsAsHex);
}

const NUMBERS_BY_WIDTH = [INT, LONG, FLOAT, DOUBLE];

function widerOf(left: DataType, right: DataType, context: PlanningContext): DataType | undefined {
  if (right.name === "NULL" || sameType(left, right)) return left;
  if (left.name === "NULL") return right;
  if (left.name === "ARRAY" && right.name === "ARRAY") {
    const element = widerOf(left.element, right.element, context);
    return element && arrayOf(element);
  }
  if (left.name === "MAP" && right.name === "MAP") {
    const [key, value] = [widerOf(left.key, right.key, context), widerOf(left.value, right.value, context)];
    return key && value && mapOf(key, value);
  }
  const both = [left, right];
  if (both.some((type) => isCollection(type) || type.name === "BYTES")) return undefined;
  if (both.some(isText)) return STRING;
  if (both.some((type) => type.name === "BOOLEAN")) return undefined;
  if (both.some((type) => type.name === "BIG_DECIMAL")) {
    if (both.some(isFloating)) return dialectOf(context.settings).computesInDoubles ? WIDE_DECIMAL : DOUBLE;
    return decimalHolding(fixedPointOf(left), fixedPointOf(right));
  }
  if (both.some((type) => type.name === "TIMESTAMP")) return both.every(isInteger) ? TIMESTAMP : DOUBLE;
  return NUMBERS_BY_WIDTH.findLast(({ name }) => name === left.name || name === right.name);
}

/** The decimal type that holds every value of both, with `spareDigits` more before the point. */
export function decimalHolding(left?: FixedPoint, right?: FixedPoint, spareDigits = 0): DataType {
  if (!left || !right) return WIDE_DECIMAL;
  const scale = Math.max(left.scale, right.scale);
  return decimalOf(Math.max(left.precision - left.scale, right.precision - right.scale) + scale + spareDigits, scale);
}

const TYPE_NAMES: readonly (readonly [DataType, readonly string[]])[] = [
  [BOOLEAN, ["BOOLEAN", "BOOL"]],
  [INT, ["INT", "INTEGER", "TINYINT", "SMALLINT", "INT2", "INT4"]],
  [LONG, ["LONG", "BIGINT", "INT8"]],
  [FLOAT, ["FLOAT", "REAL", "FLOAT4"]],
  [DOUBLE, ["DOUBLE", "DOUBLE PRECISION", "FLOAT8"]],
  [WIDE_DECIMAL, ["BIG_DECIMAL", "BIGDECIMAL", "DECIMAL", "NUMERIC", "DEC"]],
  [TIMESTAMP, ["TIMESTAMP", "TIMESTAMPTZ", "DATETIME", "DATE", "TIME"]],
  [STRING, ["STRING", "VARCHAR", "CHAR", "CHARACTER", "CHARACTER VARYING", "TEXT"]],
  [JSON_TEXT, ["JSON"]],
  [BYTES, ["BYTES", "VARBINARY", "BINARY", "BYTEA", "BLOB"]],
];

/** The target of a CAST, to be given to `castTo`. Only a decimal heeds its `parameters`. */
export function typeNamed(name: string, parameters: readonly number[], isArray: boolean): DataType {
  const spelling = name.toUpperCase().replace(/_ARRAY$/, "");
  const named = TYPE_NAMES.find(([, spellings]) => spellings.includes(spelling))?.[0];
  if (!named) {
    const known = TYPE_NAMES.map(([type]) => type.name).join(", ");
    throw new SoleraError("validation", `There is no type ${name}. The types are ${known}.`);
  }
  if (isArray || spelling.length < name.length) return arrayOf(typeNamed(spelling, parameters, false));
  if (named !== WIDE_DECIMAL || parameters.length === 0) return named;
  const [precision, scale = 0] = parameters;
  if (precision < 1 || precision > DECIMAL_DIGITS_MAX || scale < 0 || scale > precision) {
    const rule = `a precision from 1 to ${DECIMAL_DIGITS_MAX}, and a scale no greater`;
    throw new SoleraError("validation", `${name}(${parameters.join(", ")}) is not a type: a decimal needs ${rule}.`);
  }
  return { name: "BIG_DECIMAL", fixed: { precision, scale } };
}
