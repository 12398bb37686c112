// Makes new arrays from old ones.
import type { Value } from "../../columns/types.ts";
import { FALSE } from "../../plan/expression.ts";
import { type Functions, internal, scalar } from "../declare.ts";
import { elementOf, flattened, Keep, retaining } from "./kernels.ts";
import { comparatorFor } from "./order.ts";
import { arrayOrderBy } from "./sorting.ts";
import { typedNames } from "./typed-names.ts";

const OF_ONE = { parameters: { array: "T ARRAY" }, returns: "T ARRAY", canFail: false } as const;
const OF_TWO = { parameters: { left: "T ARRAY", right: "T ARRAY" }, returns: "T ARRAY", canFail: false } as const;
const WITH_VALUE = { parameters: { array: "T ARRAY", value: "T" }, returns: "T ARRAY", canFail: false } as const;

export const transforms: Functions = {
  arrayReverse: scalar({
    summary: "The elements from last to first.",
    aliases: typedNames("arrayReverse"),
    example: ["arrayReverse(ARRAY[1, 2, 3])", [3, 2, 1]],
    ...OF_ONE,
    evaluate: (array: Value[]) => array.toReversed(),
  }),
  arraySort: scalar({
    summary: "The elements in ascending order, with NULL last.",
    aliases: typedNames("arraySort"),
    example: ["arraySort(ARRAY[10, 2, 9])", [2, 9, 10]],
    ...OF_ONE,
    expand: ([array], { apply }) => apply("arrayOrderBy", array, array, FALSE, FALSE),
  }),
  arrayDistinct: scalar({
    summary: "The first occurrence of each element.",
    aliases: typedNames("arrayDistinct"),
    example: ["arrayDistinct(ARRAY[3, 1, 3])", [3, 1]],
    ...OF_ONE,
    kernel: retaining(Keep.distinct),
  }),
  arrayRemove: scalar({
    summary: "The array without the first element that equals `value`.",
    aliases: typedNames("arrayRemove"),
    example: ["arrayRemove(ARRAY[1, 2, 1], 1)", [2, 1]],
    ...WITH_VALUE,
    specialize: (call) => {
      const compare = comparatorFor(elementOf(call));
      return (array: Value[], value: Value) => {
        const index = array.findIndex((element) => compare(element, value) === 0);
        return index < 0 ? array : array.toSpliced(index, 1);
      };
    },
  }),
  arrayPushBack: scalar({
    summary: "The array with `value` at its end.",
    aliases: [...typedNames("arrayPushBack"), "arrayAppend"],
    example: ["arrayPushBack(ARRAY[1], 2)", [1, 2]],
    ...WITH_VALUE,
    evaluate: (array: Value[], value: Value) => [...array, value],
  }),
  arrayPushFront: scalar({
    summary: "The array with `value` at its start.",
    aliases: typedNames("arrayPushFront"),
    example: ["arrayPushFront(ARRAY[1], 2)", [2, 1]],
    ...WITH_VALUE,
    evaluate: (array: Value[], value: Value) => [value, ...array],
  }),
  arraySlice: scalar({
    summary: "The elements from index `start` up to but not including `end`, counting from 0.",
    aliases: typedNames("arraySlice"),
    parameters: { array: "T ARRAY", start: "INT", end: "INT" },
    returns: "T ARRAY",
    example: ["arraySlice(ARRAY['a', 'b', 'c'], 1, 3)", ["b", "c"]],
    canFail: false,
    evaluate: (array: Value[], start: number, end: number) => array.slice(start, end),
  }),
  arrayConcat: scalar({
    summary: "The elements of `left`, then those of `right`.",
    aliases: typedNames("arrayConcat"),
    example: ["arrayConcat(ARRAY[1], ARRAY[1, 2])", [1, 1, 2]],
    ...OF_TWO,
    evaluate: (left: Value[], right: Value[]) => [...left, ...right],
  }),
  arrayUnion: scalar({
    summary: "The different elements of both arrays.",
    aliases: typedNames("arrayUnion"),
    example: ["arrayUnion(ARRAY[2, 1], ARRAY[1, 3])", [2, 1, 3]],
    ...OF_TWO,
    expand: (inputs, { apply }) => apply("arrayDistinct", apply("arrayConcat", ...inputs)),
  }),
  arrayIntersect: scalar({
    summary: "The elements of `left` that `right` has, repeats included.",
    aliases: ["intersectIndices"],
    example: ["arrayIntersect(ARRAY[1, 2, 3], ARRAY[3, 2])", [2, 3]],
    ...OF_TWO,
    kernel: retaining(Keep.shared),
  }),
  arrayExcept: scalar({
    summary: "The elements of `left` that `right` lacks, repeats included. NULL is left out.",
    example: ["arrayExcept(ARRAY[1, 2, 3], ARRAY[2])", [1, 3]],
    ...OF_TWO,
    kernel: retaining(Keep.unshared),
  }),
  valueIn: scalar({
    summary: "The elements that are among the values.",
    parameters: { array: "T ARRAY", value: "...T" },
    example: ["valueIn(ARRAY[1, 2, 3, 1], 1, 3)", [1, 3, 1]],
    expand: ([array, ...values], { apply }) => apply("arrayIntersect", array, apply("arrayOf", ...values)),
  }),
  /** The most frequent elements, each once. */
  arrayModes: internal({ ...OF_ONE, kernel: retaining(Keep.modes) }),
  flatten: internal({ parameters: { arrays: "ARRAY" }, returns: ([arrays]) => elementOf(arrays), kernel: flattened }),
  arrayOrderBy,
};
