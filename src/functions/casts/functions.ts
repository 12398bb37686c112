// The calls that casts turn into where the core `convert` does not reach.
import { boundsOfType } from "../../columns/bounds.ts";
import { fixedPointOf, isFloating, isText } from "../../columns/classes.ts";
import { powersOfTen } from "../../columns/powers-of-ten.ts";
import { type DataType, STRING, type Value, WIDE_DECIMAL } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Call } from "../../plan/expression.ts";
import { constantOf, type Functions, internal } from "../declare.ts";
import { buildText, loop, preparedLoop, type Reader, type Write, writeWithFallback } from "../loops.ts";
import { widening } from "../numbers/wide-decimals.ts";
import { layoutReader } from "../time/layouts.ts";
import { castValue } from "./value.ts";

/** `castTo` builds these calls itself, since only it knows their types. */
export const casts: Functions = {
  cast: internal({
    parameters: { value: "T" },
    returns: "T",
    canFail: ({ type, inputs: [{ type: from }] }) =>
      !isText(type) && (isText(from) || isFloating(from) || !holdsAnyNumber(type)),
    specialize:
      ({ type, inputs }) =>
      (value: Value) =>
        castValue(value, inputs[0].type, type),
  }),
  tryCast: internal({
    parameters: { value: "T", precision: "INT?", scale: "INT?" },
    returns: "T",
    canFail: false,
    specialize({ type, inputs: [{ type: from }, ...digits] }) {
      const [precision, scale] = digits.map(constantOf<number>);
      const to: DataType = digits.length > 0 ? { name: "BIG_DECIMAL", fixed: { precision, scale } } : type;
      return (value: Value) => castValueOrNull(value, from, to);
    },
  }),
  fitDecimal: internal({
    parameters: { value: "BIG_DECIMAL", precision: "INT", scale: "INT" },
    returns: "BIG_DECIMAL",
    evaluate: (value: string, precision: number, scale: number) =>
      castValue(value, WIDE_DECIMAL, { name: "BIG_DECIMAL", fixed: { precision, scale } }),
  }),
  roundedQuotient: internal({
    parameters: { units: "ANY", step: "LONG", ifPositive: "LONG", ifNegative: "LONG" },
    returns: "LONG",
    kernel: loop(({ count, result, input }, { inputs }) => {
      const [step, ifPositive, ifNegative] = inputs.slice(1).map(constantOf<bigint>);
      kernels.math.roundedQuotient(count, result, input(0), step, ifPositive, ifNegative);
    }),
  }),
  widenDecimal: internal({ parameters: { units: "ANY" }, returns: "BIG_DECIMAL", kernel: widening }),
  retype: internal({
    parameters: { value: "T" },
    returns: "T",
    kernel: () => (batch) => batch.input(0),
  }),
  castToText: internal({
    parameters: { value: "ANY" },
    returns: "STRING",
    kernel: preparedLoop((call, constants) => {
      const { type } = call.inputs[0];
      const write = kernels.encode[TEXT_WRITERS[type.name] ?? "integersToText"];
      const detail = isFloating(type) ? constants.copyOf(powersOfTen()) : (fixedPointOf(type)?.scale ?? 0);
      return (rows) => buildText(rows, call, (target) => write(rows.count, rows.result, target, rows.input(0), detail));
    }),
  }),
  castFromText: internal({
    parameters: { text: "STRING" },
    returns: "T",
    canFail: ({ type }) => type.name !== "BOOLEAN",
    kernel: preparedLoop(fromText(castValue)),
  }),
  tryCastFromText: internal({
    parameters: { text: "STRING" },
    returns: "T",
    makesNulls: true,
    kernel: preparedLoop(fromText(castValueOrNull), { makesNulls: true }),
  }),
};

function fromText(cast: typeof castValue): (call: Call, constants: Scratch) => Write {
  return (call, constants) => {
    const read = readerOf(call.type, constants);
    const readAnyForm = (text: string) => cast(text, STRING, call.type);
    return (rows) => writeWithFallback(rows, call, (pending) => read(rows, pending), readAnyForm);
  };
}

function castValueOrNull(value: Value, from: DataType, to: DataType): Value {
  try {
    return castValue(value, from, to);
  } catch (error) {
    if (error instanceof SoleraError) return null;
    throw error;
  }
}

const TEXT_WRITERS: Partial<Record<DataType["name"], `${"timestamps" | "decimals" | "doubles" | "floats"}ToText`>> = {
  TIMESTAMP: "timestampsToText",
  BIG_DECIMAL: "decimalsToText",
  DOUBLE: "doublesToText",
  FLOAT: "floatsToText",
};

const TIMESTAMP_LAYOUTS = [
  " HH:mm:ss",
  " HH:mm:ss.SSS",
  " HH:mm:ss.S",
  " HH:mm:ss.SS",
  "",
  "'T'HH:mm:ss'Z'",
  "'T'HH:mm:ss.SSS'Z'",
];

function readerOf(type: DataType, constants: Scratch): Reader {
  if (type.name === "TIMESTAMP") {
    return layoutReader(
      TIMESTAMP_LAYOUTS.map((time) => `yyyy-MM-dd${time}`),
      constants,
    );
  }
  if (type.name === "DOUBLE" || type.name === "BOOLEAN") {
    const name = type.name === "DOUBLE" ? "readDoubles" : "readBooleans";
    return (rows, pending) => kernels.string[name](rows.count, rows.result, rows.input(0), pending);
  }
  return (rows, pending) =>
    kernels.string.readIntegers(rows.count, rows.result, rows.input(0), pending, boundsOfType(type).max);
}

function holdsAnyNumber(type: DataType): boolean {
  return isFloating(type) || (type.name === "BIG_DECIMAL" && !type.fixed);
}
