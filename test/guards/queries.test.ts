// What a reply tells of a query's operators, and the caps on their rows.
import { describe, expect, test } from "bun:test";
import { coverageOf, stageStatsOf } from "../../src/pinot/stage-stats.ts";
import { mergeStats } from "../../src/plan/stats.ts";
import { defaultSettings } from "../../src/settings/settings.ts";
import { eventually } from "../support/client.ts";
import { ENDLESS, expectFailure, nodesIn, ROW_COUNT, useNode } from "./node.ts";

const node = useNode();

const JOIN = "SELECT count(*) FROM numbers a JOIN (SELECT n FROM numbers WHERE n < 100) b ON a.n = b.n";
const WINDOW = "SELECT n, sum(n) OVER (PARTITION BY n % 7) FROM numbers WHERE n < 100";
const GROUPS = "SELECT n % 50, count(*) FROM numbers GROUP BY 1";
const hinted = (sql, hint) => sql.replace("SELECT", `SELECT /*+ ${hint} */`);

describe("stage stats", () => {
  test("give each operator's rows, from the broker's mailbox down to the scan", async () => {
    const reply = await node.ask(
      "SELECT n % 10 AS k, count(*) FROM numbers WHERE n % 2 = 0 GROUP BY 1 ORDER BY 1 LIMIT 3",
    );
    const operators = nodesIn(reply.stageStats).filter(({ type }) => type !== "TRANSFORM");
    expect(operators.map(({ type, emittedRows }) => [type, emittedRows])).toEqual([
      ["MAILBOX_RECEIVE", 3],
      ["MAILBOX_SEND", 3],
      ["SORT_OR_LIMIT", 3],
      ["AGGREGATE", 5],
      ["LEAF", ROW_COUNT / 2],
    ]);
    expect(operators[1].serializedBytes).toBe(JSON.stringify(reply.resultTable.rows).length - 1);
    expect(operators[3].allocatedMemoryBytes).toBeGreaterThan(0);
    expect(reply).toMatchObject({
      numGroups: 5,
      maxRowsInOperator: ROW_COUNT / 2,
      numDocsScanned: ROW_COUNT / 2,
      numEntriesScannedInFilter: ROW_COUNT,
      numEntriesScannedPostFilter: ROW_COUNT / 2,
      totalDocs: ROW_COUNT,
      numSegmentsProcessed: 1,
      numSegmentsMatched: 1,
    });
    expect(reply.offlineTotalCpuTimeNs).toBeGreaterThan(0);
  });

  test("tell a segment that was read in vain from one that matched", async () => {
    const reply = await node.ask("SELECT count(*) FROM numbers WHERE n * n = 2");
    expect(reply).toMatchObject({ numSegmentsProcessed: 1, numSegmentsMatched: 0, numDocsScanned: 0 });
  });

  test("survive a timeout", async () => {
    const reply = await node.ask(ENDLESS, "timeoutMs=500");
    expectFailure(reply, 250, "timed out");
    expect(nodesIn(reply.stageStats, "HASH_JOIN")[0].maxRowsInJoin).toBe(ROW_COUNT);
  });

  test("are hidden by NEVER, which leaves flags and counters true", async () => {
    await node.configure({ "pinot.query.mse.stats.mode": "NEVER" });
    const reply = await node.ask(GROUPS, "numGroupsLimit=3");
    expect(nodesIn(reply.stageStats).map(({ type }) => type)).toEqual(["MAILBOX_RECEIVE", "EMPTY_MAILBOX_SEND"]);
    expect(reply).toMatchObject({ partialResult: true, numDocsScanned: ROW_COUNT });
  });

  test("are hidden by SAFE only among unlike releases, and coverage counts who is missing", async () => {
    await node.configure({ "pinot.query.mse.stats.mode": "SAFE" });
    const reply = await node.ask(GROUPS, "streamStats=true");
    expect(nodesIn(reply.stageStats, "LEAF")).toHaveLength(1);
    expect(reply.streamStatsCoverage).toEqual([null, { responded: 1, mergeFailed: 0, missing: 0 }]);

    const operators = [{ kind: "send", inputCount: 0, counts: { rows: 2 } }];
    const part = { stageId: 1, workerCount: 1, receiverCount: 1, mode: "ALWAYS", versions: ["0.0.0"], operators };
    const treeOf = (parts) => stageStatsOf({ stats: mergeStats(parts) }, defaultSettings).children[0];
    expect(treeOf([part, part])).toMatchObject({ type: "MAILBOX_SEND", emittedRows: 4, parallelism: 2 });
    expect(treeOf([part, { ...part, mode: "SAFE" }]).type).toBe("EMPTY_MAILBOX_SEND");
    expect(coverageOf({ stats: [part], workerCounts: [0, 3] })[1]).toEqual({
      responded: 1,
      mergeFailed: 0,
      missing: 2,
    });
  });

  test("show a semi-join's keys unless pipeline breakers are skipped", async () => {
    const sql = "SELECT n FROM numbers WHERE n IN (SELECT 2 * n FROM numbers WHERE n < 5)";
    expect(nodesIn((await node.ask(sql)).stageStats, "LEAF")).toHaveLength(2);
    await node.configure({ "pinot.query.mse.skip.pipeline.breaker.stats": true });
    expect(nodesIn((await node.ask(sql)).stageStats, "LEAF")).toHaveLength(1);
  });

  test("are what EXPLAIN ANALYZE shows", async () => {
    const [[, plan]] = await node.rows(`EXPLAIN ANALYZE ${GROUPS}`);
    expect(plan).toMatch(/aggregate.*actual 50 rows/i);
    expect(plan).toMatch(/scan.*actual 20000 rows/i);
  });
});

