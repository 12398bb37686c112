// Powers, logarithms, trigonometry and tests of doubles. Outside its domain a function gives NaN, as in Pinot.

import { DOUBLE } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { kernels } from "../../memory/arena.ts";
import { call, double, type Expression } from "../../plan/expression.ts";
import {
  type Description,
  type Functions,
  type Overload,
  type Resolver,
  type ScalarFunction,
  scalar,
} from "../declare.ts";
import { loop } from "../loops.ts";

type Example = Description["example"];

const OF_DOUBLE = { parameters: { x: "DOUBLE" }, returns: "DOUBLE" } as const;
const OF_TWO = { parameters: { a: "DOUBLE", b: "DOUBLE" }, returns: "DOUBLE" } as const;
const INFINITY = double(Number.POSITIVE_INFINITY);
const FACTORIAL_MAX = 20;

export const mathematics: Functions = {
  sqrt: scalar({ summary: "The square root.", example: ["sqrt(6.25)", 2.5], ...byKernel("squareRoots") }),
  cbrt: scalar({ summary: "The cube root.", example: ["cbrt(27)", 3], ...byKernel("cbrt") }),
  pow: scalar({
    summary: "`a` to the power `b`.",
    aliases: ["power"],
    example: ["pow(2, 10)", 1024],
    ...OF_TWO,
    kernel: loop(({ count, result, input }) => kernels.math.pow(count, result, input(0), input(1))),
  }),
  exp: scalar({ summary: "e to the power `x`.", example: ["exp(0)", 1], ...byKernel("exp") }),
  exp2: byFormula("2 to the power `x`.", ["exp2(3)", 8], (x, { apply }) => apply("pow", double(2), x)),
  exp10: byFormula("10 to the power `x`.", ["exp10(3)", 1000], (x, { apply }) => apply("pow", double(10), x)),
  ln: scalar({ summary: "The natural logarithm.", example: ["ln(1)", 0], ...byKernel("ln") }),
  log: scalar({
    summary: "The **natural** logarithm, as in Pinot, or that to `base`.",
    example: ["log(2, 8)", 3],
    overloads: [
      byKernel("ln"),
      {
        parameters: { base: "DOUBLE", x: "DOUBLE" },
        expand: ([base, x], { apply }) => apply("divide", apply("log2", x), apply("log2", base)),
      },
    ],
  }),
  log2: scalar({ summary: "The logarithm to base 2.", example: ["log2(8)", 3], ...byKernel("log2") }),
  log10: scalar({ summary: "The logarithm to base 10.", example: ["log10(1000)", 3], ...byKernel("log10") }),
  log1p: scalar({
    summary: "`ln(1 + x)`, precise for small `x`.",
    example: ["log1p(1e-20)", 1e-20],
    ...byKernel("log1p"),
  }),
  sigmoid: byFormula("`1 / (1 + exp(-x))`.", ["sigmoid(0)", 0.5], (x, { apply }) =>
    apply("divide", double(1), apply("plus", double(1), apply("exp", apply("negate", x)))),
  ),
  hypot: scalar({
    summary: "`sqrt(a * a + b * b)`.",
    example: ["hypot(3, 4)", 5],
    ...OF_TWO,
    kernel: loop(({ count, result, input }) => kernels.math.hypot(count, result, input(0), input(1))),
  }),
  factorial: scalar({
    summary: `The product of the numbers from 1 to \`n\`, for \`n\` from 0 to ${FACTORIAL_MAX}.`,
    parameters: { n: "INT" },
    returns: "LONG",
    example: ["factorial(5)", 120],
    evaluate: factorial,
  }),
  pi: constant("The number π.", "pi", Math.PI),
  e: constant("The base of natural logarithms.", "e", Math.E),
  rand: scalar({
    summary: "A number from 0 up to 1: a new one for each row, or always the same one for a `seed`.",
    aliases: ["random"],
    example: ["rand() < 1 AND rand(7) = rand(7)", true],
    overloads: [
      {
        parameters: {},
        returns: "DOUBLE",
        volatile: true,
        kernel: loop(({ count, result }) =>
          kernels.math.fractionsFrom(count, result, crypto.getRandomValues(new BigUint64Array(1))[0]),
        ),
      },
      {
        parameters: { seed: "LONG" },
        returns: "DOUBLE",
        kernel: loop(({ count, result, input }) => kernels.math.fractionsOfSeeds(count, result, input(0))),
      },
    ],
  }),
  isNaN: test("1 for NaN, else 0.", ["isNaN(sqrt(-1))", 1], (x, { apply }) => apply("equals", x, double(Number.NaN))),
  isFinite: test("0 for NaN and the infinities, else 1.", ["isFinite(1e0 / 0)", 0], finite),
  isInfinite: test("1 for the infinities, else 0.", ["isInfinite(1e0 / 0)", 1], (x, { apply }) =>
    apply("equals", apply("abs", x), INFINITY),
  ),
  ifNotFinite: scalar({
    summary: "`x`, or `otherwise` if it is NaN or infinite.",
    parameters: { x: "DOUBLE", otherwise: "DOUBLE" },
    example: ["ifNotFinite(1e0 / 0, -1)", -1],
    expand: ([x, otherwise], resolver) =>
      resolver.apply("case", resolver.apply("not", finite(x, resolver)), otherwise, x),
  }),
  widthBucket: scalar({
    summary:
      "Which of `count` equal buckets from `low` to `high` holds `x`: from 1, with 0 below and `count + 1` above.",
    parameters: { x: "DOUBLE", low: "DOUBLE", high: "DOUBLE", count: "INT" },
    returns: "LONG",
    example: ["widthBucket(5.35, 0, 10, 5)", 3],
    evaluate: widthBucket,
  }),

  sin: scalar({ summary: "The sine. Angles are in radians.", example: ["sin(pi() / 2)", 1], ...byKernel("sin") }),
  cos: scalar({ summary: "The cosine.", example: ["cos(pi())", -1], ...byKernel("cos") }),
  tan: scalar({ summary: "The tangent.", example: ["tan(0)", 0], ...byKernel("tan") }),
  cot: byFormula("The cotangent.", ["roundDecimal(cot(pi() / 4), 9)", 1], (x, { apply }) =>
    apply("divide", double(1), apply("tan", x)),
  ),
  asin: scalar({ summary: "The inverse sine.", example: ["asin(1) / pi()", 0.5], ...byKernel("asin") }),
  acos: scalar({ summary: "The inverse cosine.", example: ["acos(-1) / pi()", 1], ...byKernel("acos") }),
  atan: scalar({ summary: "The inverse tangent.", example: ["atan(1) / pi()", 0.25], ...byKernel("atan") }),
  atan2: scalar({
    summary: "The angle of the point (`x`, `y`).",
    parameters: { y: "DOUBLE", x: "DOUBLE" },
    returns: "DOUBLE",
    example: ["atan2(1, -1) / pi()", 0.75],
    kernel: loop(({ count, result, input }) => kernels.math.atan2(count, result, input(0), input(1))),
  }),
  sinh: scalar({ summary: "The hyperbolic sine.", example: ["roundDecimal(sinh(1), 4)", 1.1752], ...byKernel("sinh") }),
  cosh: scalar({
    summary: "The hyperbolic cosine.",
    example: ["roundDecimal(cosh(1), 4)", 1.5431],
    ...byKernel("cosh"),
  }),
  tanh: scalar({
    summary: "The hyperbolic tangent.",
    example: ["roundDecimal(tanh(1), 4)", 0.7616],
    ...byKernel("tanh"),
  }),
  asinh: scalar({
    summary: "The inverse hyperbolic sine.",
    example: ["roundDecimal(asinh(1), 4)", 0.8814],
    ...byKernel("asinh"),
  }),
  acosh: scalar({
    summary: "The inverse hyperbolic cosine.",
    example: ["roundDecimal(acosh(2), 4)", 1.317],
    ...byKernel("acosh"),
  }),
  atanh: scalar({
    summary: "The inverse hyperbolic tangent.",
    example: ["roundDecimal(atanh(0.5), 4)", 0.5493],
    ...byKernel("atanh"),
  }),
  degrees: byFormula("Radians as degrees.", ["degrees(pi())", 180], (x) =>
    call("times", DOUBLE, [x, double(180 / Math.PI)]),
  ),
  radians: byFormula("Degrees as radians.", ["radians(90) / pi()", 0.5], (x) =>
    call("times", DOUBLE, [x, double(Math.PI / 180)]),
  ),
};

