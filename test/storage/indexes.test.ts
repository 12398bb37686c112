// An index must give the rows that a plain filter does, and read few others.
import { afterAll, expect, test } from "bun:test";
import * as fc from "fast-check";
import { hashBytes, viewOf } from "../../src/storage/buffers/distinct-values.ts";
import { candidateRows } from "../../src/storage/indexes/lookup.ts";
import { openSegment } from "../../src/storage/segment.ts";
import { TestDatabase } from "../support/database.ts";

const ROW_COUNT = 60_000;
const COLUMNS = "id INT, wide LONG, price DOUBLE, ratio DOUBLE, amount BIG_DECIMAL, tag STRING, token STRING";
const NAMES = COLUMNS.split(", ").map((column) => column.split(" ")[0]);

const rows = Array.from({ length: ROW_COUNT }, (_, id) => {
  const key = (id * 7919) % 20_011;
  if (id % 11 === 5) return [id, null, null, null, null, null, null];
  const wide = (BigInt(key) - 10_000n) * 900_000_000_000_007n;
  const amount = id < 25_000 ? String(key) : `${key}.5`;
  return [id, wide, (key - 10_000) / 100, (key - 10_000) / 7, amount, `tag${key % 5000}`, `é${(id * 31) % 59_999}`];
});

const database = new TestDatabase();
afterAll(() => database.close());
const addTable = (name, tableIndexConfig) =>
  database.addTable(name, COLUMNS, rows, { segmentRows: 25_000, tableIndexConfig });
addTable("inverted", { invertedIndexColumns: NAMES });
addTable("ranged", { rangeIndexColumns: NAMES });
addTable("bloom", { bloomFilterColumns: NAMES });
for (const name of NAMES.slice(1)) addTable(`by_${name}`, { sortedColumn: [name] });

const literal = (value, name) => (name === "tag" || name === "token" ? `'${value}'` : `(${value})`);
const comparable = (value, name) => (name === "amount" ? Number(value) : value);

async function plan(sql, options) {
  return (await database.query(sql, options)).rows[0][1];
}

test.each(NAMES.slice(1))("lookups on %s give the rows that match", async (name) => {
  const column = NAMES.indexOf(name);
  const values = [...new Set(rows.map((row) => row[column]).filter((value) => value !== null))];
  values.sort((left, right) => (comparable(left, name) < comparable(right, name) ? -1 : 1));
  const position = fc.oneof(fc.nat(values.length - 1), fc.constantFrom(0, values.length - 1));
  const property = fc.asyncProperty(fc.array(position, { minLength: 1, maxLength: 5 }), async (positions) => {
    const listed = positions.map((index) => values[index]);
    const span = values.slice(positions[0], positions[0] + 9);
    const cases = [
      [`${name} IN (${listed.map((value) => literal(value, name))})`, listed],
      [`${name} BETWEEN ${literal(span[0], name)} AND ${literal(span.at(-1), name)}`, span],
    ];
    for (const [condition, wanted] of cases) {
      const expected = rows.filter((row) => row[0] % 3 > 0 && wanted.includes(row[column])).map(([id]) => [id]);
      for (const table of ["inverted", "ranged", "bloom", `by_${name}`]) {
        const result = await database.query(`SELECT id FROM ${table} WHERE ${condition} AND id % 3 > 0 ORDER BY id`);
        expect(result.rows.map(([id]) => [Number(id)])).toEqual(expected);
      }
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 12 });
});

test.each([
  ["inverted", "price = 1.5", "inverted index on price"],
  ["inverted", "token IN ('é31', 'none')", "inverted index on token"],
  ["inverted", "tag IN ('tag1', 'tag4000')", "inverted index on tag"],
  ["inverted", "ratio IN (1.0, -0.0, 2.0)", "inverted index on ratio"],
  ["ranged", "amount BETWEEN 10 AND 12", "range index on amount"],
  ["by_tag", "tag = 'tag77'", "sorted index on tag"],
  ["bloom", "token = 'none'", "bloom index on token"],
])("%s answers %s by index, unless told not to", async (table, condition, note) => {
  const sql = `EXPLAIN ANALYZE SELECT id FROM ${table} WHERE ${condition}`;
  expect(await plan(sql)).toContain(note);
  expect(await plan(sql)).toMatch(/[23] of its segments by index/);
  const [kind, , , column] = note.split(" ");
  for (const skipIndexes of ["all", `other=range&${column}=fst,${kind}`]) {
    expect(await plan(sql, { skipIndexes })).not.toContain("index");
  }
});

test("a condition that most rows pass is scanned", async () => {
  expect(await plan("EXPLAIN ANALYZE SELECT id FROM ranged WHERE price > -50")).not.toContain("by index");
});

test("a join's keys are looked up", async () => {
  database.addTable("few", "id INT", [[3], [30_000], [59_000]]);
  const sql = "SELECT inverted.tag FROM inverted JOIN few ON inverted.id = few.id ORDER BY few.id";
  expect((await database.query(sql)).rows).toEqual([3, 30_000, 59_000].map((id) => [rows[id][5]]));
  expect(await plan(`EXPLAIN ANALYZE ${sql}`)).toContain("3 of its segments by index");
});

test("a Bloom filter passes every key that is there, and few others", () => {
  const segment = openSegment(database.catalog.snapshot().tables.get("bloom").segments[0].path);
  const mayHave = (text) =>
    !candidateRows(segment, [{ column: "token", kinds: ["bloom"], texts: [Buffer.from(text)] }]);
  expect(rows.slice(0, 25_000).every((row) => row[6] === null || mayHave(row[6]))).toBe(true);
  expect(rows.filter(([id]) => mayHave(`absent${id}`)).length / ROW_COUNT).toBeLessThan(0.01);
});

test("texts that share a hash are told apart", async () => {
  const seen = new Map();
  let pair = null;
  for (let number = 0; !pair; number++) {
    const bytes = Buffer.from(`key-${number * 7919}`);
    const hash = hashBytes(viewOf(bytes), 0, bytes.length);
    if (seen.has(hash)) pair = [seen.get(hash), String(bytes)];
    seen.set(hash, String(bytes));
  }
  const texts = [...pair, ...Array.from({ length: 5000 }, (_, index) => `other${index}`)].map((text) => [text]);
  database.addTable("twins", "k STRING", texts, { tableIndexConfig: { invertedIndexColumns: ["k"] } });
  expect((await database.query(`SELECT k FROM twins WHERE k = '${pair[1]}'`)).rows).toEqual([[pair[1]]]);
});