describe("a join's cap", () => {
  const PHRASE = "Cannot build in memory hash table for join operator";

  test("allows exactly its rows", async () => {
    expect(await node.ask(JOIN, "maxRowsInJoin=100")).toMatchObject({ partialResult: false, maxRowsInJoin: 100 });
    expectFailure(await node.ask(JOIN, "maxRowsInJoin=99"), 245, PHRASE);
  });

  test("under BREAK joins the rows that fit", async () => {
    const reply = await node.ask(JOIN, "maxRowsInJoin=40;joinOverflowMode=BREAK");
    expect(reply).toMatchObject({ partialResult: true, maxRowsInJoinReached: true, exceptions: [] });
    expect(reply.resultTable.rows).toEqual([[40]]);
    expect(reply.maxRowsInJoin).toBe(40);
  });

  test("also bounds what it gives", async () => {
    const sql = "SELECT a.n, b.n FROM numbers a, numbers b WHERE a.n < 10 AND b.n < 10";
    expectFailure(await node.ask(sql, "maxRowsInJoin=30"), 245, "Cannot process join");
    const reply = await node.ask(sql, "maxRowsInJoin=30;joinOverflowMode=BREAK");
    expect(reply).toMatchObject({ numRowsResultSet: 30, partialResult: true, maxRowsInJoinReached: true });
  });

  test("comes from a hint, else an option, else the cluster", async () => {
    await node.configure({ "pinot.query.join.max.rows": 10 });
    expectFailure(await node.ask(JOIN), 245, PHRASE);
    expect((await node.ask(JOIN, "maxRowsInJoin=1000")).exceptions).toEqual([]);
    const hint = (rows) => hinted(JOIN, `joinOptions(max_rows_in_join='${rows}')`);
    expectFailure(await node.ask(hint(5), "maxRowsInJoin=1000"), 245, "limit: 5");
    expectFailure(await node.ask(hint("many")), 700, "max_rows_in_join must be");
  });

  test("is 2^20 once a mode is set, and absent before", async () => {
    const sql = "SELECT max(a.n + b.n) FROM numbers a, numbers b WHERE a.n < 2000 AND b.n < 1000 AND a.n <> b.n";
    expect(await node.rows(sql)).toEqual([[2998]]);
    expectFailure(await node.ask(sql, "joinOverflowMode=THROW"), 245, "1048576");
  });
});