type UnaryKernel =
  | "squareRoots"
  | "exp"
  | "ln"
  | "log2"
  | "log10"
  | "sin"
  | "cos"
  | "tan"
  | "cbrt"
  | "log1p"
  | "asin"
  | "acos"
  | "atan"
  | "sinh"
  | "cosh"
  | "tanh"
  | "asinh"
  | "acosh"
  | "atanh";

type Formula = (x: Expression, resolver: Resolver) => Expression;

function byKernel(name: UnaryKernel): Overload {
  return { ...OF_DOUBLE, kernel: loop((rows) => kernels.math[name](rows.count, rows.result, rows.input(0))) };
}

function byFormula(summary: string, example: Example, formula: Formula): ScalarFunction {
  return scalar({ summary, example, ...OF_DOUBLE, expand: ([x], resolver) => formula(x, resolver) });
}

function test(summary: string, example: Example, holds: Formula): ScalarFunction {
  return scalar({ summary, example, ...OF_DOUBLE, returns: "INT", expand: ([x], resolver) => holds(x, resolver) });
}

function constant(summary: string, name: string, value: number): ScalarFunction {
  return scalar({
    summary,
    example: [`${name}()`, value],
    parameters: {},
    returns: "DOUBLE",
    expand: () => double(value),
  });
}

/** NaN compares above infinity. */
function finite(x: Expression, { apply }: Resolver): Expression {
  return apply("less", apply("abs", x), INFINITY);
}

function factorial(n: number): bigint {
  if (n < 0 || n > FACTORIAL_MAX)
    throw new SoleraError("execution", `factorial takes 0 to ${FACTORIAL_MAX}, not ${n}.`);
  return n === 0 ? 1n : BigInt(n) * factorial(n - 1);
}

function widthBucket(x: number, low: number, high: number, count: number): number {
  if (count < 1 || low === high || Number.isNaN(x) || !Number.isFinite(high - low)) {
    throw new SoleraError("execution", "widthBucket needs a number, two different finite bounds and a positive count.");
  }
  const bucket = Math.floor((count * (x - low)) / (high - low)) + 1;
  return Math.min(Math.max(bucket, 0), count + 1);
}
