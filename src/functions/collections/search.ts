// Looks for values in arrays. Predicates on multi-value columns are written with these.
import { INT, type Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Expression, literal } from "../../plan/expression.ts";
import { constantOf, type Functions, internal, type Resolver, scalar } from "../declare.ts";
import { finding, Order, overlaps } from "./kernels.ts";
import { comparatorFor } from "./order.ts";
import { typedNames } from "./typed-names.ts";

const ANY_ORDER = Order.less | Order.equal | Order.greater;
const ORDERS = new Map([
  ["equals", Order.equal],
  ["notEquals", Order.less | Order.greater],
  ["less", Order.less],
  ["lessOrEqual", Order.less | Order.equal],
  ["greater", Order.greater],
  ["greaterOrEqual", Order.greater | Order.equal],
]);

export const search: Functions = {
  arrayIndexOf: scalar({
    summary: "The index from 0 of the first element that equals `value`, or -1.",
    aliases: typedNames("arrayIndexOf"),
    parameters: { array: "T ARRAY", value: "T" },
    returns: "INT",
    example: ["arrayIndexOf(ARRAY['a', 'b'], 'b')", 1],
    kernel: finding(Order.equal),
  }),
  arrayIndexesOf: scalar({
    summary: "The indexes from 0 of all elements that equal `value`.",
    aliases: typedNames("arrayIndexesOf"),
    parameters: { array: "T ARRAY", value: "T" },
    returns: "INT ARRAY",
    example: ["arrayIndexesOf(ARRAY[5, 6, 5], 5)", [0, 2]],
    canFail: false,
    specialize: ({ inputs }) => {
      const compare = comparatorFor(inputs[1].type);
      return (array: Value[], value: Value) => [...array.keys()].filter((index) => compare(array[index], value) === 0);
    },
  }),
  arrayContains: scalar({
    summary: "Whether some element equals `value`.",
    aliases: typedNames("arrayContains"),
    parameters: { array: "T ARRAY", value: "T" },
    example: ["arrayContains(ARRAY[1, 2], 2)", true],
    expand: (inputs, resolver) => isFound(resolver.apply("arrayIndexOf", ...inputs), resolver),
  }),
  arraysOverlap: scalar({
    summary: "Whether the arrays share an element other than NULL.",
    parameters: { left: "T ARRAY", right: "T ARRAY" },
    returns: "BOOLEAN",
    example: ["arraysOverlap(ARRAY[1, 2], ARRAY[2, 3])", true],
    kernel: overlaps,
  }),
  anyElement: scalar({
    summary:
      "Whether some element stands to `value` as `comparison` says: `'equals'`, `'notEquals'`, `'less'`, " +
      "`'lessOrEqual'`, `'greater'` or `'greaterOrEqual'`. NULL elements are skipped.",
    example: ["anyElement(ARRAY[1, 5], 'greater', 4)", true],
    parameters: { array: "T ARRAY", comparison: "literal STRING", value: "T" },
    expand: ([array, comparison, value], resolver) => hasElement(array, ordersOf(comparison), value, resolver),
  }),
  allElements: scalar({
    summary: "`anyElement`, for every element.",
    example: ["allElements(ARRAY[1, 5], 'greater', 4)", false],
    parameters: { array: "T ARRAY", comparison: "literal STRING", value: "T" },
    expand: ([array, comparison, value], resolver) =>
      resolver.apply("not", hasElement(array, ANY_ORDER - ordersOf(comparison), value, resolver)),
  }),
  anyElementBetween: scalar({
    summary: "Whether one element is at least `low` and at most `high`.",
    example: ["anyElementBetween(ARRAY[1, 5], 2, 4)", false],
    parameters: { array: "T ARRAY", low: "T", high: "T" },
    expand: (inputs, resolver) => isFound(resolver.apply("indexBetween", ...inputs), resolver),
  }),
  indexBetween: internal({
    parameters: { array: "T ARRAY", low: "T", high: "T" },
    returns: "INT",
    kernel: finding(Order.greater | Order.equal),
  }),
  indexInOrder: internal({
    parameters: { array: "T ARRAY", value: "T", orders: "literal INT" },
    returns: "INT",
    kernel: (call) => finding(constantOf(call.inputs[2]))({ ...call, inputs: call.inputs.slice(0, 2) }),
  }),
};

function ordersOf(comparison: Expression): number {
  const orders = ORDERS.get(constantOf(comparison));
  if (orders) return orders;
  throw new SoleraError("validation", `A comparison is one of ${[...ORDERS.keys()].join(", ")}.`);
}

function hasElement(array: Expression, orders: number, value: Expression, resolver: Resolver): Expression {
  return isFound(resolver.apply("indexInOrder", array, value, literal(INT, orders)), resolver);
}

function isFound(index: Expression, { apply }: Resolver): Expression {
  return apply("greaterOrEqual", index, literal(INT, 0));
}
