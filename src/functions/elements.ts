// Applies a scalar expression to each element of an array, so that an array form needs no code of its own.
import { arrayOf, NULL, STRING, type Value } from "../columns/types.ts";
import { valuesOf, vectorOf } from "../memory/values.ts";
import { call, type Expression, literal, reference } from "../plan/expression.ts";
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
  const text = JSON.stringify(body, (_, value) => (typeof value === "bigint" ? { integer: String(value) } : value));
  return call("eachElement", arrayOf(body.type), [literal(STRING, text), ...carried]);
}

export const eachElement = internal({
  parameters: { body: "literal STRING", array: "ARRAY", others: "...ANY?" },
  returns: "T ARRAY",
  makesNulls: true,
  canFail: true,
  kernel({ type, inputs: [text, ...carried] }, _, evaluateRows) {
    const body: Expression = JSON.parse(constantOf(text), (_, value) =>
      value?.integer ? BigInt(value.integer) : value,
    );
    return ({ rowCount, input, validity, scratch }) => {
      const columns = carried.map(({ type }, index) => valuesOf(type, { ...input(index + 1), validity }, rowCount));
      const arrays = columns[0] as (readonly Value[] | null)[];
      const spread = (column: Value[], id: number) =>
        arrays.flatMap((array, row) => (array ?? []).map((element) => (id === 0 ? element : column[row])));
      const flat = columns.map(spread);
      const results = evaluateRows(body, new Map(flat.entries()), flat[0].length, scratch.budget).values();
      return vectorOf(
        type,
        arrays.map((array) => array?.map(() => results.next().value ?? null) ?? null),
        scratch,
      );
    };
  },
});
