// The least and greatest of several values in one row.

import { boundsOf, hull } from "../../columns/bounds.ts";
import { isCollection } from "../../columns/classes.ts";
import { DOUBLE, INT, kindOf, typeText } from "../../columns/types.ts";
import { VALUE_BYTES } from "../../columns/vector.ts";
import { SoleraError } from "../../errors/errors.ts";
import { kernels } from "../../memory/arena.ts";
import { type Functions, internal, type Overload, type ScalarFunction, scalar } from "../declare.ts";
import { orderKey, valueOfKey } from "../text/order.ts";

/** In the order of `Kind` in `asm/math/extremes.ts`. */
const KINDS = ["integer", "double", "bytes"];
const TYPE_NOTE = "NULLs are skipped. As in Pinot, the MSE dialect gives a DOUBLE for INTs and FLOATs.";

export const extremes: Functions = {
  least: scalar({
    summary: `The smallest value. ${TYPE_NOTE}`,
    example: ["least(3, NULL, 2)", 2],
    ...folding("lesserOfTwo"),
  }),
  greatest: scalar({
    summary: `The largest value. ${TYPE_NOTE}`,
    example: ["greatest('a', 'b')", "b"],
    ...folding("greaterOfTwo"),
  }),
  lesserOfTwo: ofTwo(true),
  greaterOfTwo: ofTwo(false),
};

function folding(name: string): Overload {
  return {
    parameters: { values: "...T" },
    expand(values, { apply, cast, dialect }) {
      const { type } = values[0];
      if (isCollection(type)) throw new SoleraError("validation", `Values of type ${typeText(type)} have no order.`);
      if (type.name === "NULL") return values[0];
      const operands = type.name === "BOOLEAN" ? values.map((value) => cast(value, INT)) : values;
      const extreme = valueOfKey(
        operands.map(orderKey).reduce((left, right) => apply(name, left, right)),
        values[0],
      );
      const widens = dialect.name === "mse" && (type.name === "INT" || type.name === "FLOAT");
      return cast(extreme, widens ? DOUBLE : type);
    },
  };
}

function ofTwo(wantsLeast: boolean): ScalarFunction {
  return internal({
    parameters: { a: "ANY", b: "ANY" },
    returns: ([left]) => left.type,
    handlesNulls: true,
    bounds: (inputs) => hull(inputs.map(boundsOf)),
    kernel:
      ({ type }) =>
      ({ rowCount, input, scratch }) => {
        const kind = kindOf(type);
        const [left, right] = [input(0), input(1)];
        const values = scratch.allocate(rowCount * VALUE_BYTES[kind]);
        kernels.math.extreme(
          rowCount,
          values,
          KINDS.indexOf(kind),
          left.values,
          left.validity,
          right.values,
          right.validity,
          wantsLeast,
        );
        if (left.validity === 0 || right.validity === 0) return { values, validity: 0 };
        const validity = scratch.allocate(rowCount);
        kernels.math.eitherValid(rowCount, validity, left.validity, right.validity);
        return { values, validity };
      },
  });
}
