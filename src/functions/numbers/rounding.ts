// Functions that keep a number's type: its size and sign, and rounding.
import { boundsOfType } from "../../columns/bounds.ts";
import { formatDecimal, parseDecimal } from "../../columns/decimal.ts";
import { DOUBLE, decimalOf, INT, kindOf, LONG, STRING } from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import { call, type Expression, literal } from "../../plan/expression.ts";
import { fixedPointOf, isFloating, isInteger } from "../casts/classes.ts";
import { type Functions, internal, type Overload, type Resolver, scalar } from "../declare.ts";
import { checkedLoop, loop } from "../loops.ts";
import { asNumber } from "../operators/arithmetic.ts";
import { DECIMAL_DIGITS_MAX, type Rounding, roundedUnits } from "./decimals.ts";

export const rounding: Functions = {
  abs: scalar({
    summary: "The magnitude.",
    example: ["abs(-7)", 7],
    ...onNumber((number, { apply }) => {
      if (kindOf(number.type) !== "bytes") return apply("magnitude", number);
      return apply("magnitudeOfDecimal", number);
    }),
  }),
  sign: scalar({
    summary: "-1, 0 or 1.",
    example: ["sign(-2.5)", -1],
    ...onNumber((number, { apply, cast }) => {
      const sign = apply("signOfDouble", cast(number, DOUBLE));
      return cast(sign, number.type.name === "BIG_DECIMAL" ? decimalOf(1, 0) : number.type);
    }),
  }),
  floor: scalar({
    summary: "The nearest whole number that is not greater.",
    example: ["floor(-2.5)", -3],
    ...onNumber((number, resolver) => toWhole(number, "floor", resolver)),
  }),
  ceil: scalar({
    summary: "The nearest whole number that is not less.",
    aliases: ["ceiling"],
    example: ["ceil(2.1)", 3],
    ...onNumber((number, resolver) => toWhole(number, "ceiling", resolver)),
  }),
  round: scalar({
    summary:
      "The nearest whole number, with halves away from zero. With `step`, as in Pinot, **the multiple of `step` " +
      "toward zero**; `roundDecimal` rounds to decimal places.",
    example: ["round(17, 5)", 15],
    overloads: [
      onNumber((number, resolver) => toWhole(number, "halfUp", resolver)),
      {
        parameters: { number: "LONG", step: "LONG" },
        expand: ([number, step]) => call("times", LONG, [call("divide", LONG, [number, step]), step]),
      },
    ],
  }),
  roundDecimal: scalar({
    summary: "Rounds to `places` decimal places, with halves away from zero. Without `places`, halves go up.",
    example: ["roundDecimal(1.005, 2)", 1.01],
    overloads: [
      {
        parameters: { number: "DOUBLE" },
        returns: "DOUBLE",
        kernel: loop((rows) => kernels.math.roundHalfCeiling(rows.count, rows.result, rows.input(0))),
      },
      {
        parameters: { number: "DOUBLE", places: "INT" },
        returns: "DOUBLE",
        kernel: loop((rows) => kernels.math.roundToPlaces(rows.count, rows.result, rows.input(0), rows.input(1))),
      },
      decimalToPlaces("halfUp"),
    ],
  }),
  truncate: scalar({
    summary: "Drops the digits after `places` decimal places.",
    aliases: ["trunc"],
    example: ["truncate(-2.789, 1)", -2.7],
    overloads: [
      {
        parameters: { number: "DOUBLE", places: "INT?" },
        defaults: { places: 0 },
        returns: "DOUBLE",
        kernel: loop((rows) => kernels.math.truncateToPlaces(rows.count, rows.result, rows.input(0), rows.input(1))),
      },
      decimalToPlaces("down"),
    ],
  }),

  magnitude: internal({
    parameters: { number: "T" },
    returns: "T",
    kernel: checkedLoop(({ count, result, validity, input }, { type }) => {
      if (!isFloating(type)) return kernels.math.absIntegers(count, result, input(0), validity, boundsOfType(type).max);
      kernels.math.absDoubles(count, result, input(0));
      return true;
    }),
    bounds: ([{ bounds }]) => bounds && { min: 0n, max: bounds.min + bounds.max < 0n ? -bounds.min : bounds.max },
  }),
  magnitudeOfDecimal: internal({
    parameters: { number: "BIG_DECIMAL" },
    returns: "BIG_DECIMAL",
    evaluate: (number: string) => number.replace("-", ""),
  }),
  signOfDouble: doubleToWhole("sign"),
  floorDouble: doubleToWhole("floorDoubles"),
  ceilingDouble: doubleToWhole("ceilDoubles"),
  halfUpDouble: doubleToWhole("roundHalfUp"),
  roundDecimalBy: internal({
    parameters: { number: "BIG_DECIMAL", places: "INT", rounding: "literal STRING" },
    returns: ([number, places]) => {
      const fixed = fixedPointOf(number.type);
      if (!fixed || places.kind !== "literal" || (places.value as number) < 0) return { name: "BIG_DECIMAL" };
      const scale = Math.min(fixed.scale, places.value as number);
      return decimalOf(fixed.precision - fixed.scale + scale + 1, scale);
    },
    evaluate(number: string, places: number, rounding: Rounding) {
      const decimal = parseDecimal(number);
      const scale = Math.max(Math.min(places, decimal.scale), -DECIMAL_DIGITS_MAX);
      return formatDecimal({ units: roundedUnits(decimal, scale, rounding), scale });
    },
  }),
};

/** The MSE dialect keeps the number's type; the SSE dialect keeps only a decimal's. */
function onNumber(expand: (number: Expression, resolver: Resolver) => Expression): Overload {
  return {
    parameters: { number: "ANY" },
    expand([given], resolver) {
      const number = asNumber(given, resolver);
      const asDouble = resolver.dialect.computesInDoubles && number.type.name !== "BIG_DECIMAL";
      return expand(asDouble ? resolver.cast(number, DOUBLE) : number, resolver);
    },
  };
}

function toWhole(number: Expression, rounding: Rounding, { apply, cast, dialect }: Resolver): Expression {
  if (isInteger(number.type)) return number;
  if (!isFloating(number.type)) return apply("roundDecimalBy", number, literal(INT, 0), literal(STRING, rounding));
  const whole = apply(`${rounding}Double`, number);
  // In the MSE dialect a literal such as 2.5 is a decimal, and Pinot reports a short whole decimal as an INT.
  const isShortLiteral = number.kind === "literal" && Math.abs(number.value as number) < 1e9;
  return isShortLiteral && !dialect.computesInDoubles ? cast(whole, INT) : whole;
}

function doubleToWhole(name: "sign" | "floorDoubles" | "ceilDoubles" | "roundHalfUp") {
  return internal({
    parameters: { number: "T" },
    returns: "T",
    kernel: loop((rows) => kernels.math[name](rows.count, rows.result, rows.input(0))),
  });
}

function decimalToPlaces(rounding: Rounding): Overload {
  return {
    parameters: { number: "BIG_DECIMAL", places: "INT?" },
    defaults: { places: 0 },
    expand: ([number, places], { apply }) => apply("roundDecimalBy", number, places, literal(STRING, rounding)),
  };
}
