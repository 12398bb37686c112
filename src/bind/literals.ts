// Gives literals their types.
import { DOUBLE_DIGITS, formatDecimal, parseDecimal } from "../columns/decimal.ts";
import { DOUBLE, INT, LONG, WIDE_DECIMAL } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { type Literal, literal } from "../plan/expression.ts";

const NUMBER_LENGTH_MAX = 2000;

/** The first of INT, LONG, DOUBLE and BIG_DECIMAL that keeps every digit. With an exponent, always a DOUBLE. */
export function numberLiteral(text: string): Literal {
  if (text.length > NUMBER_LENGTH_MAX) {
    throw new SoleraError("validation", `A number may have at most ${NUMBER_LENGTH_MAX} digits.`);
  }
  const value = Number(text);
  if (/e/i.test(text)) {
    if (!Number.isFinite(value)) throw new SoleraError("validation", `${text} is too large for a DOUBLE.`);
    return literal(DOUBLE, value);
  }
  if (!text.includes(".")) {
    if ((value | 0) === value) return literal(INT, value | 0);
    const whole = BigInt(text);
    return BigInt.asIntN(64, whole) === whole ? literal(LONG, whole) : literal(WIDE_DECIMAL, String(whole));
  }
  if (text.length <= DOUBLE_DIGITS) return literal(DOUBLE, value);
  const digits = formatDecimal(parseDecimal(text));
  const isKept = significant(digits) === significant(value.toExponential().split("e")[0]);
  return isKept ? literal(DOUBLE, value) : literal(WIDE_DECIMAL, digits);
}

function significant(digits: string): string {
  return digits.replace(/\D/g, "").replace(/^0+|0+$/g, "");
}
