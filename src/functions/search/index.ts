// Predicates that Pinot answers from an index. Here they read each value, so they need none.
import { BOOLEAN, type Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { allOf, type Call, type Expression, FALSE, literal, TRUE } from "../../plan/expression.ts";
import { elementOf } from "../collections/kernels.ts";
import { constantOf, type Evaluate, type Functions, internal, type Resolver, scalar } from "../declare.ts";
import { mapElements } from "../elements.ts";
import { parseExact, toJson } from "../json/document.ts";
import { compileJsonFilter, readJsonFilter } from "./json-filter.ts";
import { numberBeside, termsOfFilter } from "./json-terms.ts";
import { readOptions } from "./options.ts";
import { compileTextQuery, type TextQuery } from "./text-query.ts";
import { screensOf } from "./text-screens.ts";
import { SearchedText } from "./words.ts";

const TEXT_SIGNATURES = (["STRING", "STRING ARRAY"] as const).map(
  (text) =>
    ({
      parameters: { text, query: "literal STRING", options: "literal STRING?" },
      defaults: { options: "" },
      returns: "BOOLEAN",
    }) as const,
);

export const functions: Functions = {
  jsonMatch: scalar({
    summary:
      "Whether the document meets `filter`: comparisons, IN, BETWEEN, LIKE, REGEXP_LIKE (of the whole value) and " +
      "IS NULL over double-quoted paths, with AND, OR and NOT. Every `[*]` of one array is the same element.",
    parameters: { json: "STRING", filter: "literal STRING" },
    returns: "BOOLEAN",
    example: [`JSON_MATCH('{"a": [{"n": 1}, {"n": 5}]}', '"$.a[*].n" > 4')`, true],
    expand([json, filter], resolver) {
      const { terms, isWhole } = termsOfFilter(readJsonFilter(constantOf(filter)), json, resolver);
      const test = isWhole ? allOf(terms) : screened(terms, resolver.apply("documentMatches", json, filter), resolver);
      return resolver.apply("case", resolver.apply("isNull", json), literal(BOOLEAN, null), test);
    },
  }),
  numberBeside,
  documentMatches: internal({
    parameters: { json: "STRING", filter: "literal STRING" },
    returns: "BOOLEAN",
    ...compiledEarly(({ inputs }) => {
      const matches = compileJsonFilter(constantOf(inputs[1]));
      return (json: string) => matches(parseExact(json) ?? null);
    }),
  }),
  textMatch: scalar({
    summary:
      'Whether the words of `text` meet a Lucene query: terms, `"phrases"~slop`, `prefix*`, `fuzzy~`, `/regex/`, ' +
      "`[a TO b]`, AND, OR and NOT. Case and English stop words are ignored. `options` may be `defaultOperator=AND`.",
    example: ["TEXT_MATCH('The quick brown fox', '\"quick brown\" AND NOT dog*')", true],
    overloads: TEXT_SIGNATURES.map((signature) => ({ ...signature, expand: matchText })),
  }),
  wordsMatch: internal(...TEXT_SIGNATURES.map((signature) => ({ ...signature, ...compiledEarly(textMatcher) }))),
  filterMv: scalar({
    summary: "The elements that meet `filter`, in which `v` is the element. It takes what `jsonMatch` takes.",
    parameters: { array: "T ARRAY", filter: "literal STRING" },
    returns: "T ARRAY",
    example: ["filterMv(ARRAY[1, 5, 9], 'v > 1 AND v != 9')", [5]],
    ...compiledEarly((call) => {
      const matches = compileJsonFilter(constantOf(call.inputs[1]));
      return (array: Value[]) => array.filter((element) => matches({ v: toJson(element, elementOf(call)) }));
    }),
  }),
  anyElementMatches: scalar({
    summary: "Whether some element passes `test`, which is `'like'` or `'regexpLike'`, with these arguments.",
    parameters: { array: "STRING ARRAY", test: "literal STRING", argument: "...STRING" },
    example: ["anyElementMatches(ARRAY['red', 'green'], 'like', 'gr%')", true],
    expand([array, test, ...rest], { apply }) {
      const name = constantOf<string>(test);
      if (!/^(i|regexp)?like$/i.test(name)) throw new SoleraError("validation", `'${name}' is not like or regexpLike.`);
      return apply(
        "arrayContains",
        mapElements([array, ...rest], 0, (inputs) => apply(name, ...inputs)),
        TRUE,
      );
    },
  }),
};

/** Compiles once while the query is planned too, so that a bad constant fails even if no row reaches it. */
function compiledEarly(specialize: (call: Call) => Evaluate) {
  return { check: specialize, specialize, canFail: false };
}

/** `hints` are quick tests that every match passes. Only the rows that pass them are parsed or split into words. */
function screened(hints: readonly Expression[], test: Expression, { apply }: Resolver): Expression {
  return hints.length > 0 ? apply("case", apply("coalesce", allOf(hints), TRUE), test, FALSE) : test;
}

function matchText(inputs: readonly Expression[], resolver: Resolver): Expression {
  const [text] = inputs;
  const exact = resolver.apply("wordsMatch", ...inputs);
  if (text.type.name === "ARRAY") return exact;
  const { possible, certain } = screensOf(textQueryOf(inputs), text, resolver);
  const isPossible = resolver.apply("or", resolver.apply("isNull", text), possible);
  const isCertain = allOf([resolver.apply("not", resolver.apply("isNull", text)), certain]);
  return screened([isPossible], resolver.apply("case", isCertain, TRUE, exact), resolver);
}

function textMatcher({ inputs }: Call): Evaluate {
  const matches = textQueryOf(inputs);
  return (text: string | (string | null)[]) =>
    matches(new SearchedText(typeof text === "string" ? text : text.join(" ")));
}

function textQueryOf(inputs: readonly Expression[]): TextQuery {
  const { defaultOperator } = readOptions(constantOf(inputs[2]), {
    defaultOperator: /^(and|or)$/i,
    parser: /^(classic|standard)$/i,
    allowLeadingWildcard: /^true$/i,
  });
  return compileTextQuery(constantOf(inputs[1]), defaultOperator?.toUpperCase() === "AND");
}
