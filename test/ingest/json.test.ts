import { expect, test } from "bun:test";
import { useDataFolder } from "../support/stored.ts";

const place = useDataFolder();

const FIRST = '{"id": 9007199254740993, "at": "2026-03-14T10:30:00Z", "tags": ["a", "}\\""], "zip": "01234"}';
const SECOND = '{"id": 2, "price": 10.0, "geo": {"n": 12345678901234567890}, "constructor": true}';

test.each([
  ["lines", `${FIRST}\n\n${SECOND}\n`],
  ["an array", `\ufeff [${FIRST},${SECOND}]\r\n`],
  ["a run of indented objects", `${FIRST}${SECOND}`.replaceAll(", ", ",\n").replaceAll(": ", ":\n")],
])("%s give the same table", async (_name, content) => {
  expect(await place.imported("events", content)).toEqual({
    columns: [
      "id LONG",
      "at TIMESTAMP",
      "tags STRING ARRAY",
      "zip STRING",
      "price DOUBLE",
      "geo JSON",
      "constructor BOOLEAN",
    ],
    rows: [
      [9007199254740993n, BigInt(Date.parse("2026-03-14T10:30:00Z")), ["a", '}"'], "01234", null, null, null],
      [2n, null, null, null, 10, '{"n":12345678901234567890}', true],
    ],
    notes: [],
  });
});

test.each([
  ['{"a": 1}\n{"a": 2\n{"a": 3}\n', /row 2: this is not a JSON record/],
  ['{"a": 1}\n{"a": "cut', /row 2: this is not a JSON record/],
  ["[1, 2]", /row 1: .*expected an object/],
  ['[{"a": 1},', /does not end with \]/],
  [`{"a": ${"[".repeat(600)}${"]".repeat(600)}}`, /nests more than 512 deep/],
])("%#: a malformed file is refused", async (content, message) => {
  await expect(place.imported("f.json", content)).rejects.toThrow(message);
});

test("a map column takes an object", async () => {
  const childFieldSpecs = { key: { dataType: "STRING" }, value: { dataType: "LONG" } };
  place.createTable({ m: { dataType: "MAP", childFieldSpecs } });
  await place.load("f.json", '{"m": {"a": 1, "b": null}}');
  expect([...place.rows()[0][0]]).toEqual([
    ["a", 1n],
    ["b", null],
  ]);
});

test("complexTypeConfig flattens objects and unnests arrays", async () => {
  const complexTypeConfig = { fieldsToUnnest: ["order.items"], prefixesToRename: { "order.": "" } };
  place.createTable({ id: "INT", "items.sku": "STRING", log: "STRING" }, { ingestionConfig: { complexTypeConfig } });
  const records = [
    { order: { id: 1, items: [{ sku: "a" }, { sku: "b" }] }, log: [{ n: 1 }] },
    { order: { id: 2, items: [] } },
  ];
  await place.load("f.json", JSON.stringify(records));
  expect(place.rows()).toEqual([
    [1, "a", '[{"n":1}]'],
    [1, "b", '[{"n":1}]'],
    [2, null, null],
  ]);
});

test("arrays of text keep wide characters, empty and missing elements, and long ones", async () => {
  const lists = [
    ["é€😀", "", null, "z"],
    ["a\ud800", "b"],
    ["é".repeat(40_000), "c"],
  ];
  const { rows } = await place.imported("f.json", JSON.stringify(lists.map((list) => ({ list }))));
  expect(rows).toEqual(lists.map((list) => [list.map((text) => text?.toWellFormed() ?? null)]));
});
