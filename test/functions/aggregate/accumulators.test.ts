// Aggregates over several segments and threads, against plain computations on the same rows.
import { afterAll, describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { formatDecimal, parseDecimal, unitsAt } from "../../../src/columns/decimal.ts";
import { TestDatabase } from "../../support/database.ts";
import { sample, textOf } from "../scalar/property.ts";

const ROW_COUNT = 60_000;
const nullable = (arbitrary) => fc.option(arbitrary, { freq: 10 });
const decimals = fc
  .record({ units: fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }), scale: fc.integer({ min: -12, max: 40 }) })
  .map(formatDecimal);
const pool = await sample(
  fc.record({
    n: nullable(fc.integer({ min: -50, max: 50 })),
    text: nullable(textOf("abé", 30)),
    amount: nullable(decimals),
    tags: nullable(fc.array(nullable(fc.integer({ min: 0, max: 20 })), { maxLength: 4 })),
  }),
  2003,
);
const rows = Array.from({ length: ROW_COUNT }, (_, id) => ({
  ...pool[id % pool.length],
  id,
  few: id % 3,
  many: (id * 7) % 4999,
  // A permutation, far from zero, so that a careless variance loses all its digits.
  x: 1e9 + ((id * 7919) % ROW_COUNT) / 8,
}));

const database = new TestDatabase();
afterAll(() => database.close());
database.addTable(
  "t",
  "id INT, few INT, many INT, x DOUBLE, n INT, text STRING, amount BIG_DECIMAL, tags INT ARRAY",
  rows.map(({ id, few, many, x, n, text, amount, tags }) => [id, few, many, x, n, text, amount, tags]),
  { segmentRows: 17_000 },
);

const present = (group, name) => group.map((row) => row[name]).filter((value) => value !== null);
const ascending = (numbers) => numbers.toSorted((left, right) => left - right);
const total = (numbers) => numbers.reduce((sum, value) => sum + value, 0);
const elements = (group) =>
  present(group, "tags")
    .flat()
    .filter((value) => value !== null);
const byX = (group) => group.toSorted((left, right) => left.x - right.x);

function centred(numbers) {
  const shifted = numbers.map((value) => value - numbers[0]);
  const mean = total(shifted) / numbers.length;
  return shifted.map((value) => value - mean);
}

const REFERENCES = {
  "array_agg(text ORDER BY x)": (group) => byX(group).map((row) => row.text),
  "array_agg(n > 0 ORDER BY id DESC)": (group) => group.map(({ n }) => (n === null ? null : n > 0)).reverse(),
  "first(text ORDER BY x DESC)": (group) => byX(group).at(-1).text,
  "first(n ORDER BY n)": (group) => ascending(present(group, "n"))[0] ?? null,
  "last(n ORDER BY n)": (group) => (group.some(({ n }) => n === null) ? null : ascending(present(group, "n")).at(-1)),
  "arg_max(text, x)": (group) => present(byX(group), "text").at(-1) ?? null,
  "arg_min(n, x)": (group) => present(byX(group), "n")[0] ?? null,
  "arg_max(id, CAST(id + 100000 AS STRING) || ' is past a short view')": (group) => group.at(-1).id,
  "percentile(x, 99)": (group) => byX(group)[Math.floor((group.length * 99) / 100)].x,
  "percentile(n, 30)": (group) =>
    ascending(present(group, "n"))[Math.floor((present(group, "n").length * 30) / 100)] ?? null,
  "median(x)": (group) => (byX(group)[(group.length - 1) >> 1].x + byX(group)[group.length >> 1].x) / 2,
  "mode(n)": (group) => {
    const runs = [...Map.groupBy(ascending(present(group, "n")), (value) => value).values()];
    return runs.toSorted((left, right) => right.length - left.length)[0]?.[0] ?? null;
  },
  "sum(amount)": (group) => {
    const terms = present(group, "amount").map((text) => unitsAt(parseDecimal(text), 40));
    return terms.length === 0 ? null : formatDecimal({ units: terms.reduce((sum, term) => sum + term), scale: 40 });
  },
  "distinctCountHLLPlus(n)": (group) => new Set(present(group, "n")).size,
  "distinctCountHLLMV(tags)": (group) => new Set(elements(group)).size,
  "distinctCountMV(tags)": (group) => new Set(elements(group)).size,
  "arrayLength(arrayAgg(tags, 'INT'))": (group) => elements(group).length,
  "countMV(tags)": (group) => elements(group).length,
  "sumMV(tags)": (group) => (elements(group).length === 0 ? null : total(elements(group))),
};

