// Spells the filter of JSON_MATCH as SQL conditions on extracted values, which kernels run, as far as that can be done.
import { DOUBLE, INT } from "../../columns/types.ts";
import { kernels } from "../../memory/arena.ts";
import { allOf, anyOf, type Expression, FALSE, literal, TRUE, textLiteral } from "../../plan/expression.ts";
import { constantOf, internal, type Resolver } from "../declare.ts";
import { mapElements } from "../elements.ts";
import { loop, writeWithFallback } from "../loops.ts";
import { type Comparison, type Constant, type Filter, orderAgainst, type Place } from "./json-filter.ts";

/** Numbers with this few digits are equal only if their doubles are. */
const SHORT_NUMBER = /^-?[\d.]{1,15}$/;

/** The JSON text of the document, under `undefined`, and of the element that a wildcard stands for. */
type Choices = ReadonlyMap<Place | undefined, Expression>;

/** Every document that meets the filter passes the `terms`. With `isWhole`, no others do. */
export function termsOfFilter(filter: Filter, json: Expression, resolver: Resolver) {
  const parts = conjunctsOf(filter);
  const choices = new Map([[undefined, json]]);
  const isSimple = ({ wildcards }: Filter) => wildcards.length < 2;
  const sets = Map.groupBy(parts.filter(isSimple), (part) => part.wildcards[0] ?? part).values();
  const conditions = Array.from(sets, (set) =>
    set.length === 1 ? conditionOf(set[0], choices, resolver) : someElement(set, choices, resolver),
  );
  return {
    terms: conditions.filter((condition) => condition !== undefined),
    isWhole: parts.every(isSimple) && !conditions.includes(undefined),
  };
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

/** Whether one element meets all the `terms`, whose only wildcard is the same. */
function someElement(terms: readonly Filter[], choices: Choices, resolver: Resolver): Expression | undefined {
  const { apply } = resolver;
  const [wildcard] = terms[0].wildcards;
  const json = choices.get(undefined) as Expression;
  const meets = (element: Expression, document: Expression) =>
    conditionsOf(
      terms,
      new Map([
        [undefined, document],
        [wildcard, element],
      ]),
      resolver,
    );
  // An array with no elements still gives one choice, in which its paths have no value.
  const ofNothing = meets(textLiteral("null"), json);
  if (!ofNothing) return undefined;
  const items = apply("jsonDocumentsAt", json, textLiteral(pathOf(wildcard)));
  const results = mapElements([items, json], 0, ([element, document]) => allOf(meets(element, document) ?? []));
  const isEmpty = apply("equals", apply("arrayLength", items), literal(INT, 0));
  return apply("case", isEmpty, allOf(ofNothing), apply("arrayContains", results, TRUE));
}

function conditionsOf(filters: readonly Filter[], choices: Choices, resolver: Resolver): Expression[] | undefined {
  const conditions = filters.flatMap((filter) => conditionOf(filter, choices, resolver) ?? []);
  return conditions.length === filters.length ? conditions : undefined;
}

/** For a filter with at most one wildcard. It is NULL only if the document is. */
function conditionOf(filter: Filter, choices: Choices, resolver: Resolver): Expression | undefined {
  const { apply } = resolver;
  const isOpen = ({ wildcards }: Filter) => wildcards.some((wildcard) => !choices.has(wildcard));
  if (filter.kind !== "test") {
    if (filter.kind === "and" && filter.inputs.filter(isOpen).length > 1)
      return someElement([filter], choices, resolver);
    const inputs = conditionsOf(filter.inputs, choices, resolver);
    return inputs && (filter.kind === "not" ? apply("not", inputs[0]) : { and: allOf, or: anyOf }[filter.kind](inputs));
  }
  if (isOpen(filter)) return someElement([filter], choices, resolver);
  const json = choices.get(filter.place.parent) as Expression;
  const path = textLiteral(pathOf(filter.place));
  if (!filter.comparison) return apply("not", apply("isNull", apply("jsonTextAt", json, path, TRUE)));
  const test = comparisonOf(filter.comparison, apply("jsonScalarAt", json, path), resolver);
  return test && apply("coalesce", filter.comparison.wanted ? test : apply("not", test), FALSE);
}

function comparisonOf({ name, constants }: Comparison, value: Expression, resolver: Resolver): Expression | undefined {
  const { apply } = resolver;
  const texts = constants.map(({ text }) => textLiteral(text));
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
  if (!isNumber) return apply(operator, value, textLiteral(text));
  const number = apply("numberBeside", value, textLiteral(text));
  const test = apply(operator, number, literal(DOUBLE, Number(text)));
  // In SQL, NaN is greater than every number.
  const isNumeric = apply("lessOrEqual", number, literal(DOUBLE, Number.POSITIVE_INFINITY));
  return operator.startsWith("greater") ? allOf([test, isNumeric]) : test;
}

function pathOf({ steps }: Place): string {
  return `$${steps.map((step) => `[${JSON.stringify(step)}]`).join("")}`;
}
