// The formats in which `solera query` prints a result.
import { expect, test } from "bun:test";
import { formatterFor } from "../../src/cli/formats.ts";

async function format(flags, types, rows) {
  const columns = types.map((column) => column.split(" ")).map(([name, type]) => ({ name, type }));
  const formatter = await formatterFor(flags);
  return rows.map((row) => formatter.rows(columns, [row])).join("") + formatter.end(columns);
}

const COLUMNS = ["id LONG", "name STRING", "ids LONG_ARRAY"];
const ROWS = [
  ["9223372036854775807", '"a, \\"b\\""', "[9007199254740993,1]"],
  ["-1", '""', "null"],
];

test("a table aligns numbers to the right", async () => {
  expect((await format({ format: "table" }, COLUMNS, ROWS)).split("\n")).toEqual([
    "                 id  name    ids",
    "-------------------  ------  --------------------",
    '9223372036854775807  a, "b"  [9007199254740993,1]',
    "                 -1          NULL",
    "(2 rows)",
    "",
  ]);
});

test("a table spells out what a terminal would act on", async () => {
  const text = await format({ format: "table" }, ["\u001bc STRING"], [[JSON.stringify("\u001b[2J\u009b\r\n\u202e")]]);
  expect(text).toStartWith("\\u001bc\n");
  expect(text).toContain("\\u001b[2J\\u009b\\r\\n\\u202e\n");
});

test("a table counts wide characters twice", async () => {
  const text = await format({ format: "table" }, ["a STRING", "b INT"], [['"東京"', "1"]]);
  expect(text).toBe("a     b\n----  -\n東京  1\n(1 row)\n");
});

test("a long table has one header and every row", async () => {
  const numbers = Array.from({ length: 2500 }, (_, index) => String(index));
  const text = await format(
    { format: "table" },
    ["n INT"],
    numbers.map((number) => [number]),
  );
  expect(text.trim().split(/\s*\n\s*/)).toEqual(["n", "---", ...numbers, "(2,500 rows)"]);
});

test("CSV tells empty text from NULL", async () => {
  expect(await format({ format: "csv" }, COLUMNS, ROWS)).toBe(
    'id,name,ids\n9223372036854775807,"a, ""b""","[9007199254740993,1]"\n-1,"",\n',
  );
});

test("CSV keeps text from running as a formula, unless told not to", async () => {
  const rows = [
    ['"=1+1"', "-1.0E7"],
    ['"-5"', '"-Infinity"'],
  ];
  const columns = ["a STRING", "b DOUBLE"];
  expect(await format({ format: "csv" }, columns, rows)).toBe("a,b\n'=1+1,-1.0E7\n-5,-Infinity\n");
  expect(await format({ format: "csv", verbatim: true }, columns, rows)).toBe("a,b\n=1+1,-1.0E7\n-5,-Infinity\n");
});

test("JSON has an object for each row", async () => {
  expect(await format({ format: "json" }, COLUMNS, ROWS)).toBe(
    '[\n{"id":9223372036854775807,"name":"a, \\"b\\"","ids":[9007199254740993,1]},\n{"id":-1,"name":"","ids":null}\n]\n',
  );
});

test("JSON loses no column to a repeated name", async () => {
  const text = await format({ format: "json" }, ["a INT", "a INT", "a_2 INT"], [["1", "2", "3"]]);
  expect(JSON.parse(text)).toEqual([{ a: 1, a_3: 2, a_2: 3 }]);
});

test.each([
  ["table", "a\n-\n(0 rows)\n"],
  ["csv", "a\n"],
  ["json", "[]\n"],
])("an empty result as %s", async (name, expected) => {
  expect(await format({ format: name }, ["a INT"], [])).toBe(expected);
});
