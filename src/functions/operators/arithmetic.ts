// The arithmetic operators: the type of each result, and the core operation or exact decimal function behind it.

import { fixedPointOf, isInteger, isNumeric, isText } from "../../columns/classes.ts";
import { type Decimal, formatDecimal, parseDecimal } from "../../columns/decimal.ts";
import { type DataType, DOUBLE, decimalOf, INT, kindOf, LONG, typeText, WIDE_DECIMAL } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { call, type Expression, literal } from "../../plan/expression.ts";
import { asDecimal, commonType, decimalHolding } from "../coerce.ts";
import { type Functions, internal, type Overload, type Resolver, type ScalarFunction, scalar } from "../declare.ts";
import { aligned, checkDigits, quotient } from "../numbers/decimals.ts";
import { wideOperation } from "../numbers/wide-decimals.ts";

type Operator = "plus" | "minus" | "times" | "divide" | "mod";

const UNITS_END = 10n ** 18n;

export const arithmetic: Functions = {
  plus: scalar({
    summary: "`a + b`. Overflow is an error.",
    aliases: ["add"],
    example: ["add(1, 2, 3)", 6],
    ...operator("plus", "...ANY"),
  }),
  minus: scalar({ summary: "`a - b`.", aliases: ["sub"], example: ["5 - 7", -2], ...operator("minus") }),
  times: scalar({
    summary: "`a * b`.",
    aliases: ["mult"],
    example: ["CAST(1.1 AS DECIMAL) * 1.1", "1.21"],
    ...operator("times", "...ANY"),
  }),
  divide: scalar({
    summary:
      "`a / b`. In the MSE dialect integers divide toward zero. Dividing an integer or a decimal by zero is an error. " +
      "A decimal quotient has at least 34 significant digits.",
    example: ["-7 / 2", -3],
    ...operator("divide"),
  }),
  mod: scalar({ summary: "`a % b`, with the sign of `a`.", example: ["-7 % 2", -1], ...operator("mod") }),
  negate: scalar({
    summary: "`-a`.",
    parameters: { a: "ANY" },
    example: ["negate(1.5)", -1.5],
    expand: ([value], resolver) => {
      const negated = operate("minus", literal(INT, 0), value, resolver);
      return value.kind === "literal" ? resolver.fold(negated) : negated;
    },
  }),
  plusDecimals: onDecimals("plus", (left, right, scale) => ({ units: left + right, scale })),
  minusDecimals: onDecimals("minus", (left, right, scale) => ({ units: left - right, scale })),
  divideDecimals: onDecimals("divide", (left, right, scale) => quotient(left, divisor(right), scale), true),
  meanOfDecimals: onDecimals("divide", (total, count, scale) => quotient(total, divisor(count), scale)),
  modDecimals: onDecimals("mod", (left, right, scale) => ({ units: left % divisor(right), scale }), true),
  boundInUnits: internal({
    parameters: { value: "BIG_DECIMAL", scale: "INT", roundsUp: "BOOLEAN" },
    returns: "LONG",
    canFail: false,
    evaluate: boundInUnits,
  }),
  timesDecimals: internal({
    parameters: { a: "BIG_DECIMAL", b: "BIG_DECIMAL" },
    returns: "BIG_DECIMAL",
    canFail: false,
    kernel: wideOperation("times", (leftText: string, rightText: string) => {
      checkDigits(leftText.length + rightText.length);
      const [left, right] = [parseDecimal(leftText), parseDecimal(rightText)];
      return formatDecimal({ units: left.units * right.units, scale: left.scale + right.scale });
    }),
  }),
};

/** An operand of arithmetic as a number of some type. */
export function asNumber(operand: Expression, { cast, dialect }: Resolver): Expression {
  const { type } = operand;
  if (isNumeric(type)) return operand;
  if (isInteger(type)) return cast(operand, LONG);
  if (isText(type)) return cast(operand, DOUBLE);
  if (type.name === "NULL" || (type.name === "BOOLEAN" && dialect.convertsFreely)) return cast(operand, INT);
  throw new SoleraError("validation", `Expected a number, but found a value of type ${typeText(type)}.`);
}

function operator(name: Operator, b: "ANY" | "...ANY" = "ANY"): Overload {
  return {
    parameters: { a: "ANY", b },
    expand: (operands, resolver) => operands.reduce((left, right) => operate(name, left, right, resolver)),
  };
}

function operate(name: Operator, first: Expression, second: Expression, resolver: Resolver): Expression {
  const { cast, context, dialect, fold } = resolver;
  let operands = [asNumber(first, resolver), asNumber(second, resolver)];
  const hasDecimal = operands.some(({ type }) => type.name === "BIG_DECIMAL");
  if (hasDecimal) operands = operands.map((operand) => asDecimal(fold(operand)));
  const common = commonType([operands[0].type, operands[1].type], context) ?? DOUBLE;
  if (common.name === "BIG_DECIMAL") return operateOnDecimals(name, operands[0], operands[1], resolver);
  const type = dialect.computesInDoubles ? DOUBLE : common;
  return call(name, type, [cast(operands[0], type), cast(operands[1], type)]);
}

/** Works on scaled integers while the result is sure to fit 18 digits. */
function operateOnDecimals(name: Operator, left: Expression, right: Expression, { cast }: Resolver): Expression {
  const type = decimalResult(name, left.type, right.type);
  if (kindOf(type) === "integer") {
    const align = (operand: Expression) =>
      name === "times" || fixedPointOf(operand.type)?.scale === fixedPointOf(type)?.scale
        ? operand
        : cast(operand, type);
    return call(name, type, [align(left), align(right)]);
  }
  const widen = (operand: Expression) => (operand.type.name === "BIG_DECIMAL" ? operand : cast(operand, WIDE_DECIMAL));
  return call(`${name}Decimals`, WIDE_DECIMAL, [widen(left), widen(right)]);
}

function decimalResult(name: Operator, leftType: DataType, rightType: DataType): DataType {
  const [left, right] = [fixedPointOf(leftType), fixedPointOf(rightType)];
  if (!left || !right || name === "divide") return WIDE_DECIMAL;
  if (name === "times") return decimalOf(left.precision + right.precision, left.scale + right.scale);
  return decimalHolding(left, right, name === "mod" ? 0 : 1);
}

function onDecimals(
  name: Operator,
  operation: (left: bigint, right: bigint, scale: number) => Decimal,
  canFail = false,
): ScalarFunction {
  return internal({
    canFail,
    parameters: { a: "BIG_DECIMAL", b: "BIG_DECIMAL" },
    returns: "BIG_DECIMAL",
    kernel: wideOperation(name, (leftText: string, rightText: string) => {
      const { left, right, scale } = aligned(leftText, rightText);
      return formatDecimal(operation(left, right, scale));
    }),
  });
}

/** A decimal as whole units of a scale. One that is beyond 18 digits stays just beyond them. */
function boundInUnits(text: string, scale: number, roundsUp: boolean): bigint {
  const decimal = parseDecimal(text);
  const units = decimal.units * 10n ** BigInt(Math.max(scale - decimal.scale, 0));
  const unit = 10n ** BigInt(Math.max(decimal.scale - scale, 0));
  const rest = units % unit;
  const rounded = units / unit + (roundsUp ? BigInt(rest > 0n) : -BigInt(rest < 0n));
  return rounded > UNITS_END ? UNITS_END : rounded < -UNITS_END ? -UNITS_END : rounded;
}

function divisor(units: bigint): bigint {
  if (units === 0n) throw new SoleraError("execution", "Division by zero.");
  return units;
}
