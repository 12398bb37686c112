// Spells the filter of JSON_MATCH as SQL conditions on extracted values, which kernels run, as far as that can be done.
import { DOUBLE, STRING } from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import { allOf, anyOf, type Expression, FALSE, literal, TRUE } from "../../plan/expression.ts";
import { constantOf, internal, type Resolver } from "../declare.ts";
import { loop, writeWithFallback } from "../loops.ts";
import { type Comparison, type Constant, type Filter, orderAgainst, type Place } from "./json-filter.ts";

/** Numbers with this few digits are equal only if their doubles are. */
const SHORT_NUMBER = /^-?[\d.]{1,15}$/;

/** Every document that meets the filter passes the `terms`. With `isWhole`, no others do. */
export function termsOfFilter(filter: Filter, json: Expression, resolver: Resolver) {
  const parts = conjunctsOf(filter);
  const exact = parts.map((part) => conditionOf(part, json, resolver));
  const terms = parts.flatMap((part, index) => exact[index] ?? hintOf(part, json, resolver) ?? []);
  return { terms, isWhole: !exact.includes(undefined) };
}

/** A double that stands to `constant` as the number in `text` does, or NaN if there is none. */
export const numberBeside = internal({
  parameters: { text: "STRING", constant: "literal STRING" },
  returns: "DOUBLE",
  kernel: loop((rows, call) => {
    const constant = constantOf<string>(call.inputs[1]);
    const order = orderAgainst({ text: constant, isNumber: true });
    writeWithFallback(
      rows,
      call,
      (pending) =>
        SHORT_NUMBER.test(constant) && kernels.string.readDoubles(rows.count, rows.result, rows.input(0), pending),
      (text: string) => (order(text) === 0 ? Number(constant) : order(text) * Number.POSITIVE_INFINITY),
    );
  }),
});

function conjunctsOf(filter: Filter): Filter[] {
  return filter.kind === "and" ? filter.inputs.flatMap(conjunctsOf) : [filter];
}

/** It is never NULL. */
function conditionOf(filter: Filter, json: Expression, resolver: Resolver): Expression | undefined {
  const { apply } = resolver;
  if (filter.wildcards.length > 0) return undefined;
  if (filter.kind !== "test") {
    const inputs = filter.inputs.flatMap((input) => conditionOf(input, json, resolver) ?? []);
    if (inputs.length < filter.inputs.length) return undefined;
    return filter.kind === "not" ? apply("not", inputs[0]) : { and: allOf, or: anyOf }[filter.kind](inputs);
  }
  const path = literal(STRING, pathOf(filter.place));
  if (!filter.comparison) return apply("not", apply("isNull", apply("jsonTextAt", json, path, TRUE)));
  const test = comparisonOf(filter.comparison, apply("jsonScalarAt", json, path), resolver);
  return test && apply("coalesce", filter.comparison.wanted ? test : apply("not", test), FALSE);
}

function comparisonOf({ name, constants }: Comparison, value: Expression, resolver: Resolver): Expression | undefined {
  const { apply } = resolver;
  const texts = constants.map(({ text }) => literal(STRING, text));
  const compare = (operator: string, constant: Constant) => compared(operator, value, constant, resolver);
  if (name === "regexplike" || constants.some(({ text, isNumber }) => isNumber && !Number.isFinite(Number(text))))
    return undefined;
  if (/^i?like$/.test(name)) return apply("like", value, ...texts);
  if (name === "between") return allOf([compare("greaterOrEqual", constants[0]), compare("lessOrEqual", constants[1])]);
  if (name !== "in") return compare(name, constants[0]);
  if (constants.every(({ isNumber }) => !isNumber)) return apply("in", value, ...texts);
  return anyOf(constants.map((constant) => compare("equals", constant)));
}

function compared(operator: string, value: Expression, { text, isNumber }: Constant, { apply }: Resolver): Expression {
  if (!isNumber) return apply(operator, value, literal(STRING, text));
  const number = apply("numberBeside", value, literal(STRING, text));
  const test = apply(operator, number, literal(DOUBLE, Number(text)));
  // In SQL, NaN is greater than every number.
  const isNumeric = apply("lessOrEqual", number, literal(DOUBLE, Number.POSITIVE_INFINITY));
  return operator.startsWith("greater") ? allOf([test, isNumeric]) : test;
}

/** A document that has a text as some element's value spells it out, unless it has escapes. */
function hintOf(filter: Filter, json: Expression, { apply }: Resolver): Expression | undefined {
  const comparison = filter.kind === "test" ? filter.comparison : undefined;
  if (!comparison?.wanted || !["equals", "in"].includes(comparison.name)) return undefined;
  if (comparison.constants.some(({ isNumber }) => isNumber)) return undefined;
  const texts = [...comparison.constants.map(({ text }) => text), "\\"];
  return anyOf(texts.map((text) => apply("contains", json, literal(STRING, text))));
}

function pathOf({ steps }: Place): string {
  return `$${steps.map((step) => `[${JSON.stringify(step)}]`).join("")}`;
}
