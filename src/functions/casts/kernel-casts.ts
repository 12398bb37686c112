// The casts of columns that run on kernels, as calls. A decimal of up to 18 digits is an integer of small units.

import { fixedPointOf, isFloating, isInteger, isText } from "../../columns/classes.ts";
import { DOUBLE_DIGITS } from "../../columns/decimal.ts";
import { type DataType, DOUBLE, INT, kindOf, LONG, sameType, WIDE_DECIMAL } from "../../columns/types.ts";
import { call, type Expression, literal } from "../../plan/expression.ts";
import type { Rounding } from "../numbers/decimals.ts";

/** Nothing for a pair of types that only `castValue` converts. */
export function castByKernel(expression: Expression, to: DataType): Expression | undefined {
  const from = expression.type;
  if (isText(from) && isText(to)) return call("retype", to, [expression]);
  if (isText(from) && isReadByKernel(to)) return call("castFromText", to, [expression]);
  if (isText(to) && (isFloating(from) || kindOf(from) === "integer")) return call("castToText", to, [expression]);
  if (kindOf(from) === "integer" && sameType(to, WIDE_DECIMAL)) return call("widenDecimal", to, [expression]);
  if (kindOf(from) === "bytes" || kindOf(to) === "bytes") return undefined;
  if (to.name === "BIG_DECIMAL" && kindOf(from) !== "integer") return doubleToDecimal(expression, to);
  if (kindOf(from) === "integer" && kindOf(to) === "integer") {
    return rescaled(expression, to, to.name === "BIG_DECIMAL" ? "halfUp" : "down");
  }
  if (scaleOf(from) === 0 || !isFloating(to)) return call("convert", to, [expression]);
  return call("divide", to, [
    call("convert", DOUBLE, [expression]),
    literal(DOUBLE, Number(powerOfTen(scaleOf(from)))),
  ]);
}

export function isReadByKernel(type: DataType): boolean {
  return isInteger(type) || type.name === "DOUBLE" || type.name === "BOOLEAN";
}

/** From one type of the integer kind to another. */
export function rescaled(expression: Expression, to: DataType, rounding: Rounding): Expression {
  const shift = scaleOf(to) - scaleOf(expression.type);
  if (shift === 0) return call("convert", to, [expression]);
  const step = literal(LONG, powerOfTen(Math.abs(shift)));
  if (shift > 0) return call("times", to, [expression, step]);
  if (rounding === "down") return call("divide", to, [expression, step]);
  // What is added to the magnitude before it is cut short, for a positive and for a negative number.
  const [almostAll, half] = [powerOfTen(-shift) - 1n, powerOfTen(-shift) / 2n];
  const added = { floor: [0n, almostAll], ceiling: [almostAll, 0n], halfUp: [half, half] }[rounding];
  return call("convert", to, [
    call("roundedQuotient", LONG, [expression, step, ...added.map((units) => literal(LONG, units))]),
  ]);
}

function doubleToDecimal(expression: Expression, to: DataType): Expression | undefined {
  const fixed = fixedPointOf(to);
  if (expression.type.name !== "DOUBLE" || !fixed || fixed.precision >= DOUBLE_DIGITS) return undefined;
  const rounded = call("roundDecimal", DOUBLE, [expression, literal(INT, fixed.scale)]);
  const units = call("times", DOUBLE, [rounded, literal(DOUBLE, Number(powerOfTen(fixed.scale)))]);
  return call("convert", to, [call("halfUpDouble", DOUBLE, [units])]);
}

function scaleOf(type: DataType): number {
  return fixedPointOf(type)?.scale ?? 0;
}

function powerOfTen(exponent: number): bigint {
  return 10n ** BigInt(exponent);
}
