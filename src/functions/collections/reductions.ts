// Reduces each row's array to one value. All skip NULL elements, and give NULL if no element is left.
import { formatDecimal, parseDecimal, unitsAt } from "../../columns/decimal.ts";
import {
  arrayOf,
  type DataType,
  DOUBLE,
  decimalOf,
  FIXED_PRECISION_MAX,
  kindOf,
  LONG,
  type Value,
} from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import { type Expression, literal } from "../../plan/expression.ts";
import { type Functions, internal, type Resolver, scalar } from "../declare.ts";
import { builtText, TEXT_BYTES_MAX } from "../loops.ts";
import { atRanks, elementOf, extremes, shapes, totals } from "./kernels.ts";
import { comparatorFor } from "./order.ts";

const OF_ELEMENTS = { returns: ([array]: readonly Expression[]) => elementOf(array), makesNulls: true };
const OF_DOUBLES = { parameters: { array: "DOUBLE ARRAY" }, returns: "DOUBLE", makesNulls: true } as const;
const RANKED = { array: "ARRAY", rank: "DOUBLE" } as const;

export const reductions: Functions = {
  arrayMin: scalar({
    summary: "The smallest element, or NULL if there is none.",
    parameters: { array: "ARRAY" },
    example: ["arrayMin(ARRAY[3, 1, 2])", 1],
    ...OF_ELEMENTS,
    kernel: extremes(-1),
  }),
  arrayMax: scalar({
    summary: "The largest element, or NULL if there is none.",
    parameters: { array: "ARRAY" },
    example: ["arrayMax(ARRAY['b', 'c', 'a'])", "c"],
    ...OF_ELEMENTS,
    kernel: extremes(1),
  }),
  arraySum: scalar({
    summary: "The total of the elements, as a DOUBLE.",
    parameters: { array: "ARRAY" },
    returns: "DOUBLE",
    example: ["arraySum(ARRAY[1.5, 2])", 3.5],
    expand: ([array], resolver) => totalOrZero(summable(array, resolver), literal(DOUBLE, 0), resolver),
  }),
  arraySumLong: scalar({
    summary: "The exact total of the elements.",
    parameters: { array: "LONG ARRAY" },
    example: ["arraySumLong(ARRAY[5000000000, 1])", 5000000001],
    expand: ([array], resolver) => totalOrZero(array, literal(LONG, 0n), resolver),
  }),
  arraySumInt: scalar({
    summary: "`arraySumLong` as an INT.",
    parameters: { array: "INT ARRAY" },
    returns: "INT",
    example: ["arraySumInt(ARRAY[1, 2, 3])", 6],
    expand: ([array], resolver) => totalOrZero(array, literal(LONG, 0n), resolver),
  }),
  arrayAverage: scalar({
    summary: "The mean of the elements, or NULL if there is none.",
    parameters: { array: "ARRAY" },
    example: ["arrayAverage(ARRAY[1, 2])", 1.5],
    expand([array], resolver) {
      const { apply, cast } = resolver;
      return apply("divide", apply("arrayTotal", summable(array, resolver)), cast(apply("arrayCount", array), DOUBLE));
    },
  }),
  arrayToString: scalar({
    summary: "Joins the elements. NULL is left out, unless `nullText` stands for it.",
    parameters: { array: "STRING ARRAY", separator: "STRING", nullText: "STRING?" },
    returns: "STRING",
    example: ["arrayToString(ARRAY['a', NULL, 'b'], '-', '?')", "a-?-b"],
    kernel: builtText(({ count, result, input, validity }, target, { inputs }) => {
      const texts = [input(1), inputs.length > 2 ? input(2) : 0] as const;
      return kernels.array.joinElements(input(0), validity, count, ...texts, TEXT_BYTES_MAX, target, result);
    }),
  }),
  /** Takes an array of numbers. */
  arrayTotal: internal({
    parameters: { array: "ARRAY" },
    expand: ([array], { apply }) => apply(kindOf(elementOf(array)) === "bytes" ? "decimalTotal" : "narrowTotal", array),
  }),
  narrowTotal: internal({
    parameters: { array: "ARRAY" },
    returns: ([array]) => totalTypeOf(elementOf(array)),
    makesNulls: true,
    canFail: true,
    kernel: totals,
  }),
  decimalTotal: internal({ parameters: { array: "ARRAY" }, ...OF_ELEMENTS, evaluate: decimalTotal }),
  arraySkewness: internal({ ...OF_DOUBLES, kernel: shapes(3) }),
  arrayKurtosis: internal({ ...OF_DOUBLES, kernel: shapes(4) }),
  /** Ranks start at 0, and are rounded down and clamped to the elements that there are. */
  elementOfRank: internal({
    parameters: RANKED,
    expand: (inputs, { apply }) => {
      const kind = kindOf(elementOf(inputs[0]));
      return apply(kind === "integer" || kind === "double" ? "numberOfRank" : "sortedElement", ...inputs);
    },
  }),
  numberOfRank: internal({ parameters: RANKED, ...OF_ELEMENTS, kernel: atRanks(false) }),
  sortedElement: internal({
    parameters: RANKED,
    ...OF_ELEMENTS,
    specialize:
      ({ type }) =>
      (array: Value[], rank: number) => {
        const sorted = array.filter((element) => element !== null).sort(comparatorFor(type));
        return sorted[Math.min(Math.max(Math.floor(rank), 0), sorted.length - 1)] ?? null;
      },
  }),
  /** Interpolates between the two nearest ranks of an array of integers or doubles. */
  valueAtRank: internal({ parameters: RANKED, returns: "DOUBLE", makesNulls: true, kernel: atRanks(true) }),
};

/** Casting an array is slow, so it is left as it is if the kernel can add it without overflow. */
function summable(array: Expression, { cast }: Resolver): Expression {
  return ["INT", "FLOAT"].includes(elementOf(array).name) ? array : cast(array, arrayOf(DOUBLE));
}

function totalOrZero(array: Expression, zero: Expression, { apply }: Resolver): Expression {
  return apply(
    "case",
    apply("isNull", array),
    literal(zero.type, null),
    apply("coalesce", apply("arrayTotal", array), zero),
  );
}

function totalTypeOf(element: DataType): DataType {
  if (element.name === "BIG_DECIMAL" && element.fixed) return decimalOf(FIXED_PRECISION_MAX, element.fixed.scale);
  return kindOf(element) === "double" ? DOUBLE : LONG;
}

function decimalTotal(array: readonly (string | null)[]): string | null {
  const terms = array.filter((text) => text !== null).map(parseDecimal);
  const scale = terms.reduce((largest, term) => Math.max(largest, term.scale), 0);
  const units = terms.reduce((total, term) => total + unitsAt(term, scale), 0n);
  return terms.length === 0 ? null : formatDecimal({ units, scale });
}
