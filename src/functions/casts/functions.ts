// The calls that casts turn into where the core `convert` does not reach.
import { type Value, WIDE_DECIMAL } from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import { type Functions, internal } from "../declare.ts";
import { builtText } from "../loops.ts";
import { castValue } from "./value.ts";

/** `castTo` builds these calls itself, since only it knows their types. */
export const casts: Functions = {
  cast: internal({
    parameters: { value: "T" },
    returns: "T",
    specialize:
      ({ type, inputs }) =>
      (value: Value) =>
        castValue(value, inputs[0].type, type),
  }),
  fitDecimal: internal({
    parameters: { value: "BIG_DECIMAL", precision: "INT", scale: "INT" },
    returns: "BIG_DECIMAL",
    evaluate: (value: string, precision: number, scale: number) =>
      castValue(value, WIDE_DECIMAL, { name: "BIG_DECIMAL", fixed: { precision, scale } }),
  }),
  retype: internal({
    parameters: { value: "T" },
    returns: "T",
    kernel: () => (batch) => batch.input(0),
  }),
  integerToText: internal({
    parameters: { value: "LONG" },
    returns: "STRING",
    kernel: builtText((rows, target) => kernels.string.integerToText(rows.count, rows.result, target, rows.input(0))),
  }),
};
