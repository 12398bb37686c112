// Quotients and remainders other than the operators'.

import { LONG_BOUNDS } from "../../columns/bounds.ts";
import { DOUBLE, INT, LONG } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { call, type Expression, literal } from "../../plan/expression.ts";
import { type Functions, type Overload, type Resolver, scalar } from "../declare.ts";

const ZERO = literal(INT, 0);

export const division: Functions = {
  div: scalar({
    summary: "`a / b` as a DOUBLE in either dialect, or `otherwise` if `b` is zero.",
    parameters: { a: "DOUBLE", b: "DOUBLE", otherwise: "DOUBLE?" },
    example: ["div(7, 2)", 3.5],
    expand([dividend, divisor, otherwise], resolver) {
      const quotient = call("divide", DOUBLE, [dividend, divisor]);
      return otherwise ? unlessZero(divisor, quotient, resolver, otherwise) : quotient;
    },
  }),
  intDiv: scalar({
    summary: "The quotient, rounded down.",
    example: ["intDiv(-7, 2)", -4],
    overloads: onLongsOrDoubles("LONG", floorQuotient),
  }),
  intDivOrZero: scalar({
    summary: "Like `intDiv`, but 0 if `b` is zero.",
    example: ["intDivOrZero(7, 0)", 0],
    overloads: onLongsOrDoubles("LONG", (a, b, resolver) => unlessZero(b, floorQuotient(a, b, resolver), resolver)),
  }),
  positiveModulo: scalar({
    summary: "The remainder that is not negative.",
    example: ["positiveModulo(-7, 3)", 2],
    overloads: onLongsOrDoubles("DOUBLE", (dividend, divisor, { apply }) => {
      const remainder = call("mod", dividend.type, [dividend, divisor]);
      const raised = call("plus", dividend.type, [remainder, apply("magnitude", divisor)]);
      return apply("case", apply("less", remainder, ZERO), raised, remainder);
    }),
  }),
  moduloOrZero: scalar({
    summary: "`a % b`, or 0 if `b` is zero.",
    example: ["moduloOrZero(7, 0)", 0],
    overloads: onLongsOrDoubles("DOUBLE", (a, b, resolver) => unlessZero(b, call("mod", a.type, [a, b]), resolver)),
  }),
  gcd: scalar({
    summary: "The greatest common divisor.",
    parameters: { a: "LONG", b: "LONG" },
    returns: "LONG",
    example: ["gcd(12, -18)", 6],
    evaluate: (a: bigint, b: bigint) => withinLong("gcd", greatestCommonDivisor(a, b)),
  }),
  lcm: scalar({
    summary: "The least common multiple.",
    parameters: { a: "LONG", b: "LONG" },
    returns: "LONG",
    example: ["lcm(4, 6)", 12],
    evaluate: (a: bigint, b: bigint) => a * b && withinLong("lcm", magnitude(a * b) / greatestCommonDivisor(a, b)),
  }),
};

export function greatestCommonDivisor(a: bigint, b: bigint): bigint {
  return b === 0n ? magnitude(a) : greatestCommonDivisor(b, a % b);
}

function magnitude(integer: bigint): bigint {
  return integer < 0n ? -integer : integer;
}

function withinLong(name: string, result: bigint): bigint {
  if (result > LONG_BOUNDS.max) throw new SoleraError("execution", `${name} overflowed LONG.`);
  return result;
}

/** Whole operands stay whole, so that they lose no digit on the way. */
function onLongsOrDoubles(
  returns: "LONG" | "DOUBLE",
  expand: (dividend: Expression, divisor: Expression, resolver: Resolver) => Expression,
): Overload[] {
  return (["LONG", "DOUBLE"] as const).map((type) => ({
    parameters: { a: type, b: type },
    returns,
    expand: ([dividend, divisor], resolver) => expand(dividend, divisor, resolver),
  }));
}

function unlessZero(
  divisor: Expression,
  result: Expression,
  { apply }: Resolver,
  otherwise: Expression = ZERO,
): Expression {
  return apply("case", apply("equals", divisor, ZERO), otherwise, result);
}

function floorQuotient(dividend: Expression, divisor: Expression, { apply, cast }: Resolver): Expression {
  const quotient = call("divide", dividend.type, [dividend, divisor]);
  if (dividend.type.name === "DOUBLE") return apply("floorDouble", quotient);
  const isInexact = apply("notEquals", call("times", LONG, [quotient, divisor]), dividend);
  const isNegative = apply("notEquals", apply("less", dividend, ZERO), apply("less", divisor, ZERO));
  return call("minus", LONG, [quotient, cast(apply("and", isInexact, isNegative), LONG)]);
}
