// Functions that keep a number's type: its size and sign, and rounding.
import { boundsOfType } from "../../columns/bounds.ts";
import { fixedPointOf, isFloating, isInteger } from "../../columns/classes.ts";
import { formatDecimal, parseDecimal } from "../../columns/decimal.ts";
import { DOUBLE, decimalOf, INT, kindOf, LONG } from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import { call, type Expression, literal, textLiteral } from "../../plan/expression.ts";
import { rescaled } from "../casts/kernel-casts.ts";
import { type Functions, internal, type Overload, type Resolver, scalar } from "../declare.ts";
import { checkedLoop, loop } from "../loops.ts";
import { asNumber } from "../operators/arithmetic.ts";
import { DECIMAL_DIGITS_MAX, type Rounding, roundedUnits } from "./decimals.ts";
import { wideRounding } from "./wide-decimals.ts";

export const rounding: Functions = {
  abs: scalar({
    summary: "The magnitude.",
    example: ["abs(-7)", 7],
    ...onNumber((number, { apply }) =>
      apply(kindOf(number.type) === "bytes" ? "magnitudeOfDecimal" : "magnitude", number),
    ),
  }),
  sign: scalar({
    summary: "-1, 0 or 1.",
    example: ["sign(-2.5)", -1],
    ...onNumber((number, { apply, cast }) => {
      if (isFloating(number.type)) return apply("signOfDouble", number);
      const [above, below] = ["greater", "less"].map((name) => cast(apply(name, number, literal(INT, 0)), INT));
      return cast(call("minus", INT, [above, below]), isInteger(number.type) ? number.type : decimalOf(1, 0));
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
        parameters: { number: "ANY", step: "LONG" },
        expand([number, step], { apply, cast }) {
          // Pinot refuses a step of 0, so that can have its usual meaning.
          if (step.kind === "literal" && step.value === 0n) return apply("round", number);
          return call("times", LONG, [call("divide", LONG, [cast(number, LONG), step]), step]);
        },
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
    canFail: false,
    evaluate: (number: string) => number.replace("-", ""),
  }),
  signOfDouble: doubleToWhole("sign"),
  floorDouble: doubleToWhole("floorDoubles"),
  ceilingDouble: doubleToWhole("ceilDoubles"),
  halfUpDouble: doubleToWhole("roundHalfUp"),
  roundDecimalBy: internal({
    parameters: { number: "BIG_DECIMAL", places: "INT", rounding: "literal STRING" },
    returns: "BIG_DECIMAL",
    canFail: false,
    kernel: wideRounding((number: string, places: number, rounding: Rounding) => {
      const decimal = parseDecimal(number);
      const scale = Math.max(Math.min(places, decimal.scale), -DECIMAL_DIGITS_MAX);
      return formatDecimal({ units: roundedUnits(decimal, scale, rounding), scale });
    }),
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

function toWhole(number: Expression, rounding: Rounding, resolver: Resolver): Expression {
  if (isInteger(number.type)) return number;
  if (!isFloating(number.type)) return roundExactly(number, literal(INT, 0), rounding, resolver);
  return resolver.apply(`${rounding}Double`, number);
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
    expand: ([number, places], resolver) => roundExactly(number, places, rounding, resolver),
  };
}

function roundExactly(number: Expression, places: Expression, rounding: Rounding, { apply }: Resolver): Expression {
  const fixed = fixedPointOf(number.type);
  const scale = places.kind === "literal" ? (places.value as number | null) : null;
  if (!fixed || scale === null || scale < 0) return apply("roundDecimalBy", number, places, textLiteral(rounding));
  // Rounding up may carry into one more whole digit.
  return scale >= fixed.scale
    ? number
    : rescaled(number, decimalOf(fixed.precision - fixed.scale + scale + 1, scale), rounding);
}
