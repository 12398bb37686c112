// The string kernels against JavaScript's own strings.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { INT, LONG, STRING } from "../../../src/columns/types.ts";
import { resultOf, rowsOf } from "./evaluate.ts";
import { expectLike, sample, textOf } from "./property.ts";

const s = [STRING, fc.oneof(textOf("abAB ,"), textOf("aab ,éÉ京"))];
const wide = [STRING, fc.oneof(s[1], textOf("aZz@[`{é😀ß"))];
const part = [STRING, fc.oneof(textOf("ab,é", 2), textOf("ab", 4))];
const n = [INT, fc.integer({ min: -20, max: 50 })];

function nthIndex(text, needle, nth) {
  let index = -1;
  for (let count = 0; count < nth; count++) {
    index = text.indexOf(needle, index + 1);
    if (index < 0 || needle === "") break;
  }
  return index;
}

const filling = (text, size, filler) => "".padEnd(size - text.length, filler);
const members = (set) => `[${set}]*`;

test.each([
  ["length(s)", { s: wide }, (text) => text.length],
  ["charLength(s)", { s: wide }, (text) => [...text].length],
  ["octetLength(s)", { s: wide }, (text) => Buffer.byteLength(text)],
  ["lower(s)", { s: wide }, (text) => text.toLowerCase()],
  ["upper(s)", { s: wide }, (text) => text.toUpperCase()],
  ["reverse(s)", { s: wide }, (text) => [...text].reverse().join("")],
  ["trim(s)", { s }, (text) => text.trim()],
  ["ltrim(s, p)", { s, p: part }, (text, set) => text.replace(new RegExp(`^${members(set)}`), "")],
  ["rtrim(s, p)", { s, p: part }, (text, set) => text.replace(new RegExp(`${members(set)}$`), "")],
  ["s || p || s", { s: wide, p: part }, (text, other) => text + other + text],
  [
    "substring(s, i, n)",
    { s, i: n, n },
    (text, from, length) => text.slice(Math.max(from - 1, 0), Math.max(from - 1 + length, 0)),
  ],
  ["substr(s, i, n)", { s, i: n, n }, (text, begin, end) => text.slice(begin, end === -1 ? undefined : end)],
  ["right(s, n)", { s, n }, (text, length) => (length > 0 ? text.slice(-length) : "")],
  ["left(s, n) || substr(s, n)", { s: wide, n: [INT, fc.nat(50)] }, (text) => text],
  ["contains(s, p)", { s, p: part }, (text, needle) => text.includes(needle)],
  ["startsWith(s, p)", { s, p: part }, (text, needle) => text.startsWith(needle)],
  ["endsWith(s, p)", { s, p: part }, (text, needle) => text.endsWith(needle)],
  ["strpos(s, p, n)", { s: wide, p: part, n: [INT, fc.nat(3)] }, nthIndex],
  [
    "replace(s, p, r)",
    { s, p: part, r: part },
    (text, needle, other) => (needle ? text.replaceAll(needle, other) : text),
  ],
  [
    "repeat(s, p, n)",
    { s, p: part, n },
    (text, separator, times) => Array(Math.max(times, 0)).fill(text).join(separator),
  ],
  ["lpad(s, n, p)", { s, n, p: part }, (text, size, filler) => filling(text, size, filler) + text],
  ["rpad(s, n, p)", { s, n, p: part }, (text, size, filler) => text + filling(text, size, filler)],
  [
    "CAST(n AS VARCHAR)",
    {
      n: [
        LONG,
        fc.tuple(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(0n, 63n)).map(([word, shift]) => word >> shift),
      ],
    },
    String,
  ],
])("%s", (sql, columns, reference) => expectLike(sql, columns, reference));

test("split and splitPart keep an empty part only at the end", async () => {
  const columns = { s, p: [STRING, fc.constantFrom(",", "ab", "é")] };
  const parts = (text, delimiter) =>
    text ? text.split(delimiter).filter((piece, index, all) => piece || index === all.length - 1) : [];
  await expectLike("split(s, p)", columns, parts);
  await expectLike("split(s, p, 2)", { s: [STRING, textOf("ab,,", 80)], p: [STRING, fc.constant(",")] }, (text) => {
    const [, first, rest] = /^,*([^,]*)(?:,+(.*))?$/.exec(text);
    return text === "" ? [] : [first, rest].filter((piece) => piece !== undefined);
  });
  const index = [INT, fc.integer({ min: -5, max: 5 })];
  await expectLike(
    "splitPart(s, p, i)",
    { ...columns, i: index },
    (text, delimiter, at) => parts(text, delimiter).at(at) ?? "null",
  );
});

function likeByRegex(text, pattern) {
  const wildcards = { "%": ".*", _: "." };
  const source = pattern.replace(/\\(.)|./gsu, (token, escaped) => wildcards[token] ?? RegExp.escape(escaped ?? token));
  return new RegExp(`^${source}$`, "isu").test(text);
}