describe("a window's cap", () => {
  test("fails the query, from any of its sources", async () => {
    const phrase = "Cannot build in memory window cache for WINDOW operator";
    expect(await node.ask(WINDOW, "maxRowsInWindow=100")).toMatchObject({ partialResult: false, maxRowsInWindow: 100 });
    expectFailure(await node.ask(WINDOW, "maxRowsInWindow=99"), 245, phrase);
    expectFailure(await node.ask(hinted(WINDOW, "windowOptions(max_rows_in_window='9')")), 245, phrase);
    await node.configure({ "pinot.query.window.max.rows": 10 });
    expectFailure(await node.ask(WINDOW), 245, phrase);
  });

  test("under BREAK computes on the rows that fit", async () => {
    const reply = await node.ask(WINDOW, "maxRowsInWindow=20;windowOverflowMode=BREAK");
    expect(reply).toMatchObject({ numRowsResultSet: 20, partialResult: true, maxRowsInWindowReached: true });
  });
});

describe("numGroupsLimit", () => {
  test("drops whole groups and says so", async () => {
    const reply = await node.ask(GROUPS, "numGroupsLimit=20");
    expect(reply).toMatchObject({ numRowsResultSet: 20, partialResult: true, numGroupsLimitReached: true });
    expect(new Set(reply.resultTable.rows.map(([, count]) => count))).toEqual(new Set([ROW_COUNT / 50]));
    expect(await node.ask(GROUPS, "numGroupsLimit=50")).toMatchObject({ numRowsResultSet: 50, partialResult: false });
  });

  test("fails on request, and a warning limit only warns", async () => {
    const hint = "aggOptions(num_groups_limit='5', error_on_num_groups_limit='true')";
    expectFailure(await node.ask(hinted(GROUPS, hint)), 245, "NUM_GROUPS_LIMIT");
    expectFailure(await node.ask(GROUPS, "numGroupsLimit=5;errorOnNumGroupsLimit=true"), 245, "NUM_GROUPS_LIMIT");
    const reply = await node.ask(GROUPS, "numGroupsWarningLimit=5");
    expect(reply).toMatchObject({ numRowsResultSet: 50, partialResult: false, numGroupsWarningLimitReached: true });
  });

  test("leaves a distinct count exact", async () => {
    const reply = await node.ask("SELECT n % 2, count(DISTINCT n) FROM numbers GROUP BY 1", "numGroupsLimit=5");
    expect(reply.resultTable.rows.map(([, count]) => count)).toEqual([ROW_COUNT / 2, ROW_COUNT / 2]);
  });
});

test("a cancelled query's reply has the stats of what it did", async () => {
  await node.configure({ "pinot.broker.mse.stream.stats.drain.ms": 10_000 });
  const reply = await eventually(async () => {
    const cancelled = await (await node.begin(ENDLESS)).cancel();
    expectFailure(cancelled, 503, "cancelled");
    // One that is cancelled before it is planned has done nothing.
    return cancelled.stageStats && cancelled;
  });
  expect(reply.tablesQueried).toEqual(["numbers"]);
  expect((await node.broker("GET /queries")).body).toEqual({});
});

test("each run of a statement knows its own ids", async () => {
  for (const clientQueryId of ["first", "second", "", ""]) {
    const reply = await node.ask(
      "SELECT cid(), reqId(), brokerId()",
      clientQueryId && `clientQueryId=${clientQueryId}`,
    );
    const { requestId, brokerId } = reply;
    expect(reply.resultTable.rows).toEqual([[clientQueryId || requestId, Number(requestId), brokerId]]);
  }
});

test("an EXPLAIN ANALYZE over its quota is refused before it runs", async () => {
  await node.configure({ applicationMaxQueriesPerSecond: 0.001 });
  expect((await node.ask("SELECT 1", "applicationName=eager")).exceptions).toEqual([]);
  expectFailure(await node.ask(`EXPLAIN ANALYZE ${ENDLESS}`, "applicationName=eager"), 429, "quota");
});

test("maxQueryResponseSizeBytes fails a reply that is larger, and no other", async () => {
  const ask = (count) => node.ask(`SELECT n FROM numbers LIMIT ${count}`, "maxQueryResponseSizeBytes=1000");
  expect((await ask(50)).resultTable.rows).toHaveLength(50);
  const reply = await ask(500);
  expectFailure(reply, 245, "The reply passed 1000 bytes");
  expect(reply.resultTable).toBeUndefined();
});
