// The automata give the matches and groups that RE2's own matcher does.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { INT, STRING } from "../../../src/columns/types.ts";
import { regexOf } from "../../../src/functions/regex/compile.ts";
import { AUTOMATON_BYTES_MIN } from "../../../src/functions/regex/matches.ts";
import { programOf, requiredText } from "../../../src/functions/regex/program.ts";
import { tableOf } from "../../../src/functions/regex/table.ts";
import { rowsOf } from "./evaluate.ts";
import { expectLike, sample, textOf } from "./property.ts";

const ATOMS = String.raw`a b ab ba1 k é É 😀 / . \. \d \w \W \s \S [a-c] [^a] [^/] [à-ü] \pL ^ $ \b \B \n`.split(" ");
const REPEATS = ["*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}"];
const LETTERS = [..."aaabbbAkKKÉé京😀11_./ \n"];

const { part } = fc.letrec((tie) => ({
  part: fc.oneof(
    { maxDepth: 4, depthSize: "large" },
    fc.constantFrom(...ATOMS),
    fc.tuple(fc.constantFrom(...ATOMS.slice(0, -5)), fc.constantFrom(...REPEATS)).map((pair) => pair.join("")),
    { weight: 3, arbitrary: fc.array(tie("part"), { minLength: 2, maxLength: 3 }).map((parts) => parts.join("")) },
    fc.tuple(tie("part"), fc.constantFrom("", "", ...REPEATS)).map(([inner, repeat]) => `(${inner})${repeat}`),
    fc.tuple(tie("part"), tie("part")).map((choices) => `(${choices.join("|")})`),
  ),
}));
const patterns = fc.tuple(fc.constantFrom("", "", "(?i)", "(?m)", "(?s)"), part).map((pair) => pair.join(""));

/** Each match as its start, its end and then its groups. */
function matchesOf(pattern, text) {
  const matcher = regexOf(pattern).matcher(text);
  const found = [];
  while (matcher.find()) {
    const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, group) => matcher.group(group));
    found.push({ start: matcher.start(), end: matcher.end(), groups });
  }
  return found;
}

function replaced(text, matches, replacementOf) {
  const parts = matches.map(
    (match, index) => text.slice(matches[index - 1]?.end ?? 0, match.start) + replacementOf(match),
  );
  return parts.join("") + text.slice(matches.at(-1)?.end ?? 0);
}

function expectMatchesOfLibrary(pattern, texts) {
  const all = texts.map((text) => matchesOf(pattern, text));
  const check = (sql, reference) => {
    const actual = rowsOf(
      sql.replace("P", () => `'${pattern}'`),
      { s: [STRING, texts] },
    );
    const rows = texts.map((text, row) => ({
      sql,
      pattern,
      text,
      actual: actual[row],
      expected: reference(all[row], text),
    }));
    expect(rows.find(({ actual, expected }) => actual !== expected)).toBeUndefined();
  };
  const groups = [...Array(Math.min(regexOf(pattern).groupCount(), 9) + 1).keys()];
  const template = groups.map((group) => `<$${group}`).join("");
  // The group keeps a plain pattern from becoming a plain search.
  check("regexpLike(s, '(?:' || P || ')')", (matches) => matches.length > 0);
  check("regexpCount(s, P)", (matches) => matches.length);
  check("regexpSubstr(s, P)", ([first]) => first?.groups[0] ?? null);
  check("regexpExtract(s, P, 1, '-')", ([first]) => (first && groups.length > 1 ? first.groups[1] : "-"));
  check(`regexpReplace(s, P, '${template}')`, (matches, text) =>
    replaced(text, matches, (match) => groups.map((group) => `<${match.groups[group] ?? ""}`).join("")),
  );
  check("regexpReplace(s, P, '$', 0, 1)", (matches, text) => replaced(text, matches.slice(1, 2), () => "$"));
}

test("generated patterns", async () => {
  const texts = await sample(fc.oneof(textOf(LETTERS, 6), textOf(LETTERS, 50), textOf("aaaaaaaaab/é", 50)), 60);
  expect(texts.length * Math.max(...texts.map(({ length }) => length))).toBeGreaterThan(AUTOMATON_BYTES_MIN);
  const all = await sample(patterns, 120);
  for (const pattern of all) expectMatchesOfLibrary(pattern, texts);
  expect(all.filter((pattern) => tableOf(regexOf(pattern), [0])).length).toBeGreaterThan(0.9 * all.length);
});

test.each(["(?<=a)(b+)", "(a)[ab]{20}b"])("%s has no automaton, and is left to the library", async (pattern) => {
  expect(tableOf(regexOf(`[ab]*${pattern}`), [0])).toBeUndefined();
  expectMatchesOfLibrary(`[ab]*${pattern}`, await sample(textOf("aaabbbé", 60), 60));
});

test.each([
  ["utm_source=([a-z]+)", "utm_source=", true],
  ["a+(bc)d[0-9]", "bcd", false],
  ["(abc|xyz)k", "k", false],
  ["(?i)abc", "", false],
  ["(abc)?d", "d", false],
])("every match of %s holds '%s'", (pattern, text, leads) => {
  expect(requiredText(programOf(regexOf(pattern)))).toEqual({ text, leads });
});

test("patterns, groups and replacements may differ from row to row", async () => {
  const s = [STRING, textOf("ab1é", 30)];
  const p = [STRING, fc.constantFrom("(a+)(b)?", "(\\d)(.)")];
  await expectLike(
    "regexpExtract(s, p, g)",
    { s, p, g: [INT, fc.nat(3)] },
    (text, pattern, group) => {
      const match = new RegExp(pattern).exec(text);
      return match && group < 3 ? (match[group] ?? null) : "";
    },
    300,
  );
  const columns = { s, p, r: [STRING, fc.constantFrom("", "$2$1", "x")], n: [INT, fc.integer({ min: -1, max: 9 })] };
  await expectLike(
    "regexpReplace(s, p, r, n)",
    columns,
    (text, pattern, replacement, from) => {
      const start = Math.max(from, 0);
      return text.slice(0, start) + text.slice(start).replace(new RegExp(pattern, "g"), replacement);
    },
    300,
  );
});
