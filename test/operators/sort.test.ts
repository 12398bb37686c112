import { afterAll, expect, test } from "bun:test";
import { EvenRandom, openOrderedRows } from "./ordered-rows.ts";

const { database, expectSameRows } = await openOrderedRows(3000);
afterAll(() => database.close());

const KEYS = "few skewed same missing wide amount price flag colour label upper(label) id%7 -id".split(" ");
const DIRECTIONS = ["", "DESC", "NULLS FIRST", "DESC NULLS LAST"];
const LIMITS = [
  "",
  "",
  "LIMIT 1",
  "LIMIT 7",
  "LIMIT 30 OFFSET 100",
  "LIMIT 2000",
  "OFFSET 2990",
  "LIMIT 5 OFFSET 4000",
];

test("random keys, directions and limits give DuckDB's order", async () => {
  const random = new EvenRandom("keys");
  for (let run = 0; run < 80; run++) {
    const keys = Array.from({ length: 1 + random.below(3) }, () => random.pick(KEYS));
    const order = keys.map((key) => `${key} ${random.pick(DIRECTIONS)}`);
    const limit = random.pick(LIMITS);
    // Without a unique key, only the keys themselves have a fixed order.
    if (run % 2 === 0) await expectSameRows(`SELECT ${keys} FROM t ORDER BY ${order} ${limit}`);
    else await expectSameRows(`SELECT id, label, lower(label), amount FROM t ORDER BY ${order}, id ${limit}`);
  }
});

test.each([
  "SELECT id FROM t ORDER BY id DESC LIMIT 5",
  "SELECT id FROM t ORDER BY id LIMIT 0",
  "SELECT id FROM t WHERE few + id < -9 ORDER BY label",
  "SELECT id, id FROM t ORDER BY few, few DESC, id",
  "SELECT count(*) FROM (SELECT id FROM t ORDER BY same LIMIT 100 OFFSET 2950) AS s",
  "SELECT count(*), sum(id) FROM (SELECT id FROM t ORDER BY label, id LIMIT 1000000 OFFSET 10) AS s",
  "SELECT s.id FROM (SELECT id FROM t ORDER BY id DESC LIMIT 50) AS s JOIN t ON s.id = t.id WHERE t.few = 1 ORDER BY 1",
  "SELECT t.id, u.id FROM t JOIN t AS u ON t.id = u.skewed ORDER BY u.amount DESC NULLS LAST, 1, 2 LIMIT 9",
  "SELECT t.id, u.id FROM t FULL JOIN t AS u ON t.id = u.id * 2 ORDER BY t.id DESC, 2 LIMIT 9",
  "SELECT t.id, u.id FROM t FULL JOIN t AS u ON t.id = u.id * 2 ORDER BY u.id DESC NULLS LAST, 1 LIMIT 9",
  "SELECT id, n FROM (SELECT id, count(*) OVER (ORDER BY wide, id) AS n FROM t) AS w ORDER BY id LIMIT 3",
])("%s", (sql) => expectSameRows(sql));

test("DISTINCT with a limit stops reading once it has enough, and not before", async () => {
  const endless = "SELECT DISTINCT t.label, u.id + v.id FROM t, t AS u, t AS v LIMIT 50";
  expect(new Set((await database.query(endless)).rows.map(String)).size).toBe(50);
  await expectSameRows("SELECT count(*) FROM (SELECT DISTINCT wide, flag FROM t LIMIT 700) AS s");
  await expectSameRows("SELECT sum(n) FROM (SELECT count(*) AS n FROM t GROUP BY id % 10 LIMIT 2) AS s");
});

test("the first texts are in UTF-16 order, whichever side of the limit the odd characters are", async () => {
  const starts = ["a", "\uff5e", "😀"];
  const texts = Array.from({ length: 9000 }, (_, row) => `${starts[(row * 7) % 3]}${(row * 4999) % 9000}`);
  database.addTable(
    "texts",
    "text STRING",
    texts.map((text) => [text]),
  );
  for (const limit of [5, 3100]) {
    const first = (order) =>
      database.query(`SELECT text FROM texts ORDER BY text ${order} LIMIT ${limit}`, { batchRows: 100 });
    expect((await first("")).rows.flat()).toEqual(texts.toSorted().slice(0, limit));
    expect((await first("DESC")).rows.flat()).toEqual(texts.toSorted().reverse().slice(0, limit));
  }
});

test("a scan skips the rows that the limit has already ruled out", async () => {
  const rowsScanned = async (order) => {
    const { rows } = await database.query(`EXPLAIN ANALYZE SELECT id FROM t ORDER BY ${order} LIMIT 3`);
    return Number(/scan t .*actual (\d+) rows/.exec(rows.flat().join("\n"))[1]);
  };
  expect(await rowsScanned("id")).toBeLessThan(3000);
  expect(await rowsScanned("id DESC")).toBeLessThan(3000);
  expect(await rowsScanned("amount NULLS FIRST")).toBe(3000);
});

test("the first few rows need little memory, although every row beats those before it", async () => {
  const sql = `SELECT repeat(t.label, 4) AS text, t.id * 3000 + u.id AS place FROM t, t AS u
    WHERE u.id < 500 ORDER BY place DESC LIMIT 2`;
  const { rows } = await database.query(sql, { maxQueryMemoryBytes: 32 * 2 ** 20 });
  expect(rows.map(([, place]) => place)).toEqual([2999 * 3000 + 499, 2999 * 3000 + 498]);
});

test("a sort that passes the memory budget is named in the error", async () => {
  const sql = "SELECT t.label, u.label FROM t, t AS u ORDER BY t.id + u.id";
  await expect(database.query(sql, { maxQueryMemoryBytes: 32 * 2 ** 20 })).rejects.toThrow("The sort took");
});
