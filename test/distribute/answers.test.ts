// What placement has to get right at run time, beyond the SQL files that also run on a cluster.
import { afterAll, describe, expect, test } from "bun:test";
import { replyWithoutRows } from "../../src/pinot/query-reply.ts";
import { defaultSettings, withOptions } from "../../src/settings/settings.ts";
import { TestDatabase } from "../support/database.ts";
import { PretendCluster } from "../support/pretend-cluster.ts";

const alone = new TestDatabase();
const cluster = new PretendCluster();
const partitioned = new PretendCluster({ scale: 1e6, isPartitioned: true });
const numbers = (count, rowOf) => Array.from({ length: count }, (_, index) => rowOf(index));
const LARGEST = 2n ** 63n - 1n;

for (const database of [alone, cluster, partitioned]) {
  const rows = numbers(100, (index) => [index % 9 === 0 ? null : index, index % 4]);
  database.addTable("numbers", "n INT, kind INT", rows);
  const others = numbers(40, (index) => [index % 5, index % 7 === 0 ? null : 3 * index]);
  database.addTable("others", "tag INT, m LONG", others);
  const huge = [LARGEST, LARGEST, -LARGEST, -LARGEST, LARGEST, 5n, -LARGEST, 2n].map((value) => [value]);
  database.addTable("huge", "v LONG", huge);
}
afterAll(() => {
  for (const database of [alone, cluster, partitioned]) database.close();
});

test("a sum is exact although its parts are past 64 bits", async () => {
  expect((await cluster.query("SELECT sum(v) FROM huge")).rows).toEqual([[7]]);
  await expect(cluster.query("SELECT sum(v) FROM huge WHERE v > 0")).rejects.toThrow("overflow");
});

test.each(["JOIN", "LEFT JOIN", "FULL JOIN"])("a partition-based %s gives one process's rows", async (join) => {
  const hint = "/*+ joinOptions(left_distribution_type='local', right_distribution_type='hash') */";
  for (const source of ["numbers", "(SELECT * FROM numbers WHERE n IN (1, 2, 3, 4, 6, 12, 30))"]) {
    const sql = `SELECT ${hint} n, m FROM ${source} ${join} others ON n IS NOT DISTINCT FROM m ORDER BY n, m`;
    expect((await partitioned.query(`EXPLAIN PLAN FOR ${sql}`)).rows[0][1]).toContain("partition-based join");
    expect((await partitioned.query(sql)).rows).toEqual((await alone.query(sql)).rows);
  }
});

test("sketches give one process's estimate, whether their parts are sets or registers", async () => {
  const sql = `SELECT one.kind, distinctCountHLL(100 * one.n + other.n, 6), distinctCountHLL(one.n, 4),
    distinctCountHLL(other.n) FILTER (WHERE one.n < 2)
    FROM numbers one JOIN numbers other ON one.n > other.n GROUP BY 1 ORDER BY 1`;
  expect((await partitioned.query(`EXPLAIN PLAN FOR ${sql}`)).rows[0][1]).toContain("partial");
  expect((await partitioned.query(sql)).rows).toEqual((await alone.query(sql)).rows);
});

test("stageParallelism in one process changes no answer", async () => {
  const sql = "SELECT kind, count(*), sum(m) FROM numbers JOIN others ON n = m GROUP BY kind ORDER BY kind";
  const { rows, summary } = await alone.query(sql, { stageParallelism: 3 });
  expect(rows).toEqual((await alone.query(sql)).rows);
  expect(summary.workerCounts).toContain(3);
});

describe("Lite Mode", () => {
  async function reply(database, sql, limits) {
    const options = { usePhysicalOptimizer: "true", useLiteMode: "true", ...limits };
    const { rows, summary } = await database.query(sql, options);
    const settings = withOptions(defaultSettings, Object.entries(options));
    return { rows, ...JSON.parse(replyWithoutRows({ started: true, summary, settings, elapsedMs: 0 })) };
  }

  // The three servers hold 50, 25 and 25 rows.
  test.each([
    [cluster, "50", 100, false],
    [cluster, "49", 99, true],
    [cluster, "10", 30, true],
    [alone, "100", 100, false],
    [alone, "99", 99, true],
  ])("says exactly when its limit cuts rows (%#)", async (database, limit, rowCount, isCut) => {
    for (const sql of ["SELECT n FROM numbers", "SELECT n FROM numbers ORDER BY n"]) {
      const { rows, ...fields } = await reply(database, sql, { liteModeLeafStageLimit: limit });
      expect(rows).toHaveLength(rowCount);
      expect(fields).toMatchObject({
        partialResult: isCut,
        mseLiteLeafStageLimitReached: isCut,
        mseLiteLeafStageEffectiveLimit: Number(limit),
        mseLiteFanOutAdjustedLimitApplied: false,
      });
    }
  });

  test("divides a fan-out limit among the workers", async () => {
    const { rows, ...fields } = await reply(cluster, "SELECT n FROM numbers", {
      liteModeLeafStageFanOutAdjustedLimit: "20",
    });
    expect(rows).toHaveLength(18);
    expect(fields).toMatchObject({ mseLiteLeafStageEffectiveLimit: 6, mseLiteFanOutAdjustedLimitApplied: true });
  });

  test("limits groups, not the rows that they are made of", async () => {
    const sql = "SELECT count(*) FROM numbers GROUP BY kind";
    const expected = { rows: [[25], [25], [25], [25]], partialResult: false };
    expect(await reply(cluster, sql, { liteModeLeafStageLimit: "4" })).toMatchObject(expected);
  });
});
