// Which statements share a plan, and that a shared plan is the one that each would have had alone.
import { expect, test } from "bun:test";
import { DOUBLE, INT, LONG, NULL, STRING, TIMESTAMP } from "../../src/columns/types.ts";
import { evaluateConstant } from "../../src/expressions/evaluate-rows.ts";
import { ColumnIds } from "../../src/plan/expression.ts";
import { Planner } from "../../src/schedule/plan-cache.ts";
import { changesIn, keyOf } from "../../src/settings/changes.ts";
import { defaultSettings, withOptions } from "../../src/settings/settings.ts";
import { testScratch } from "../support/arena.ts";

const TYPES = { id: INT, owner: LONG, name: STRING, weight: DOUBLE, born: TIMESTAMP };
const columns = Object.entries(TYPES).map(([name, type]) => {
  const range = name === "id" ? { min: 0, max: 1e6 } : {};
  return { name, type, statistics: { nullCount: 1, distinctCount: 1e6, ...range } };
});
const tables = new Map([["pets", { name: "pets", columns, rowCount: 1e6, segments: [], primaryKey: [] }]]);

function planOf(request, catalog) {
  const planner = new Planner(request, keyOf({}), catalog);
  return planner.plan({
    catalog,
    settings: withOptions(defaultSettings, planner.options),
    ids: new ColumnIds(),
    nowMs: 0,
    evaluateConstant: (expression) => evaluateConstant(expression, testScratch().budget),
  });
}

const textOf = (query) =>
  JSON.stringify(query, (key, value) =>
    key === "estimatedRows" ? 0 : typeof value === "bigint" ? `${value}n` : value,
  );

/** Plans three requests, and says whether the third got the second's template. */
function sharesPlan(requests) {
  const catalog = { tables };
  const plans = requests.map((request) => planOf(request, catalog));
  expect(plans.map(textOf)).toEqual(requests.map((request) => textOf(planOf(request, { tables }))));
  return plans[2].tables === plans[1].tables;
}

/** `{a|b|c}` is what each of the three has there. */
const spelledOut = (text) =>
  [0, 1, 2].map((index) => ({ sql: text.replace(/\{(.*?)\}/g, (_, choices) => choices.split("|")[index]) }));

test.each([
  "SELECT name FROM pets WHERE id = {1|2|3}",
  "SELECT name FROM pets WHERE {1|2|3} = owner AND weight > -{1|2|3} LIMIT 5",
  "SELECT id FROM pets WHERE name = '{a|b|it''s}' AND owner <> {1|2|3}",
  "SELECT id FROM pets WHERE owner IN ({1|2|3}, {4|5|3}, 9)",
  "SELECT id FROM pets WHERE id BETWEEN {10|20|500} AND {110|120|600}",
  "SELECT id FROM pets WHERE born >= '2024-01-0{1|2|3}' AND born < TIMESTAMP '2024-02-0{1|2|3} 00:00:00'",
  "SELECT id FROM pets WHERE lower(name) = '{a|b|c}'",
  "SELECT a.name, count(*) FROM pets a JOIN pets b ON a.id = b.id WHERE a.id = {1|2|3} GROUP BY 1",
  "SELECT sum(weight) OVER (ORDER BY born) FROM pets WHERE id = {1|2|3}",
  "SELECT id FROM pets WHERE id = {1|2|3} AND name = 'a' OR id = {1|2|3} AND weight > 7",
  "WITH few AS (SELECT * FROM pets WHERE id = {1|2|3}) SELECT a.id FROM few a, few b WHERE a.owner = b.owner",
])("one plan serves %s", (text) => expect(sharesPlan(spelledOut(text))).toBe(true));

test.each([
  ["a limit", "SELECT id FROM pets LIMIT {1|2|3}"],
  ["a position", "SELECT id, name, owner FROM pets ORDER BY {1|2|3}"],
  ["an option", "SET timeoutMs = {1|2|3}000; SELECT id FROM pets"],
  ["a folded constant", "SELECT id FROM pets WHERE id = {1|2|3} + 10"],
  ["a constant condition", "SELECT id FROM pets WHERE {1|2|3} = 2"],
  ["a wider type", "SELECT id + {1|2|30000000000} FROM pets"],
  ["a number that the column cannot hold", "SELECT id FROM pets WHERE id = {1.0|2.0|2.5}"],
  ["constants that were equal", "SELECT id FROM pets WHERE id = {1|2|3} AND name = 'a' OR id = {1|2|4} AND weight > 7"],
  ["a name made of the text", "SET useMultistageEngine = false; SELECT id + {1|2|3} FROM pets"],
  ["a term that must match a key", "SELECT id % {2|3|4} FROM pets GROUP BY id % {2|3|4}"],
  ["a range of another size", "SELECT id FROM pets WHERE id < {1|2|900000}"],
  ["the clock", "SELECT id FROM pets WHERE born < now() AND id = {1|2|3}"],
])("%s needs a plan of its own", (_, text) => expect(sharesPlan(spelledOut(text))).toBe(false));

test("a statement that comes again gets the very same plan, unless it reads the clock", () => {
  const catalog = { tables };
  const twice = (sql) => [planOf({ sql }, catalog), planOf({ sql }, catalog)];
  expect(Object.is(...twice("SELECT id FROM pets LIMIT 1"))).toBe(true);
  expect(Object.is(...twice("SELECT now() FROM pets LIMIT 1"))).toBe(false);
});

test("parameters are blanks while their type stays, and they are not NULL", () => {
  const asking = (...last) =>
    [[INT, 1], [INT, 2], last].map(([type, value]) => ({
      sql: "SELECT name FROM pets WHERE id = ?",
      parameters: [{ type, value }],
    }));
  expect(sharesPlan(asking(INT, 3))).toBe(true);
  expect(sharesPlan(asking(INT, null))).toBe(false);
  expect(sharesPlan(asking(NULL, null))).toBe(false);
  expect(sharesPlan(asking(STRING, "3"))).toBe(false);
});

test("a constant that does not convert is refused as it is in a first statement", () => {
  const catalog = { tables };
  const [first, second, third] = spelledOut("SELECT id FROM pets WHERE born > '{2024-01-01|2024-01-02|soon}'");
  for (const request of [first, second]) planOf(request, catalog);
  expect(() => planOf(third, catalog)).toThrow(expect.objectContaining({ details: { span: { start: 26, end: 39 } } }));
});

test("settings that differ only inside a map have different keys, and a client's id does not count", () => {
  const keyWith = (...pair) => keyOf(changesIn(withOptions(defaultSettings, [pair])));
  expect(keyWith("skipIndexes", "id=inverted")).not.toBe(keyWith("skipIndexes", "id=range"));
  expect(keyWith("clientQueryId", "a")).toBe(keyWith("clientQueryId", "b"));
});
