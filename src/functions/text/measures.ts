// Functions that measure a string or look for another in it.

import { INT_BOUNDS } from "../../columns/bounds.ts";
import { INT } from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import { call, type Expression, literal } from "../../plan/expression.ts";
import {
  type Description,
  type Functions,
  type Overload,
  type Resolver,
  type ScalarFunction,
  scalar,
} from "../declare.ts";
import { loop } from "../loops.ts";

const OF_TEXT = { parameters: { text: "STRING" }, returns: "INT" } as const;

export const measures: Functions = {
  length: scalar({
    summary: "The number of UTF-16 units, which all positions count, as in Pinot. An emoji has two.",
    aliases: ["len"],
    example: ["length('né😀')", 4],
    overloads: [
      counting("STRING", "lengths"),
      counting("BYTES", "byteLengths"),
      { parameters: { array: "ARRAY" }, returns: "INT", expand: ([array], { apply }) => apply("arrayLength", array) },
    ],
  }),
  charLength: scalar({
    summary: "The number of code points.",
    aliases: ["characterLength"],
    example: ["charLength('né😀')", 3],
    ...counting("STRING", "codePointCounts"),
  }),
  octetLength: scalar({
    summary: "The number of bytes, in UTF-8.",
    example: ["octetLength('né😀')", 7],
    overloads: [counting("STRING", "byteLengths"), counting("BYTES", "byteLengths")],
  }),
  bitLength: scalar({
    summary: "The number of bits, in UTF-8.",
    example: ["bitLength('ab')", 16],
    ...OF_TEXT,
    expand: ([text], { apply }) => call("times", INT, [apply("octetLength", text), literal(INT, 8)]),
  }),
  isValidASCII: scalar({
    summary: "Whether every character is ASCII.",
    parameters: { text: "STRING" },
    example: ["isValidASCII('né')", false],
    expand: ([text], { apply }) => apply("equals", apply("length", text), apply("octetLength", text)),
  }),
  codepoint: scalar({
    summary: "The first character's code point, or 0 for an empty text.",
    aliases: ["ascii", "unicode"],
    example: ["codepoint('A')", 65],
    ...OF_TEXT,
    kernel: loop((rows) => kernels.string.firstCodePoints(rows.count, rows.result, rows.input(0))),
  }),
  startsWith: finding("startsWith", "Whether `text` begins with `part`.", ["startsWith('solera', 'so')", true]),
  endsWith: finding("endsWith", "Whether `text` ends with `part`.", ["endsWith('solera', 'RA')", false]),
  contains: finding("contains", "Whether `part` is in `text`.", ["contains('solera', 'ler')", true]),
  strpos: scalar({
    summary: "Where the `nth` `part` is: **from 0, or -1 if it is absent**, as in Pinot.",
    parameters: { text: "STRING", part: "STRING", nth: "INT?" },
    defaults: { nth: 1 },
    returns: "INT",
    example: ["strpos('banana', 'an', 2)", 3],
    kernel: loop(({ count, result, input }) => kernels.string.strpos(count, result, input(0), input(1), input(2))),
    // The margin lets `position` add one without a check.
    bounds: () => ({ min: -1n, max: INT_BOUNDS.max - 1n }),
  }),
  strrpos: scalar({
    summary: "Where the last `part` is that begins no later than `from`: from 0, or -1 if it is absent.",
    parameters: { text: "STRING", part: "STRING", from: "INT?" },
    returns: "INT",
    example: ["strrpos('banana', 'an')", 3],
    canFail: false,
    evaluate: (text: string, part: string, from = text.length) => (from < 0 ? -1 : text.lastIndexOf(part, from)),
  }),
  position: scalar({
    summary: "`POSITION(part IN text)`: from 1, or 0 if it is absent.",
    parameters: { part: "STRING", text: "STRING" },
    returns: "INT",
    example: ["POSITION('an' IN 'banana')", 2],
    expand: ([part, text], resolver) => fromOne(text, part, resolver),
  }),
  instr: scalar({
    summary: "`position`, with the text first.",
    parameters: { text: "STRING", part: "STRING" },
    returns: "INT",
    example: ["instr('banana', 'x')", 0],
    expand: ([text, part], resolver) => fromOne(text, part, resolver),
  }),
};

function counting(type: "STRING" | "BYTES", name: "lengths" | "codePointCounts" | "byteLengths"): Overload {
  return {
    parameters: { [type === "STRING" ? "text" : "bytes"]: type },
    returns: "INT",
    kernel: loop((rows) => kernels.string[name](rows.count, rows.result, rows.input(0))),
    bounds: () => ({ min: 0n, max: INT_BOUNDS.max }),
  };
}

function finding(
  name: "startsWith" | "endsWith" | "contains",
  summary: string,
  example: Description["example"],
): ScalarFunction {
  return scalar({
    summary,
    example,
    parameters: { text: "STRING", part: "STRING" },
    returns: "BOOLEAN",
    kernel: loop(({ count, result, input }) => kernels.string[name](count, result, input(0), input(1))),
  });
}

function fromOne(text: Expression, part: Expression, { apply }: Resolver): Expression {
  return call("plus", INT, [apply("strpos", text, part), literal(INT, 1)]);
}
