// Reading JSON at a path, by the kernel and by the path library.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { STRING } from "../../../src/columns/types.ts";
import { resultOf, rowsOf } from "../scalar/evaluate.ts";
import { sample, textOf } from "../scalar/property.ts";

const key = fc.constantFrom("a", "b", "ab", "a long key, with a comma", 'q"');
const leaf = fc.oneof(
  fc.integer(),
  fc.integer().map((units) => units / 1000),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
  fc.constantFrom(true, false, null),
  textOf('ab é"\\{[,]}', 20),
);
const nested = (inner) => fc.oneof(leaf, fc.array(inner, { maxLength: 3 }), fc.dictionary(key, inner, { minKeys: 2 }));
const documents = await sample(fc.dictionary(key, nested(nested(leaf)), { minKeys: 2 }), 2000);
const texts = documents.map((document, index) => JSON.stringify(document, null, index % 2));

const child = (parent, step) =>
  typeof parent === "object" && Array.isArray(parent) === (typeof step === "number") ? parent?.[step] : undefined;
const asText = (value) => (value === null || typeof value === "string" ? value : JSON.stringify(value));

function valueAt(text, steps) {
  return steps.reduce(child, JSON.parse(text)) ?? null;
}

test.each([
  ["$.a", ["a"]],
  ["$.ab.b", ["ab", "b"]],
  ["$.b[1]", ["b", 1]],
  ["b.[0].a", ["b", 0, "a"]],
  ['$["a long key, with a comma"][2]', ["a long key, with a comma", 2]],
])("%s agrees with JSON.parse", (path, steps) => {
  const read = (name) => rowsOf(`${name}(j, '${path}')`, { j: [STRING, texts] });
  const values = texts.map((text) => valueAt(text, steps));
  const asNumber = (value) => (typeof value === "number" || typeof value === "boolean" ? Number(value) : null);
  const asLong = (value) => (value === null || Math.abs(value) >= 2 ** 63 ? null : Math.trunc(value) + 0);
  expect(values.filter((value) => value !== null).length).toBeGreaterThan(20);
  expect(read("jsonPathString")).toEqual(values.map(asText));
  expect(read("jsonPathDouble")).toEqual(values.map(asNumber));
  expect(read("jsonPathLong").map((value) => (value === null ? null : Number(value)))).toEqual(
    values.map(asNumber).map(asLong),
  );
});

test("a document that is cut short never gives a value that is cut short", () => {
  const whole = '{"b": ["x\\"", {"a": 1}], "a": 12345, "c": "text"}';
  const cuts = Array.from(whole, (_, length) => whole.slice(0, length));
  expect(new Set(rowsOf("jsonPathLong(j, '$.a')", { j: [STRING, cuts] }))).toEqual(new Set([null, 12345n]));
  expect(new Set(rowsOf("jsonPathString(j, '$.c')", { j: [STRING, cuts] }))).toEqual(new Set([null, "text"]));
});

test.each([
  [`jsonExtractScalar('{"a": [-9223372036854775807]}', '$.a[*]', 'LONG_ARRAY')`, [-9223372036854775807n]],
  [`jsonExtractScalar('{"a": 0.12345678901234567890123}', '$.a', 'BIG_DECIMAL')`, "0.12345678901234567890123"],
  [`jsonExtractScalar('{"a": [1, null]}', '$.a', 'INT_ARRAY', -1)`, [1, -1]],
  [`jsonExtractScalar('{"a": true}', '$.a', 'BOOLEAN')`, true],
  [`jsonExtractScalar('{"a": [1, 2]}', '$.a.length()', 'INT')`, 2],
  [`jsonExtractScalar('{"a": [1, 2]}', '$.a[-1]', 'INT')`, 2],
  [`jsonExtractScalar('{"\\u0061": 3}', '$.a', 'INT')`, 3],
  [`jsonExtractScalar('no', '$.a', 'INT', 'null')`, null],
  [`jsonPathString('{"a": {"n": 9007199254740993, "x": 1.0}}', '$.a')`, '{"n":9007199254740993,"x":1.0}'],
  [`jsonPathString('{"@a-1": {"2": 5}}', '$.@a-1.2')`, "5"],
  [`jsonPathString('{}', '$.constructor')`, null],
  [`jsonPathArray('[{"s": "ab"}, {"s": "b"}]', '$[?match(@.s, "a.")].s')`, ["ab"]],
  [`jsonExtractKey('{"a": {"b": 1}}', '$..**', 'dotNotation=true; maxDepth=2')`, ["a", "a.b"]],
  ["jsonFormat(ARRAY[9007199254740993])", "[9007199254740993]"],
])("%s", (sql, expected) => expect(resultOf(sql)).toEqual(expected));

test("a document that nests too deeply to be shown is refused", () => {
  const deep = `{"a": ${"[".repeat(200_000)}${"]".repeat(200_000)}}`;
  expect(() => rowsOf("jsonPathString(j, '$.a')", { j: [STRING, [deep]] })).toThrow("nests too deeply");
});

test.each([
  [`jsonExtractScalar('{}', '$.a', 'INT')`, "no value at $.a"],
  [`jsonExtractScalar('{"a": "x"}', '$.a', 'INT', 0)`, "Cannot cast"],
  [`jsonExtractScalar('{}', '$[', 'INT')`, "JSON path"],
])("%s fails", (sql, phrase) => expect(() => resultOf(sql)).toThrow(phrase));

test.each([
  ["$.a", ["a"], undefined],
  ["$.b[*]", ["b"], []],
  ["$.a[*].b", ["a"], ["b"]],
  ["$.ab[*][0]", ["ab"], [0]],
])("the elements at %s agree with JSON.parse", (path, steps, inner) => {
  const elementsOf = (text) => {
    const value = valueAt(text, steps);
    if (value === null) return [];
    if (!inner) return Array.isArray(value) ? value : [value];
    const items = typeof value === "object" ? Object.values(value) : [];
    return items.map((item) => inner.reduce(child, item)).filter((item) => item !== undefined);
  };
  const expected = texts.map((text) => elementsOf(text).map((item) => asText(item) ?? "none"));
  expect(expected.flat().length).toBeGreaterThan(20);
  expect(rowsOf(`jsonExtractScalar(j, '${path}', 'STRING_ARRAY', 'none')`, { j: [STRING, texts] })).toEqual(expected);
});

test("elements keep every digit, and are listed however many there are", () => {
  const numbers = Array.from({ length: 100 }, (_, index) => (-3n) ** BigInt(index % 40));
  const read = (type, ...rows) => rowsOf(`jsonExtractScalar(j, '$.a', '${type}')`, { j: [STRING, rows] });
  expect(read("LONG_ARRAY", `{"a": [${numbers}]}`, null, '{"a": [ ]}', '{"a": [1, 2')).toEqual([numbers, null, [], []]);
  expect(read("INT_ARRAY", '{"a": [1, null, "2"]}')).toEqual([[1, null, 2]]);
  expect(() => read("INT_ARRAY", '{"a": [5000000000]}')).toThrow();
});
