// Orders the elements of arrays, by themselves or by other arrays that line up with them.
import { isCollection } from "../../columns/classes.ts";
import { BYTES, kindOf } from "../../columns/types.ts";
import { VALUE_BYTES } from "../../columns/vector.ts";
import { kernels } from "../../memory/arena.ts";
import { call, reference } from "../../plan/expression.ts";
import { constantOf, internal } from "../declare.ts";
import { orderKey } from "../text/order.ts";
import { assembled, flattened } from "./assemble.ts";
import { elementOf, KIND_CODES } from "./kernels.ts";

/** `keys` is triples: an array that lines up with `array`, whether it descends, and whether NULL is first. */
export const arrayOrderBy = internal({
  parameters: { array: "ARRAY", keys: "...ANY" },
  returns: ([array]) => array.type,
  kernel({ inputs }, constants, compileOver) {
    const element = elementOf(inputs[0]);
    const keyIndexes = [...inputs.keys()].filter((index) => index % 3 === 1);
    const keys = keyIndexes.reverse().map((index) => {
      const key = reference({ id: 0, name: "", type: elementOf(inputs[index]) });
      const comparable = isCollection(key.type) ? call("sortKey", BYTES, [key]) : orderKey(key);
      const order = [constantOf<boolean>(inputs[index + 1]), constantOf<boolean>(inputs[index + 2])] as const;
      const kind = KIND_CODES[kindOf(comparable.type)];
      return { index, type: key.type, kind, order, evaluate: compileOver(comparable, [key.type], constants) };
    });

    return (batch) => {
      const { rowCount, validity, scratch } = batch;
      const { counts, total, vector } = flattened(element, { ...batch.input(0), validity }, batch);
      const [places, spare] = [scratch.allocate(4 * total), scratch.allocate(4 * total)];
      kernels.rows.sequence(0, 1, total, places);
      for (const { index, type, kind, order, evaluate } of total > 0 ? keys : []) {
        const flat = flattened(type, { ...batch.input(index), validity }, batch).vector;
        const key = evaluate(() => flat, total, scratch);
        kernels.array.sortElements(kind, rowCount, counts, key.values, key.validity, ...order, places, spare);
      }
      const inOrder = (source: number, width: number) => {
        const target = scratch.allocate(width * total);
        kernels.rows.gatherRows(width, source, places, total, target);
        return target;
      };
      const sorted = {
        values: inOrder(vector.values, VALUE_BYTES[kindOf(element)]),
        validity: inOrder(vector.validity, 1),
      };
      return { values: assembled(element, { counts, total, vector: sorted }, batch), validity };
    };
  },
});
