// JSON_MATCH and TEXT_MATCH, on rows whose answers are worked out by hand.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { STRING } from "../../../src/columns/types.ts";
import { parseExact } from "../../../src/functions/json/document.ts";
import { compileJsonFilter } from "../../../src/functions/search/json-filter.ts";
import { compileTextQuery } from "../../../src/functions/search/text-query.ts";
import { SearchedText } from "../../../src/functions/search/words.ts";
import { rowsOf } from "../scalar/evaluate.ts";
import { sample, textOf } from "../scalar/property.ts";

const DOCUMENTS = [
  '{"id": 9007199254740993, "car": [{"make": "kia", "seats": 2}, {"make": "vw", "seats": 5}], "tag": ["a", "b"]}',
  '{"id": 9007199254740992, "car": [{"make": "kia", "seats": 5, "part": [{"n": 1}]}], "tag": [], "new": true}',
  '{"id": 7.0, "car": null}',
  "not json",
];
const TEXTS = ["The quick brown fox", "Brown, quick dogs don't e-mail", "東京 is 3.14 times the size of Köln", ""];

function matching(name, rows, ...texts) {
  const quoted = texts.map((text) => `'${text.replaceAll("'", "''")}'`);
  return rowsOf(`${name}(c, ${quoted})`, { c: [STRING, rows] }).flatMap((matches, row) => (matches ? [row] : []));
}

test.each([
  [`"$.id" = 9007199254740993`, [0]],
  [`"$.id" BETWEEN 7 AND 8`, [2]],
  [`"$.new" = 'true'`, [1]],
  [`"$.car[*].make" = 'kia' AND "$.car[*].seats" = 5`, [1]],
  [`"$.car[*].make" = 'vw' AND ("$.tag[*]" = 'b' OR "$.new" = true) AND "$.car[*].seats" > 4`, [0]],
  [`"$.car[*].make" = 'kia' AND "$.car[*].part" IS NULL`, [0]],
  [`"$.car[*].part[*].n" = 1 AND "$.car[*].seats" = 5`, [1]],
  [`"$.car[*].make" != 'kia'`, [0]],
  [`"$.car[*].make" NOT IN ('kia', 'vw')`, []],
  [`"$.car[1].make" IS NOT NULL`, [0]],
  [`"$.tag[*]" IS NULL`, [1, 2, 3]],
  [`NOT "$.car[*].seats" < 3`, [1, 2, 3]],
  [`REGEXP_LIKE("$.car[*].make", 'k.') OR "$.car[*].make" LIKE 'V_'`, [0]],
])("JSON_MATCH %s", (filter, rows) => expect(matching("jsonMatch", DOCUMENTS, filter)).toEqual(rows));

test.each([
  ["fox dogs", [0, 1]],
  ["+quick -fox", [1]],
  ["NOT quick", [2, 3]],
  ["köln OR (brown AND fox)", [0, 2]],
  ['"quick brown"', [0]],
  ['"quick brown"~2', [0, 1]],
  ['"times a size"', [2]],
  ["the", []],
  ["the AND fox", [0]],
  ["don't AND mail", [1]],
  ["3.14 AND 京", [2]],
  ["do?s f*x", [0, 1]],
  ["/qu.*k/ AND fix~1", [0]],
  ["[fox TO köln}", [0]],
])("TEXT_MATCH %s", (query, rows) => expect(matching("textMatch", TEXTS, query)).toEqual(rows));

test("TEXT_MATCH can AND the terms that stand side by side", () => {
  expect(matching("textMatch", TEXTS, "brown fox", "parser=CLASSIC, DefaultOperator=AND")).toEqual([0]);
});

test.each([
  ["textMatch", "(a", "closing parenthesis"],
  ["textMatch", "fox AND", "ends where"],
  ["textMatch", '"fox', "where a term should be"],
  ["textMatch", "(".repeat(5000), "nests"],
  ["jsonMatch", '"$.a" = ', "cannot be read"],
  ["jsonMatch", '"$.a" = "$.b"', "with constants"],
])("%s refuses a bad query, %#", (name, query, phrase) => expect(() => matching(name, [], query)).toThrow(phrase));

test("JSON_MATCH on kernels gives what the filter does on parsed documents", async () => {
  const values =
    '5 5.0 5e0 -2 "5" "x" "X1" "" true null [] [5,"x"] ["x"] [{"b":5},{"b":"x"},-2] {"b":5} {"b":"\\u0078"} 5.0000000000000000001'.split(
      " ",
    );
  const documents = values.flatMap((first) => values.map((second) => `{"a": ${first}, "c": ${second}}`));
  const path = fc.constantFrom('"$.a"', '"$.c"', '"$.a.b"', '"$.c[0]"', '"$.c[*]"', '"$.c[*].b"', '"$.a[*]"');
  const tests = ["= 5", "<> 5", "> 5", ">= 5", "< 5", "= 'x'", "<> 'x'", "> 'X'", "= true", "IS NULL", "IS NOT NULL"];
  tests.push("IN (5, 'x')", "NOT IN ('5', 'x')", "BETWEEN -3 AND 5", "LIKE 'x%'", "= 5.0000000000000000001");
  const leaf = fc.tuple(path, fc.constantFrom(...tests)).map((parts) => parts.join(" "));
  const pair = fc.tuple(leaf, fc.constantFrom("AND", "OR", "AND NOT"), leaf).map((parts) => parts.join(" "));
  const triple = fc
    .tuple(leaf, fc.constantFrom("AND", "OR", "AND NOT"), pair)
    .map(([first, word, rest]) => `${first} ${word} (${rest})`);
  for (const filter of await sample(fc.oneof(leaf, pair, triple), 300)) {
    const meets = compileJsonFilter(filter);
    const expected = documents.flatMap((document, row) => (meets(parseExact(document)) ? [row] : []));
    expect([filter, matching("jsonMatch", documents, filter)]).toEqual([filter, expected]);
  }
});

test("TEXT_MATCH's quick tests agree with splitting into words", async () => {
  const texts = await sample(
    textOf(["ab", "AB", "c", "1", "the", " ", " ", " ", ".", ",", "'", "-", "_", "é", "京"], 9),
    300,
  );
  const term = fc.constantFrom("ab", "c", "1", "ab1", '"ab c"', '"ab the c"', '"c ab"~2', "a*", "é");
  const clause = fc.tuple(fc.constantFrom("", "+", "-"), term).map((parts) => parts.join(""));
  for (const clauses of await sample(fc.array(clause, { minLength: 1, maxLength: 3 }), 60)) {
    const query = clauses.join(" ");
    const matches = compileTextQuery(query, false);
    const expected = texts.flatMap((text, row) => (matches(new SearchedText(text)) ? [row] : []));
    expect([query, matching("textMatch", [...texts, null], query)]).toEqual([query, expected]);
  }
});
