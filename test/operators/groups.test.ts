// Each way of finding groups is chosen where it should be, and gives what plain JavaScript does.
import { afterAll, expect, test } from "bun:test";
import { scramble } from "../../bench/workloads/generate.ts";
import { shapeOf } from "../../src/columns/bounds.ts";
import { LONG, STRING } from "../../src/columns/types.ts";
import { haveUniqueHashes } from "../../src/operators/aggregate/digits.ts";
import { afterFilters, chooseMethod } from "../../src/operators/aggregate/method.ts";
import { TestDatabase } from "../support/database.ts";

const integersBelow = (count) => shapeOf(LONG, false, { min: 0n, max: BigInt(count - 1) });
const GIBIBYTE = 2 ** 30;

test.each([
  ["inline", "few places", [integersBelow(7), integersBelow(50)], 16, 350, GIBIBYTE],
  ["inline", "many places that are filled", [integersBelow(200_000)], 9, 190_000, GIBIBYTE],
  ["direct", "many places that are mostly empty", [integersBelow(200_000)], 24, 20_000, GIBIBYTE],
  ["direct", "states that hold memory", [integersBelow(7)], Number.POSITIVE_INFINITY, 7, GIBIBYTE],
  ["hashed", "more places than the rows repay", [integersBelow(1e8)], 9, 1e6, GIBIBYTE],
  ["hashed", "more places than the budget allows", [integersBelow(200_000)], 9, 190_000, 2 ** 20],
  ["hashed", "plain text", [shapeOf(STRING, false)], 9, 7, GIBIBYTE],
])("%s is chosen for %s", (method, _, keys, inlineBytes, groupCount, bytesMax) => {
  expect(chooseMethod(keys, inlineBytes, { rowCount: 3e6, groupCount }, bytesMax)).toBe(method);
});

test.each([
  ["hashed", "few of the key's values", { columnId: 1, keyCount: 400 }],
  ["inline", "nearly all of them", { columnId: 1, keyCount: 190_000 }],
  ["inline", "few values of a result", { columnId: 2, keyCount: 400 }],
])("%s is chosen under a join that leaves %s", (method, _, filter) => {
  const keys = [{ ...integersBelow(200_000), id: 1 }];
  const expected = afterFilters({ rowCount: 3e6, groupCount: 190_000 }, keys, [filter]);
  expect(chooseMethod(keys, 9, expected, GIBIBYTE)).toBe(method);
});

const ROW_COUNT = 60_000;
const wide = (number) => BigInt.asIntN(64, BigInt(number) * 0x9e3779b97f4a7c15n);
const rows = Array.from({ length: ROW_COUNT }, (_, id) => ({
  id,
  amount: id % 7 === 0 ? null : scramble(id) % 1000,
  repeating: wide(scramble(id) % 3000),
  clustered: wide(Math.floor(id / 5)),
  unique: wide(id),
  sparse: id % 13 === 0 ? null : (scramble(id) % 30_000) * 100_003 - 1e9,
  title: id % 11 === 0 ? null : `a title that is too long to be inline ${scramble(id) % 40_000}`,
}));
const database = new TestDatabase();
const columns = "id INT, amount INT, repeating LONG, clustered LONG, unique LONG, sparse LONG, title STRING";
database.addTable("things", columns, rows.map(Object.values), { segmentRows: 25_000 });
afterAll(() => database.close());

/** Tables, runs and their compaction are sized by the batch, so small batches cross every bound. */
const SMALL = { batchRows: 64 };

test.each(["repeating", "clustered", "unique", "sparse", "title"])(
  "runs of %s keys merge to the right groups",
  async (key) => {
    const expected = Array.from(Map.groupBy(rows, (row) => row[key]).values(), (group) => {
      const amounts = group.map(({ amount }) => amount).filter((amount) => amount !== null);
      const total = amounts.length > 0 ? amounts.reduce((sum, amount) => sum + amount) : null;
      return `${group[0][key]} ${group.length} ${total} ${group.at(-1).id}`;
    });
    const answer = await database.query(
      `SELECT "${key}", count(*), sum(amount), max(id) FROM things GROUP BY 1`,
      SMALL,
    );
    expect(answer.rows.map((row) => row.map(String).join(" ")).sort()).toEqual(expected.sort());
  },
);

test.each([
  [2 ** 16, true],
  [2 ** 16 + 1, false],
])("keys of %d by 65,536 values have unique hashes: %p", async (count, areUnique) => {
  expect(haveUniqueHashes([integersBelow(count), integersBelow(2 ** 16)])).toBe(areUnique);
  // With one value too many, the first and third corners are 2 ** 32 places apart.
  const corners = [0, count - 1].flatMap((high) => [0, 2 ** 16 - 1].map((low) => [high, low]));
  database.addTable(`corners${count}`, "high LONG, low LONG", [...corners, ...corners]);
  const answer = await database.query(`SELECT high, low, count(*) FROM corners${count} GROUP BY 1, 2 ORDER BY 1, 2`);
  expect(answer.rows.map(String)).toEqual(corners.map((corner) => `${corner},2`));
});

test("memory follows the groups, and not the rows", async () => {
  const copies = Array.from({ length: 16 }, (_, copy) => `(${copy})`).join();
  const sql = `SELECT count(*), min(n) > 0 FROM (
    SELECT repeating + copy / 16, count(*) AS n FROM things, (VALUES ${copies}) AS c (copy) GROUP BY 1) AS g`;
  // A row of a run for each of the 960,000 would take 19 MB.
  const answer = await database.query(sql, { ...SMALL, useOptimizer: false, maxQueryMemoryBytes: 8e6 });
  expect(answer.rows.map((row) => row.map(String))).toEqual([["3000", "true"]]);
});

test("the extremes of a LONG are told from having no value", async () => {
  const [least, greatest] = [-(2n ** 63n), 2n ** 63n - 1n];
  database.addTable("ends", "k INT, v LONG", [
    [1, least],
    [2, greatest],
    [3, null],
  ]);
  const answer = await database.query("SELECT min(v), max(v) FROM ends GROUP BY k ORDER BY k");
  expect(answer.rows.map(String)).toEqual([`${least},${least}`, `${greatest},${greatest}`, ","]);
});
