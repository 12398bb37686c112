// Functions on the bits of whole numbers, in two's complement. An INT has 32 bits and a LONG 64, in either dialect.
import { INT, LONG } from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import { type Expression, literal } from "../../plan/expression.ts";
import { type Functions, type Overload, type Resolver, scalar } from "../declare.ts";
import { loop } from "../loops.ts";

const WIDTHS = [
  ["INT", 32],
  ["LONG", 64],
] as const;

export const bits: Functions = {
  bitAnd: scalar({ summary: "The bits set in both.", example: ["bitAnd(6, 10)", 2], overloads: combining("bitAnd") }),
  bitOr: scalar({ summary: "The bits set in either.", example: ["bitOr(6, 10)", 14], overloads: combining("bitOr") }),
  bitXor: scalar({
    summary: "The bits set in just one.",
    example: ["bitXor(6, 10)", 12],
    overloads: combining("bitXor"),
  }),
  bitNot: scalar({
    summary: "Every bit inverted.",
    example: ["bitNot(6)", -7],
    overloads: WIDTHS.map(([type]) => ({
      parameters: { number: type },
      returns: type,
      expand: ([number], { apply }) => apply("bitXor", number, literal(INT, -1)),
    })),
  }),
  bitShiftLeft: scalar({
    summary: "Shifts left and drops the bits that leave. In all shifts, `count` is taken modulo the width.",
    example: ["bitShiftLeft(3, 2)", 12],
    overloads: shifting("shiftLeft"),
  }),
  bitShiftRight: scalar({
    summary: "Shifts right and keeps the sign.",
    example: ["bitShiftRight(-8, 2)", -2],
    overloads: shifting("shiftRight"),
  }),
  bitShiftRightUnsigned: scalar({
    summary: "Shifts right and brings in zeros.",
    aliases: ["bitShiftRightLogical"],
    example: ["bitShiftRightUnsigned(-8, 28)", 15],
    overloads: shifting("shiftRightUnsigned"),
  }),
  bitMask: scalar({
    summary: "The number with only the bit at `position` set, or 0 if there is no such bit.",
    parameters: { position: "LONG" },
    returns: "LONG",
    example: ["bitMask(4)", 16],
    expand: ([position], resolver) =>
      ifWithin(position, 64, resolver.apply("bitShiftLeft", literal(LONG, 1n), position), resolver),
  }),
  bitExtract: scalar({
    summary: "The bit at `position`, where the lowest is 0, or 0 if there is no such bit.",
    aliases: ["extractBit"],
    example: ["bitExtract(10, 1)", 1],
    overloads: WIDTHS.map(([type, width]) => ({
      parameters: { number: type, position: "LONG" },
      returns: "INT",
      expand([number, position], resolver) {
        const bit = resolver.apply("bitAnd", resolver.apply("bitShiftRight", number, position), literal(INT, 1));
        return ifWithin(position, width, bit, resolver);
      },
    })),
  }),
  bitCount: scalar({
    summary: "How many bits are set.",
    example: ["bitCount(-1)", 32],
    overloads: WIDTHS.map(([type, width]) => ({
      parameters: { number: type },
      returns: "INT",
      kernel: loop((rows) => kernels.math.countBits(rows.count, rows.result, rows.input(0), width)),
      bounds: () => ({ min: 0n, max: BigInt(width) }),
    })),
  }),
  byteswapInt: scalar({
    summary: "Reverses four bytes.",
    example: ["byteswapInt(1)", 2 ** 24],
    ...swapping(WIDTHS[0]),
  }),
  byteswapLong: scalar({
    summary: "Reverses eight bytes.",
    example: ["byteswapLong(65536)", 2 ** 40],
    ...swapping(WIDTHS[1]),
  }),
};

function ifWithin(position: Expression, width: number, result: Expression, { apply }: Resolver): Expression {
  const isOutside = apply(
    "or",
    apply("less", position, literal(INT, 0)),
    apply("greaterOrEqual", position, literal(INT, width)),
  );
  return apply("case", isOutside, literal(INT, 0), result);
}

function combining(name: "bitAnd" | "bitOr" | "bitXor"): Overload[] {
  return WIDTHS.map(([type]) => ({
    parameters: { a: type, b: type },
    returns: type,
    kernel: loop(({ count, result, input }) => kernels.math[name](count, result, input(0), input(1))),
  }));
}

function shifting(name: "shiftLeft" | "shiftRight" | "shiftRightUnsigned"): Overload[] {
  return WIDTHS.map(([type, width]) => ({
    parameters: { number: type, count: "LONG" },
    returns: type,
    kernel: loop(({ count, result, input }) => kernels.math[name](count, result, input(0), input(1), width)),
  }));
}

function swapping([type, width]: (typeof WIDTHS)[number]): Overload {
  return {
    parameters: { number: type },
    returns: type,
    kernel: loop((rows) => kernels.math.swapBytes(rows.count, rows.result, rows.input(0), width)),
  };
}
