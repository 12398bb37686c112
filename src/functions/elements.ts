// Applies a scalar expression to each element of an array, so that an array form needs no code of its own.
import { arrayOf, kindOf, NULL } from "../columns/types.ts";
import { VALUE_BYTES, type Vector } from "../columns/vector.ts";
import { kernels } from "../memory/arena.ts";
import { call, type Expression, reference, textLiteral } from "../plan/expression.ts";
import { assembled, flattened } from "./collections/assemble.ts";
import { elementOf } from "./collections/kernels.ts";
import { constantOf, internal } from "./declare.ts";

/**
 * `build` gets the `inputs`, with an element in place of the array at `arrayIndex`. Its expression travels in the
 * call as text, where no rewrite of the plan can mistake its columns for the plan's own.
 */
export function mapElements(
  inputs: readonly Expression[],
  arrayIndex: number,
  build: (inputs: Expression[]) => Expression,
): Expression {
  const array = inputs[arrayIndex];
  const carried = [array];
  const standIns = inputs.map((input, index) => {
    if (index === arrayIndex)
      return reference({ id: 0, name: "", type: array.type.name === "ARRAY" ? array.type.element : NULL });
    return input.kind === "literal" ? input : reference({ id: carried.push(input) - 1, name: "", type: input.type });
  });
  const body = build(standIns);
  const text = JSON.stringify(body, (_, value) => spelled(value));
  return call("eachElement", arrayOf(body.type), [textLiteral(text), ...carried]);
}

export const eachElement = internal({
  parameters: { body: "literal STRING", array: "ARRAY", others: "...ANY?" },
  returns: "T ARRAY",
  canFail: true,
  kernel(call, constants, compileOver) {
    const [text, array, ...others] = call.inputs;
    const body: Expression = JSON.parse(constantOf(text), (_, value) => unspelled(value));
    const types = [elementOf(array), ...others.map(({ type }) => type)];
    const evaluate = compileOver(body, types, constants);
    return (batch) => {
      const { validity, scratch } = batch;
      const { rows, ...elements } = flattened(types[0], { values: batch.input(1).values, validity }, batch);
      const column = (id: number): Vector => {
        if (id === 0) return elements.vector;
        const width = VALUE_BYTES[kindOf(types[id])];
        const values = scratch.allocate(width * elements.total);
        kernels.rows.gatherRows(width, batch.input(id + 1).values, rows, elements.total, values);
        return { values, validity: 0 };
      };
      const vector = elements.total > 0 ? evaluate(column, elements.total, scratch) : elements.vector;
      return { values: assembled(body.type, { ...elements, vector }, batch), validity };
    };
  },
});

/** JSON has no big integers, NaN or infinities. */
function spelled(value: unknown): unknown {
  if (typeof value === "bigint") return { integer: String(value) };
  return typeof value === "number" && !Number.isFinite(value) ? { double: String(value) } : value;
}

function unspelled(value: Readonly<{ integer?: string; double?: string }> | null): unknown {
  if (value?.integer) return BigInt(value.integer);
  return value?.double ? Number(value.double) : value;
}