const ROUNDED_REFERENCES = {
  "var_pop(x)": (group) => total(centred(present(group, "x")).map((distance) => distance ** 2)) / group.length,
  "covar_samp(x, id)": (group) => {
    const [left, right] = ["x", "id"].map((name) => centred(present(group, name)));
    return total(left.map((distance, index) => distance * right[index])) / (group.length - 1);
  },
};

describe.each(["", "few", "many"])("grouped by '%s'", (key) => {
  const groups = [...Map.groupBy(rows, (row) => row[key] ?? 0)].sort(([left], [right]) => left - right);
  const answers = async (sql) => {
    const answer = await database.query(`SELECT ${sql} FROM t ${key && `GROUP BY ${key} ORDER BY ${key}`}`);
    return answer.rows.map(([cell]) => cell);
  };

  test.each(Object.entries(REFERENCES))("%s", async (sql, reference) => {
    expect(await answers(sql)).toEqual(groups.map(([, group]) => reference(group)));
  });

  test.each(Object.entries(ROUNDED_REFERENCES))("%s", async (sql, reference) => {
    const expected = groups.map(([, group]) => reference(group));
    const errors = (await answers(sql)).map((actual, index) => Math.abs(actual / expected[index] - 1));
    expect(Math.max(...errors)).toBeLessThan(1e-10);
  });
});

test.each([8, 12, 14])("a HyperLogLog of 2^%i registers has its stated error at every size", async (bits) => {
  for (const size of [60, 300, 1500, 6000, 60_000]) {
    const groupCount = ROW_COUNT / size;
    const { rows: estimates } = await database.query(
      `SELECT distinctCountHLL(id, ${bits}) FROM t GROUP BY id % ${groupCount}`,
    );
    const error = Math.sqrt(total(estimates.map(([estimate]) => (estimate / size - 1) ** 2)) / groupCount);
    expect(error).toBeLessThan(((groupCount < 20 ? 3 : 1.3) * 1.04) / 2 ** (bits / 2));
  }
});

test("an estimate does not depend on how the rows are split", async () => {
  const sql =
    "SELECT distinctCountHLL(text), distinctCountHLL(x, 4), distinctCountHLLPlus(id) FROM t GROUP BY few ORDER BY few";
  const { rows } = await database.query(sql, { batchRows: 100, maxExecutionThreads: 1 });
  expect(rows).toEqual((await database.query(sql)).rows);
});

test("DISTINCT in a statistic of pairs keeps each pair once", async () => {
  const pairs = "(VALUES (1, 1), (1, 1), (2, 1), (6, 3), (6, 4)) AS pairs (y, x)";
  const { rows: actual } = await database.query(`SELECT regr_slope(DISTINCT y, x) FROM ${pairs}`);
  expect(actual[0][0]).toBeCloseTo(11.25 / 6.75, 12);
});

test("the mean of LONGs is right although their sum passes 64 bits", async () => {
  expect((await database.query("SELECT avg(9000000000000000000 + few - few) / 1e18 FROM t")).rows).toEqual([[9]]);
});

test.each([
  ["distinctCountRawHLL(n)", "serialised sketches"],
  ["distinctCountHLL(toUtf8(text))", "serialised sketches"],
  ["percentile(n, 101)", "from 0 to 100"],
  ["distinctCountHLL(n, 30)", "from 4 to 18"],
  ["first(n)", "needs an ORDER BY"],
  ["sum(toUtf8(text))", "takes numbers"],
  ["histogram(n, ARRAY[2, 1])", "increasing order"],
  ["funnelMaxStep(id, 5, 2, n = 1, n = 2, 'loose')", "not an option"],
  ["distinctCountThetaSketch(n, '', 'n > 1', 'SET_UNION($1, $2)')", "$0 to $1"],
])("%s is refused", async (sql, phrase) => {
  await expect(database.query(`SELECT ${sql} FROM t`)).rejects.toThrow(phrase);
});

test("UNNEST cuts one huge array into batches, and pads the shorter", async () => {
  const arrays = "(SELECT array_agg(id) AS ids, array_agg(text) FILTER (WHERE few = 0) AS texts FROM t)";
  const sql = `SELECT count(*), sum(id), sum(length(text)), max(place) FROM ${arrays}
    CROSS JOIN UNNEST(ids, texts) WITH ORDINALITY AS u (id, text, place)`;
  const lengths = present(
    rows.filter((row) => row.few === 0),
    "text",
  ).map((text) => text.length);
  const { rows: actual } = await database.query(sql, { batchRows: 1000 });
  expect(actual).toEqual([[ROW_COUNT, total(present(rows, "id")), total(lengths), ROW_COUNT]]);
});
