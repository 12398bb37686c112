import { expect, test } from "bun:test";
import { gzipSync, zstdCompressSync } from "node:zlib";
import * as fc from "fast-check";
import Papa from "papaparse";
import { useDataFolder } from "../support/stored.ts";

const place = useDataFolder();
const at = (iso) => BigInt(Date.parse(iso));

const CLEAN = 'id,full_name,amount,day\n1,"Lee, Ann",1234.5,2026-03-14\n2,Zoë,-0.25,2026-04-03\n';
const EXPECTED = {
  columns: ["id LONG", "full_name STRING", "amount DOUBLE", "day TIMESTAMP"],
  rows: [
    [1n, "Lee, Ann", 1234.5, at("2026-03-14")],
    [2n, "Zoë", -0.25, at("2026-04-03")],
  ],
};

test.each(
  [
    ["nothing odd", CLEAN],
    ["a byte order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
    ["CR", CLEAN.replaceAll("\n", "\r")],
    ["no last line end", CLEAN.trimEnd()],
    ["empty rows", CLEAN.replaceAll("\n", "\n\n , ,,\n")],
    ["a title", `Sales report\nMade by,Ann\n\n${CLEAN}`],
    ["a padded title", `Sales report,,,\n,,,\n${CLEAN}`],
    ["a delimiter after each row", CLEAN.replaceAll("\n", ",\n")],
    ["spaces", 'id , full name, amount, day\n1, "Lee, Ann" , 1234.5, 2026-03-14\n2, Zoë ,-0.25,2026-04-03\n'],
    ["tabs", "id\tfull_name\tamount\tday\n1\tLee, Ann\t1,234.5\t3/14/2026\n2\tZoë\t−0.25\t4/3/2026\n"],
    ["bars", "id|full_name|amount|day\n1|Lee, Ann|1234.50|14 Mar 2026\n2|Zoë|(0.25)|3 April 2026\n"],
    ["German habits", "sep=;\nid;full_name;amount;day\n1;Lee, Ann;1.234,5;14.03.2026\n2;Zoë;-0,25;03.04.2026\n"],
    ["gzip", gzipSync(CLEAN)],
    ["zstd", zstdCompressSync(CLEAN)],
    ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le"), { encoding: "utf-16le" }],
    ["Windows-1252", Buffer.from(CLEAN, "latin1"), { encoding: "windows-1252" }],
    ["totals", `${CLEAN}Total,,1234.25,\n\n`, { footerRows: "1" }],
    ["comments", `# a "remark\n${CLEAN.replace("\n2", '\n#,"b\n2')}`, { commentMarker: "#" }],
    ["no header", CLEAN.slice(CLEAN.indexOf("\n") + 1), { header: "id,full_name,amount,day" }],
  ].map(([name, content, options = {}]) => [name, content, options]),
)("a file with %s gives the same table", async (_name, content, options) => {
  expect(await place.imported("sales.csv", content, options)).toMatchObject(EXPECTED);
  expect(place.files("temporary")).toEqual([]);

  place.createTable({ ID: "LONG", FullName: "STRING", amount: "DOUBLE", day: "TIMESTAMP" });
  await place.load("sales.csv", content, options);
  expect(place.rows()).toEqual(EXPECTED.rows);
});

test.each([
  ["a,b\nx,03/04/2026\n", /row 2, column b: .*dateOrder/],
  ['a,b\nx,"1,234"\n', /row 2, column b: .*decimalSeparator/],
  ["a;b\nx;1.234\n", /row 2, column b: .*decimalSeparator/],
  ["x,1.5\ny,2.5\n", /row 1: .*header=/],
  ["a,b\nx,1\nTotal,1\n", /footerRows=1/],
  ['a,b\n"x\ny",1\nz\nw,2\n', /row 4: it has 1 cell, but the header has 2/],
  ["a,b\nx,1\ny,2\nz,3,4\n", /row 4: it has 3 cells/],
  ['a,b\nx,1\n"y,2\nz,3\n', /row 3: a quoted cell is never closed/],
  ['a,b\nx,1\n"y"z",2\n', /row 3: .*not doubled/],
  [gzipSync(CLEAN).subarray(0, -12), /Cannot read f.csv/],
  ["", /f.csv is empty/],
])("%j is refused with its cause", async (content, message) => {
  await expect(place.imported("f.csv", content)).rejects.toThrow(message);
  expect(place.catalog.schemaNames()).toEqual([]);
});

test.each([
  [["1", "", "NULL", "-3"], "LONG", [1n, null, null, -3n]],
  [["1", "007"], "STRING", ["1", "007"]],
  [["+4930123456"], "STRING", ["+4930123456"]],
  [["192.168.100.200"], "STRING", ["192.168.100.200"]],
  [["1234567890123456789"], "LONG", [1234567890123456789n]],
  [["1", "9999999999999999999"], "BIG_DECIMAL", ["1", "9999999999999999999"]],
  [["0.5", "9007199254740993"], "BIG_DECIMAL", ["0.5", "9007199254740993"]],
  [["0.30000000000000004", "1e-3", "1.234", "NaN"], "DOUBLE", [0.1 + 0.2, 0.001, 1.234, Number.NaN]],
  [["TRUE", "no"], "BOOLEAN", [true, false]],
  [["1.2.10"], "STRING", ["1.2.10"]],
  [["2026-01-01 00:00:00.000001"], "TIMESTAMP", [BigInt(Date.UTC(2026, 0))]],
])("a column of %j is %s", async (cells, type, values) => {
  const { columns, rows } = await place.imported("f.csv", `k,c\n${cells.map((cell) => `k,${cell}\n`).join("")}`);
  expect(columns[1]).toBe(`c ${type}`);
  expect(rows.map(([, value]) => value)).toEqual(values);
});

test("a late text value makes the column text, with a note", async () => {
  const { columns, rows, notes } = await place.imported("f.csv", `n\n${"1.50\n".repeat(100_000)}n/a\n`);
  expect([columns, rows[0], rows.at(-1)]).toEqual([["n STRING"], ["1.50"], ["n/a"]]);
  expect(notes).toEqual(['n is text, as "n/a" in row 100002 does not read as its other values do.']);
});

test("a column that only looks like numbers gets a note, and plain text gets none", async () => {
  const { notes } = await place.imported("f.csv", "weight,price,name\nkg,$1.50,Ann\n3,$2,Bob\n");
  expect(notes).toEqual([
    'weight is text, as "kg" in row 2 does not read as its other values do.',
    'price is text, as "$1.50" in row 2 has a unit.',
  ]);
});

test("repeated and missing names are told apart", async () => {
  const { columns, rows } = await place.imported("f.csv", ",a,a,a b,a_b,A\nu,v,w,x,y,z\n");
  expect(columns.map((column) => column.slice(0, -7))).toEqual(["column_1", "a", "a_2", "a b", "a_b", "A"]);
  expect(rows).toEqual([[..."uvwxyz"]]);
});

test("Pinot's reader options are followed", async () => {
  place.createTable({ s: "STRING", list: { dataType: "INT", singleValueField: false } });
  await place.load("a.csv", "s,list\na;b,1;;2\n");
  const options = { delimiter: ":", quoteCharacter: "'", escapeCharacter: "\\", multiValueDelimiter: "/" };
  await place.load("b.csv", "x:y\n'it\\'s: ok':3/4\n", { ...options, header: "s:list", skipHeader: "true" });
  await place.load("c.csv", "s,list\n pad ,-\nshort\n", {
    ignoreSurroundingSpaces: "false",
    nullStringValue: "-",
    allowShortRows: "true",
  });
  expect(place.rows()).toEqual([
    ["a;b", [1, 2]],
    ["it's: ok", [3, 4]],
    [" pad ", null],
    ["short", null],
  ]);
  await expect(place.load("d.csv", "s\nx\n", { delimeter: ";" })).rejects.toThrow("no reader option delimeter");
});

test("the semicolons of multi-value cells are not taken for the delimiter", async () => {
  place.createTable({ id: "STRING", tags: { dataType: "STRING", singleValueField: false } });
  await place.load("a.csv", "tags\na;b\nc;d\n");
  await place.load("b.csv", "x,e;f\n", { header: "id,tags" });
  expect(place.rows()).toEqual([
    [null, ["a", "b"]],
    [null, ["c", "d"]],
    ["x", ["e", "f"]],
  ]);
});

test("any text survives quoting, wherever the chunks end", async () => {
  const cells = fc.string({ unit: fc.constantFrom(..."ab é😀,;\"'\n\r\t\\"), minLength: 1, maxLength: 12 });
  const rows = await fc.sample(fc.tuple(cells, cells, cells), { seed: 7, numRuns: 20_000 });
  const written = (cell) =>
    /^[^\s"]([^,\n]*[^\s,])?$/.test(cell) && cell[0] !== "," ? cell : `"${cell.replaceAll('"', '""')}"`;
  place.createTable({ a: "STRING", b: "STRING", c: "STRING" });
  await place.load(
    "f.csv",
    `a,b,c\r\n${rows.map((row, index) => `${row.map(written).join(index % 9 ? "," : ", ")}\r\n`).join("")}`,
  );
  expect(place.rows()).toEqual(rows);
});

const ACCENTED = "name,price\nZoë,5 €\n“José”,ñ\n";
const WINDOWS_1252 = Buffer.from("name,price\nZo\xeb,5 \x80\n\x93Jos\xe9\x94,\xf1\n", "latin1");

test.each([
  ["UTF-16LE", Buffer.from(`\ufeff${ACCENTED}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${ACCENTED}`, "utf16le").swap16()],
  ["Windows-1252", WINDOWS_1252],
])("%s gives the same table as UTF-8, with no option", async (_, content) => {
  const { columns, rows } = await place.imported("clean.csv", ACCENTED);
  expect(await place.imported("f.csv", content)).toMatchObject({ columns, rows });
});

test("an accent far into a file is decoded, with a note, and damaged UTF-8 is refused", async () => {
  const { rows, notes } = await place.imported("f.csv", Buffer.from(`s\n${"plain\n".repeat(99_000)}café\n`, "latin1"));
  expect([rows.at(-1), notes[0]]).toEqual([["café"], expect.stringContaining("read as Windows-1252")]);
  expect((await place.imported("f.csv", `s\n${"€€€\n".repeat(99_000)}`)).notes).toEqual([]);
  const damaged = Buffer.concat([Buffer.from(`s\n${"café\n".repeat(50)}`), Buffer.of(0xff)]);
  await expect(place.imported("f.csv", damaged)).rejects.toThrow("bytes that are not text");
});

test("a row of units is neither dropped nor kept unasked", async () => {
  const content = "item,mass,cost\n,kg,$\nbolt,0.5,2\n";
  await expect(place.imported("f.csv", content)).rejects.toThrow("Row 2 looks like units");
  expect((await place.imported("f.csv", content, { unitRows: "1" })).rows).toEqual([["bolt", 0.5, 2n]]);
  expect((await place.imported("f.csv", content, { unitRows: "0" })).rows).toHaveLength(2);
});

test("a column of nothing but NO stays text", async () => {
  expect((await place.imported("f.csv", "country,paid\nNO,NO\nNO,YES\n")).rows).toEqual([
    ["NO", false],
    ["NO", true],
  ]);
});

test("a multi-value cell may be a JSON array", async () => {
  const list = (dataType) => ({ dataType, singleValueField: false });
  place.createTable({ tags: list("STRING"), ids: list("LONG") });
  await place.load("f.csv", 'tags,ids\n"[""a;b"",null]","[9007199254740993, 2]"\n[x];[y],1;2\n[],[]\n');
  expect(place.rows()).toEqual([
    [
      ["a;b", null],
      [9007199254740993n, 2n],
    ],
    [
      ["[x]", "[y]"],
      [1n, 2n],
    ],
    [[], []],
  ]);
});

test("a note names the file's columns that neither the table nor its transforms use", async () => {
  const transformConfigs = [{ columnName: "twice", transformFunction: "unit_price * 2" }];
  place.createTable({ n: "INT", twice: "INT" }, { ingestionConfig: { transformConfigs } });
  const { notes } = await place.load("f.csv", "N,Unit Price,remarks\n1,2,late\n");
  expect(notes).toEqual(["f.csv has columns that t lacks, which were left out: remarks."]);
});

test("the delimiter is found where the first rows are long", async () => {
  const long = "x".repeat(200_000);
  expect((await place.imported("f.csv", `a;b\n"${long}";1\n${long};2\n`)).rows).toEqual([
    [long, 1n],
    [long, 2n],
  ]);
});

test("an escape character escapes the quote and itself", async () => {
  const content = 's,n\n"a\\"b\\\\",1\n"c\\d",2';
  expect((await place.imported("f.csv", content, { escapeCharacter: "\\" })).rows).toEqual([
    ['a"b\\', 1n],
    ["c\\d", 2n],
  ]);
});

test("the quick ways for arrays, JSON and times give what the general way gives", async () => {
  const list = (dataType) => ({ dataType, singleValueField: false });
  const columns = { s: list("STRING"), i: list("INT"), l: list("LONG"), f: list("FLOAT"), j: "JSON", t: "TIMESTAMP" };
  const joined = (...items) => fc.array(fc.constantFrom(...items), { maxLength: 4 }).map((cell) => cell.join(";"));
  const row = fc.tuple(
    joined("a", "", " b ", "é", "\u00a0c", "null", "NULL", "\\N", "[x]", '["y"]', "Nice"),
    joined("0", "-0", "-7", "", " 3", "2147483647", "-2147483648", "4.0"),
    joined("-1", "4294967296", "-4294967297", "999999999999999", "9007199254740993", "NULL"),
    joined("0.1", "-0", "1e3", "NaN", "16777217"),
    fc.constantFrom('{"a":1}', '{"a": 1}', "word", '"word"', "", " ", "[1,2]"),
    fc.constantFrom(...["", ".0", ".5", ".25", ".125", ".5Z"].map((end) => `2026-03-14 10:30:00${end}`)),
  );
  const lines = (await fc.sample(row, { seed: 3, numRuns: 2000 })).map((cells) => Papa.unparse([cells]));
  const content = `s,i,l,f,j,t\n${lines.join("\n")}`;
  place.createTable(columns);
  await place.load("f.csv", content);
  const quick = place.rows();
  place.remove();
  place.create();
  place.createTable(columns, { ingestionConfig: { continueOnError: true } });
  await place.load("f.csv", content);
  expect(quick).toHaveLength(2000);
  expect(quick).toEqual(place.rows());
});
