// Predicates that Pinot answers from an index. Here they read each value, so they need none.
import type { Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Call, TRUE } from "../../plan/expression.ts";
import { elementOf } from "../collections/kernels.ts";
import { constantOf, type Evaluate, type Functions, scalar } from "../declare.ts";
import { mapElements } from "../elements.ts";
import { parseExact, toJson } from "../json/document.ts";
import { compileJsonFilter } from "./json-filter.ts";
import { readOptions } from "./options.ts";
import { compileTextQuery } from "./text-query.ts";
import { SearchedText } from "./words.ts";

export const functions: Functions = {
  jsonMatch: scalar({
    summary:
      "Whether the document meets `filter`: comparisons, IN, BETWEEN, LIKE, REGEXP_LIKE (of the whole value) and " +
      "IS NULL over double-quoted paths, with AND, OR and NOT. Every `[*]` of one array is the same element.",
    parameters: { json: "STRING", filter: "literal STRING" },
    returns: "BOOLEAN",
    example: [`JSON_MATCH('{"a": [{"n": 1}, {"n": 5}]}', '"$.a[*].n" > 4')`, true],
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
    overloads: (["STRING", "STRING ARRAY"] as const).map((text) => ({
      parameters: { text, query: "literal STRING", options: "literal STRING?" },
      defaults: { options: "" },
      returns: "BOOLEAN",
      ...compiledEarly(textMatcher),
    })),
  }),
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

function textMatcher({ inputs }: Call): Evaluate {
  const { defaultOperator } = readOptions(constantOf(inputs[2]), {
    defaultOperator: /^(and|or)$/i,
    parser: /^(classic|standard)$/i,
    allowLeadingWildcard: /^true$/i,
  });
  const matches = compileTextQuery(constantOf(inputs[1]), defaultOperator?.toUpperCase() === "AND");
  return (text: string | (string | null)[]) =>
    matches(new SearchedText(typeof text === "string" ? text : text.join(" ")));
}