test.each([
  ["ASCII", "abAB`@", "ab%%B@"],
  ["text without case", "a京タ😀", "A京😀%%"],
  ["letters beyond ASCII", "aéÉσςΣ😀\n", "aÉéσς%%_"],
  ["escapes", "a%_\\", "a%%_\\"],
])("LIKE on %s", async (_, letters, patternLetters) => {
  const texts = [STRING, fc.oneof(textOf(letters, 4), textOf(letters, 70))];
  await expectLike("s LIKE p", { s: texts, p: [STRING, textOf(patternLetters, 7)] }, likeByRegex, 4000);
  for (const pattern of await sample(textOf(patternLetters, 6), 40)) {
    await expectLike(`s LIKE '${pattern}'`, { s: texts }, (text) => likeByRegex(text, pattern), 100);
  }
});

test("LIKE finds long pieces at every offset, and nothing across two rows", () => {
  const piece = "Special-Requests-Are-Long";
  const holding = Array.from({ length: 40 }, (_, offset) => "x".repeat(offset) + piece.toUpperCase());
  const halves = [`${"x".repeat(20)}${piece.slice(0, 20)}`, `${piece.slice(20)}${"x".repeat(20)}`];
  const matches = rowsOf(`s LIKE '%${piece}%'`, { s: [STRING, [...holding, ...halves]] });
  expect(matches).toEqual([...holding.map(() => true), false, false]);
});

test.each(["ab", "^a", "b$", "^a$", "a.b", "a,|B", "É"])("regexpLike with %s", async (pattern) => {
  await expectLike(`regexpLike(s, '${pattern}')`, { s }, (text) => new RegExp(pattern).test(text), 300);
  await expectLike(`regexpLike(s, '${pattern}', 'i')`, { s }, (text) => new RegExp(pattern, "i").test(text), 300);
});

test("regexpReplace", () =>
  expectLike("regexpReplace(s, '(a+)(b?)', '<$2$1>')", { s }, (text) => text.replace(/(a+)(b?)/g, "<$2$1>"), 300));

test("a pattern that would backtrack for ever is answered", () => {
  expect(resultOf("regexpLike(repeat('a', 5000) || '!', '^(a+)+$')")).toBe(false);
});

test("soundex gives the codes in the rules of the US National Archives", () => {
  const names = ["Washington", "Lee", "Gutierrez", "Pfister", "Jackson", "Tymczak", "Ashcraft"];
  expect(rowsOf("soundex(s)", { s: [STRING, names] })).toEqual([
    "W252",
    "L000",
    "G362",
    "P236",
    "J250",
    "T522",
    "A261",
  ]);
});

test.each([
  "repeat('ab', 2000000000)",
  "lpad('a', 2000000000, 'x')",
  "replace(repeat('a', 5000), 'a', repeat('b', 5000))",
  "regexpReplace(repeat('a', 5000), 'a', repeat('b', 5000))",
  "repeat('a', 16000000) || repeat('b', 1000000)",
  "prefixes(repeat('a', 100000), 100000, repeat('b', 100000))",
])("%s is refused", (sql) => expect(() => resultOf(sql)).toThrow("more than 16777216 bytes"));

test.each([
  ["regexpLike('a', '(')", "Bad regular expression"],
  ["regexpLike('a', 'a(?=b)')", "Lookaheads"],
  ["regexpReplace('a', 'a', '$1')", "no group 1"],
  ["'a' LIKE 'a' ESCAPE 'xy'", "one character"],
  ["lower(ARRAY[1])", "lower cannot take (INT ARRAY). Call it as lower(text STRING)."],
  ["groovy('{}', 'x')", "not supported"],
  ["ST_Point(1, 2)", "geospatial"],
])("%s is an error", (sql, message) => expect(() => resultOf(sql)).toThrow(message));

test("every letter changes case as the runtime's does", () => {
  const codePoints = [...Array(0x20000).keys()].filter((codePoint) => codePoint < 0xd800 || codePoint > 0xdfff);
  const texts = codePoints.map((codePoint) => `${"é".repeat(codePoint % 9)}${String.fromCodePoint(codePoint)}Ab`);
  expect(rowsOf("lower(s)", { s: [STRING, texts] }).join()).toBe(texts.map((text) => text.toLowerCase()).join());
  expect(rowsOf("upper(s)", { s: [STRING, texts] }).join()).toBe(texts.map((text) => text.toUpperCase()).join());
});

test("substringIndex", () => {
  const columns = { s, p: [STRING, fc.constantFrom(",", "aa", "é", "")], n: [INT, fc.integer({ min: -4, max: 4 })] };
  return expectLike("substringIndex(s, p, n)", columns, (text, delimiter, count) => {
    const pieces = delimiter === "" ? [] : text.split(delimiter);
    return (count < 0 ? pieces.slice(count) : pieces.slice(0, count)).join(delimiter);
  });
});

test("codepoint", () => expectLike("codepoint(s)", { s: wide }, (text) => text.codePointAt(0) ?? 0));

test("texts are read as truth values, or tried as numbers", async () => {
  const words = [
    STRING,
    fc.constantFrom("true", "false", "1", "0", " TRUE", "falsy", "", "12", "-7", "1x", "9999999999"),
  ];
  await expectLike("CAST(s AS BOOLEAN)", { s: words }, (text) => ["true", "1", " TRUE"].includes(text), 100);
  await expectLike("TRY_CAST(s AS INT)", { s: words }, (text) => (/^-?\d\d?$/.test(text) ? Number(text) : null), 100);
});
