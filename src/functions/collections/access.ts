// Makes arrays, and reads elements of arrays and maps.
import { arrayOf, type DataType, INT, LONG, NULL, type Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Expression, literal } from "../../plan/expression.ts";
import { type Functions, internal, type ScalarFunction, scalar } from "../declare.ts";
import { ofInputs } from "./assemble.ts";
import { elementOf, items, lengths, presentCounts } from "./kernels.ts";
import { comparatorFor } from "./order.ts";
import { TYPE_SUFFIXES } from "./typed-names.ts";

const GENERATED_LENGTH_MAX = 10_000_000;

type MapType = DataType & { name: "MAP" };

export const access: Functions = {
  arrayOf: scalar({
    summary: "An array of the arguments, in their common type. Also written `ARRAY[a, b]`.",
    aliases: ["arrayValueConstructor"],
    parameters: { element: "...T?" },
    returns: ([first]) => arrayOf(first?.type ?? NULL),
    handlesNulls: true,
    example: ["ARRAY[1, 2.5]", [1, 2.5]],
    kernel: ofInputs,
  }),
  item: scalar({
    summary: "The element at a position from 1, or the value of a key; NULL if there is none. Also written `a[i]`.",
    aliases: ["elementAt"],
    example: ["item(ARRAY['a', 'b'], 2)", "b"],
    overloads: [
      {
        parameters: { array: "ARRAY", position: "LONG" },
        returns: ([array]) => elementOf(array),
        makesNulls: true,
        kernel: items,
      },
      {
        parameters: { map: "MAP", key: "ANY" },
        expand: ([map, key], { apply, cast }) => apply("valueOfKey", map, cast(key, mapTypeOf(map).key)),
      },
    ],
  }),
  valueOfKey: internal({
    parameters: { map: "MAP", key: "ANY" },
    returns: ([map]) => mapTypeOf(map).value,
    canFail: false,
    specialize: ({ inputs }) => {
      const compare = comparatorFor(inputs[1].type);
      return (map: Map<Value, Value>, key: Value) =>
        map.entries().find(([held]) => compare(held, key) === 0)?.[1] ?? null;
    },
  }),
  arrayLength: scalar({
    summary: "How many elements an array has, or how many keys a map has.",
    aliases: ["cardinality"],
    example: ["arrayLength(ARRAY[4, 5, 6])", 3],
    overloads: [
      { parameters: { array: "ARRAY" }, returns: "INT", kernel: lengths },
      { parameters: { map: "MAP" }, returns: "INT", canFail: false, evaluate: (map: Map<Value, Value>) => map.size },
    ],
  }),
  /** How many elements are not NULL. */
  arrayCount: internal({ parameters: { array: "ARRAY" }, returns: "LONG", kernel: presentCounts }),
  arrayToMv: scalar({
    summary: "Marks an array as multi-valued: a predicate tests its elements, and GROUP BY counts a row once for each.",
    parameters: { array: "ARRAY" },
    example: ["arrayToMv(ARRAY[1, 2]) = 2", true],
    expand: ([array]) => array,
  }),
  mapValue: scalar({
    summary: "The element of `values` at the place of `key` in `keys`, or NULL.",
    parameters: { keys: "T ARRAY", key: "T", values: "ARRAY" },
    example: ["mapValue(ARRAY['a', 'b'], 'b', ARRAY[10, 20])", 20],
    expand: ([keys, key, values], { apply, cast }) =>
      apply("item", values, cast(apply("plus", apply("arrayIndexOf", keys, key), literal(INT, 1)), LONG)),
  }),
  arrayElementAtInt: elementAt("Int", 0, ["arrayElementAtInt(ARRAY[4, 5], 3)", 0]),
  arrayElementAtLong: elementAt("Long", 0n, ["arrayElementAtLong(ARRAY[4, 5], 1)", 4]),
  arrayElementAtFloat: elementAt("Float", 0, ["arrayElementAtFloat(ARRAY[0.5], 1)", 0.5]),
  arrayElementAtDouble: elementAt("Double", 0, ["arrayElementAtDouble(ARRAY[0.1], 1)", 0.1]),
  arrayElementAtString: elementAt("String", "", ["arrayElementAtString(ARRAY['a', 'b'], 2)", "b"]),
  generateIntArray: generator("INT", ["generateIntArray(1, 7, 3)", [1, 4, 7]]),
  generateLongArray: generator("LONG", ["generateLongArray(3, 0, -2)", [3, 1]]),
  generateFloatArray: generator("FLOAT", ["generateFloatArray(0, 1, 0.5)", [0, 0.5, 1]]),
  generateDoubleArray: generator("DOUBLE", ["generateDoubleArray(1, 1.6, 0.25)", [1, 1.25, 1.5]]),
};

type Example = NonNullable<ScalarFunction["description"]>["example"];

function mapTypeOf({ type }: Expression): MapType {
  return type as MapType;
}

function elementAt(suffix: keyof typeof TYPE_SUFFIXES, missing: Value, example: Example): ScalarFunction {
  const type = { name: TYPE_SUFFIXES[suffix] };
  return scalar({
    summary: `The element at a position from 1, as ${type.name}; ${missing === "" ? "empty" : "0"} if out of range.`,
    parameters: { array: "ARRAY", position: "LONG" },
    example,
    expand: ([array, position], { apply, cast }) => {
      const isWithin = [
        apply("greater", position, literal(LONG, 0n)),
        apply("lessOrEqual", position, apply("arrayLength", array)),
      ];
      const hasNull = apply("or", apply("isNull", array), apply("isNull", position));
      const element = cast(apply("item", array, position), type);
      return apply("case", apply("or", hasNull, apply("and", ...isWithin)), element, literal(type, missing));
    },
  });
}

function generator(name: "INT" | "LONG" | "FLOAT" | "DOUBLE", example: Example): ScalarFunction {
  const round = name === "FLOAT" ? Math.fround : Number;
  return scalar({
    summary: "The numbers from `start` to `end` inclusive, `step` apart.",
    parameters: { start: name, end: name, step: name },
    returns: `${name} ARRAY`,
    example,
    evaluate:
      name === "LONG"
        ? (start: bigint, end: bigint, step: bigint) =>
            series(Number(end - start) / Number(step), (index) => start + BigInt(index) * step)
        : (start: number, end: number, step: number) =>
            series((end - start) / step, (index) => round(start + index * step)),
  });
}

function series(stepCount: number, valueAt: (index: number) => Value): Value[] {
  if (!Number.isFinite(stepCount) || stepCount >= GENERATED_LENGTH_MAX) {
    throw new SoleraError(
      "execution",
      `A generated array needs a step other than 0, and at most ${GENERATED_LENGTH_MAX} elements.`,
    );
  }
  return Array.from({ length: Math.floor(stepCount) + 1 }, (_, index) => valueAt(index));
}
