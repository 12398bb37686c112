import { afterAll, expect, test } from "bun:test";
import { EvenRandom, openOrderedRows } from "./ordered-rows.ts";

const { database, expectSameRows } = await openOrderedRows(600);
afterAll(() => database.close());

const PARTITIONS = ["", "few", "skewed", "colour", "flag, few", "label", "wide, colour", "same", "missing", "id % 50"];
const DIRECTIONS = ["", "DESC", "NULLS FIRST", "DESC NULLS LAST"];
const NUMBER_KEYS = ["few", "skewed", "amount", "price", "missing", "id"];
const EXCLUSIONS = ["", "", "", "EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES"];
const BOUNDS = ["UNBOUNDED PRECEDING", "30 PRECEDING", "2 PRECEDING", "CURRENT ROW", "1 FOLLOWING", "9 FOLLOWING"];
const FILTERS = ["", "", "FILTER (WHERE flag)", "FILTER (WHERE id < 0)"];
const AGGREGATES = [
  ...["count(*)", "count(label)", "sum(skewed)", "sum(amount)", "sum(price)", "avg(id)", "bool_or(flag)"],
  ...["min(amount)", "max(wide)", "min(label)", "max(colour)", "max(upper(label))", "var_pop(amount)"],
  ...["count(DISTINCT few)", "count(DISTINCT label)", "sum(DISTINCT skewed)", "avg(DISTINCT amount)", "median(amount)"],
];
const SHIFTS = ["lag(id)", "lead(label, 2)", "lag(colour, 3, label)", "lead(amount, 0)", "lag(few, 700, id + 1)"];
const PICKS = ["first_value(colour)", "last_value(amount)", "nth_value(label, 3)", "last_value(flag)"];

function randomWindow(random, keys) {
  const partition = random.pick(PARTITIONS);
  const order = keys.map((key) => `${key} ${random.pick(DIRECTIONS)}`);
  return `${partition && `PARTITION BY ${partition}`} ${keys.length > 0 ? `ORDER BY ${order}` : ""}`;
}

function randomFrame(random, unit) {
  const start = random.pick(BOUNDS);
  const end = random.pick([...BOUNDS.slice(Math.max(BOUNDS.indexOf(start), 1)), "UNBOUNDED FOLLOWING"]);
  return `${unit} BETWEEN ${start} AND ${end} ${random.pick(EXCLUSIONS)}`;
}

/** DuckDB has IGNORE NULLS inside the brackets. */
function expectSameCalls(calls) {
  const sql = `SELECT id, ${calls.join(", ")} FROM t ORDER BY id`;
  return expectSameRows(sql, { duckDbSql: sql.replaceAll(") IGNORE NULLS", " IGNORE NULLS)") });
}

test("ranks agree with DuckDB", async () => {
  const random = new EvenRandom("keys");
  for (let run = 0; run < 15; run++) {
    const keys = Array.from({ length: random.below(3) }, () => random.pick([...NUMBER_KEYS, "colour", "label"]));
    const [tied, unique] = [randomWindow(random, keys), randomWindow(random, [...keys, "id"])];
    await expectSameCalls([
      ...["rank()", "dense_rank()", "percent_rank()", "cume_dist()"].map((call) => `${call} OVER (${tied})`),
      ...["row_number()", `ntile(${1 + random.below(40)})`].map((call) => `${call} OVER (${unique})`),
    ]);
  }
});

test("value functions agree with DuckDB", async () => {
  const random = new EvenRandom("values");
  for (let run = 0; run < 20; run++) {
    const window = randomWindow(random, [random.pick(NUMBER_KEYS), "id"]);
    const nulls = () => random.pick(["", " IGNORE NULLS"]);
    await expectSameCalls([
      ...SHIFTS.map((call) => `${call}${nulls()} OVER (${window})`),
      ...PICKS.map((call) => `${call}${nulls()} OVER (${window} ${randomFrame(random, "ROWS")})`),
    ]);
  }
});

test.each(["ROWS", "RANGE", "GROUPS"])("aggregates over %s frames agree with DuckDB", async (unit) => {
  const random = new EvenRandom(unit);
  for (let run = 0; run < 25; run++) {
    const window = randomWindow(random, [random.pick(NUMBER_KEYS), ...(unit === "ROWS" ? ["id"] : [])]);
    const call = () =>
      `${random.pick(AGGREGATES)} ${random.pick(FILTERS)} OVER (${window} ${randomFrame(random, unit)})`;
    await expectSameCalls(Array.from({ length: 5 }, call));
  }
});

