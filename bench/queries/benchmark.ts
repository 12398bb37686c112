// Runs a workload on Solera and DuckDB, turn and turn about, and checks every answer.
import { join } from "node:path";
import type { DuckDBConnection, DuckDBResult } from "@duckdb/node-api";
import { describeDifference, orderedColumnsOf } from "../answers/compare.ts";
import { connectToDuckDb, quoteName, rowsOf } from "../answers/duckdb.ts";
import { elapsedMs, median } from "../measure.ts";
import type { NamedQuery, TableFile, Workload } from "../workloads/workload.ts";
import { loadDuckDb, loadSolera } from "./load.ts";
import {
  formatBytes,
  printHeading,
  printScaling,
  printSummary,
  printTiming,
  type Timing,
  type Timings,
} from "./report.ts";
import { readReply, SoleraProcess } from "./solera.ts";

export const WARM_UP_RUNS = 2;
/** A slow query needs fewer runs: it gets no further one once its runs, on both engines together, took this long. */
const WARM_UP_MS = 400;
const TIMED_MS = 1000;

export type Plan = Readonly<{ folder: string; threadCounts: readonly number[]; runCount: number }>;
/** `peakBytes` is the most that Solera held at the end of a query, without mapped files. */
export type Round = Readonly<{ timings: Timings; failureCount: number; peakBytes?: number }>;
type Loaded = Readonly<{ soleraFolder: string; duckDb: DuckDBConnection; close: () => Promise<void> }>;
type Engines = Readonly<{ solera: SoleraProcess; duckDb: DuckDBConnection }>;

/** Says whether every answer was right. */
export async function runBenchmark({ tables, queries }: Workload, plan: Plan): Promise<boolean> {
  const loaded = await loadEngines(tables, plan.folder, Math.max(...plan.threadCounts));
  const rounds: Round[] = [];
  for (const threadCount of plan.threadCounts) rounds.push(await runRound(queries, loaded, threadCount, plan.runCount));
  await loaded.close();
  if (rounds.length > 1) printScaling(rounds[0].timings, rounds[1].timings);
  return rounds.every(({ failureCount }) => failureCount === 0);
}

export async function loadEngines(tables: readonly TableFile[], folder: string, threadCount: number): Promise<Loaded> {
  const soleraFolder = join(folder, "solera");
  await loadSolera(tables, soleraFolder, threadCount);
  const duckDb = await connectToDuckDb();
  await duckDb.run(`SET threads = ${threadCount}`);
  await loadDuckDb(tables, join(folder, "reference.duckdb"), duckDb);
  async function close(): Promise<void> {
    // Closing the connection alone would leave the tables in memory until its database is collected.
    for (const { name } of tables) await duckDb.run(`DROP TABLE ${quoteName(name)}`);
    duckDb.closeSync();
  }
  return { soleraFolder, duckDb, close };
}

/** Starts Solera afresh, and times each query. */
export async function runRound(
  queries: readonly NamedQuery[],
  { soleraFolder, duckDb }: Loaded,
  threadCount: number,
  runCount: number,
): Promise<Round> {
  await duckDb.run(`SET threads = ${threadCount}`);
  const startMs = performance.now();
  const solera = await SoleraProcess.start(soleraFolder, threadCount);
  console.log(`\nThreads: ${threadCount}. Solera restarted in ${Math.round(performance.now() - startMs)} ms`);
  const timings = new Map<string, Timing>();
  let peakBytes: number | undefined;
  printHeading();
  for (const query of queries) {
    try {
      const timing = await timeQuery(query, { solera, duckDb }, runCount);
      timings.set(query.name, timing);
      printTiming(query.name, timing);
      if (timing.heldBytes) peakBytes = Math.max(peakBytes ?? 0, timing.heldBytes);
    } catch (error) {
      console.log(`${query.name} FAILED: ${error instanceof Error ? error.message : error}`);
    }
  }
  printSummary(timings, queries.length);
  const resident = formatBytes(solera.peakResidentBytes());
  console.log(`Solera's peak RSS since its restart: ${resident}, or ${formatBytes(peakBytes)} without mapped files`);
  await solera.stop();
  return { timings, failureCount: queries.length - timings.size, peakBytes };
}

/** Neither engine is charged for turning its answer into JavaScript values. */
async function timeQuery(query: NamedQuery, { solera, duckDb }: Engines, runCount: number) {
  const { sql, notes } = query;
  const duckDbSql = notes.get("duckdb") ?? sql;
  const tolerance = notes.has("tolerance") ? Number(notes.get("tolerance")) : undefined;
  const replies: ArrayBuffer[] = [];
  let answer: DuckDBResult | undefined;
  let heldBytes: number | undefined;

  async function runBoth(countMax: number, budgetMs: number): Promise<Timing[]> {
    const samples: Timing[] = [];
    const endMs = performance.now() + budgetMs;
    do {
      const soleraMs = await elapsedMs(async () => replies.push(await solera.ask(query)));
      heldBytes = solera.statusBytes("RssAnon");
      const duckDbMs = await elapsedMs(async () => (answer = await duckDb.run(duckDbSql)));
      samples.push({ soleraMs, duckDbMs });
    } while (samples.length < countMax && performance.now() < endMs);
    return samples;
  }

  await runBoth(WARM_UP_RUNS, WARM_UP_MS);
  const samples = await runBoth(runCount, TIMED_MS);
  if (!answer || notes.has("exact")) answer = await duckDb.run(notes.get("exact") ?? duckDbSql);
  const expected = await rowsOf(answer);
  // Checked afterwards, so that no run shares the cores with the garbage of a check.
  for (const { names, rows } of replies.values().map(readReply)) {
    const difference = describeDifference(rows, {
      rows: expected,
      orderedColumns: orderedColumnsOf(sql, names),
      tolerance,
    });
    if (difference) throw new Error(`wrong answer: ${difference}`);
  }
  const medianOf = (engine: keyof Timing) => median(samples.map((sample) => sample[engine]));
  return { soleraMs: medianOf("soleraMs"), duckDbMs: medianOf("duckDbMs"), heldBytes };
}