test.each(PARTITIONS)("whole and running frames of partitions by (%s) agree with DuckDB", async (keys) => {
  const partition = keys && `PARTITION BY ${keys}`;
  await expectSameCalls(AGGREGATES.map((call) => `${call} OVER (${partition})`));
  await expectSameCalls(AGGREGATES.map((call) => `${call} OVER (${partition} ORDER BY price)`));
});

test.each(PARTITIONS)("a limit on ranks within (%s) keeps the right rows", async (keys) => {
  const partition = keys && `PARTITION BY ${keys}`;
  for (const [call, order] of [
    ["row_number()", "label DESC, id"],
    ["row_number()", "id DESC"],
    ["rank()", "few"],
    ["rank()", "colour, amount DESC"],
  ]) {
    const ranked = `SELECT id, lower(label) AS text, ${call} OVER (${partition} ORDER BY ${order}) AS place FROM t`;
    for (const bound of ["<= 3", "= 1"]) {
      await expectSameRows(`SELECT * FROM (${ranked}) AS r WHERE place ${bound} ORDER BY id`);
    }
  }
});

test("a join's filter leaves the other rows of a partition in place", () =>
  expectSameRows(`SELECT r.id, total FROM (SELECT id, few, sum(id) OVER (PARTITION BY few) AS total FROM t) AS r
    JOIN t ON r.id = t.id AND r.few = t.few WHERE t.amount < -20 ORDER BY 1`));

test("an input is not evaluated for the rows that its filter hides", () =>
  expectSameRows("SELECT id, sum(100 / few) FILTER (WHERE few <> 0) OVER (ORDER BY id) FROM t ORDER BY id", {
    duckDbSql: "SELECT id, sum(100 / nullif(few, 0)) OVER (ORDER BY id) FROM t ORDER BY id",
  }));

test("an estimate of few values is their count", async () => {
  for (const window of ["PARTITION BY few", "PARTITION BY few ORDER BY price", "ORDER BY id ROWS 5 PRECEDING"]) {
    const sql = (call) => `SELECT id, ${call} OVER (${window}) FROM t ORDER BY id`;
    await expectSameRows(sql("distinctCountHLL(colour, 14)"), { duckDbSql: sql("count(DISTINCT colour)") });
  }
});

async function resultsOver(type, values, call) {
  const rows = values.map((value, row) => `(${row}, CAST('${value}' AS ${type}))`);
  return (await database.query(`SELECT ${call} FROM (VALUES ${rows}) AS v(id, x) ORDER BY id`)).rows.flat();
}

test("a double outside the frame takes no digits from its sum", async () => {
  const sums = await resultsOver("DOUBLE", [1e300, 1, 2, Infinity, 3, 4], "sum(x) OVER (ORDER BY id ROWS 1 PRECEDING)");
  expect(sums).toEqual([1e300, 1e300, 3, "Infinity", "Infinity", 7]);
});

test("an integer sum fails only if the sum of a frame is out of range", async () => {
  const [max, min] = [2n ** 63n - 1n, -(2n ** 63n)];
  const sumOf = (frame) => resultsOver("BIGINT", [max, 0, max, min, 0, min], `sum(x) OVER (ORDER BY id ROWS ${frame})`);
  expect(await sumOf("1 PRECEDING")).toEqual([max, max, max, -1, min, min]);
  await expect(sumOf("2 PRECEDING")).rejects.toThrow("Integer overflow");
});

test("decimals of any width have exact sums over frames", async () => {
  const values = Array.from({ length: 40 }, (_, row) => `${10n ** 30n * BigInt(row - 9)}.5`);
  const sums = await resultsOver("DECIMAL", values, "CAST(sum(x) OVER (ORDER BY id ROWS 19 PRECEDING) AS VARCHAR)");
  expect(sums[1]).toBe(String(-17n * 10n ** 30n - 1n));
  expect(sums[39]).toBe(String(410n * 10n ** 30n + 10n));
});

test("a RANGE frame reaches past the ends of its key's type", async () => {
  const values = [-(2n ** 63n), 1n - 2n ** 63n, 0, 2n ** 63n - 2n, 2n ** 63n - 1n];
  const countOver = (frame) => resultsOver("BIGINT", values, `count(*) OVER (ORDER BY x ${frame})`);
  for (const direction of ["ASC", "DESC"]) {
    expect(await countOver(`${direction} RANGE BETWEEN 5 PRECEDING AND 5 FOLLOWING`)).toEqual([2, 2, 1, 2, 2]);
  }
  expect(await countOver("RANGE BETWEEN 1 FOLLOWING AND 5 FOLLOWING")).toEqual([1, 0, 0, 1, 0]);
  expect(await countOver("DESC RANGE BETWEEN 1 FOLLOWING AND 5 FOLLOWING")).toEqual([0, 1, 0, 0, 1]);
});
