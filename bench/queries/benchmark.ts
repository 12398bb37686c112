// Runs a workload on Solera and DuckDB, turn and turn about, and checks every answer.
import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { describeDifference, orderedColumnsOf } from "../answers/compare.ts";
import { connectToDuckDb, rowsOf } from "../answers/duckdb.ts";
import { elapsedMs, median } from "../measure.ts";
import type { NamedQuery, Workload } from "../workloads/workload.ts";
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

export type Plan = Readonly<{ folder: string; threadCounts: readonly number[]; runCount: number }>;
type Engines = Readonly<{ solera: SoleraProcess; duckDb: DuckDBConnection }>;

/** Says whether every answer was right. */
export async function runBenchmark({ tables, queries }: Workload, plan: Plan): Promise<boolean> {
  const soleraFolder = join(plan.folder, "solera");
  const loadThreadCount = Math.max(...plan.threadCounts);
  await loadSolera(tables, soleraFolder, loadThreadCount);
  const duckDb = await connectToDuckDb();
  await duckDb.run(`SET threads = ${loadThreadCount}`);
  await loadDuckDb(tables, join(plan.folder, "reference.duckdb"), duckDb);

  const rounds: Timings[] = [];
  for (const threadCount of plan.threadCounts) {
    await duckDb.run(`SET threads = ${threadCount}`);
    const startMs = performance.now();
    const solera = await SoleraProcess.start(soleraFolder, threadCount);
    console.log(`\nThreads: ${threadCount}. Solera restarted in ${Math.round(performance.now() - startMs)} ms`);
    rounds.push(await timeQueries(queries, { solera, duckDb }, plan.runCount));
    console.log(`Solera's peak RSS since its restart: ${formatBytes(solera.peakResidentBytes())}`);
    await solera.stop();
  }
  duckDb.closeSync();
  if (rounds.length > 1) printScaling(rounds[0], rounds[1]);
  return rounds.every((timings) => timings.size === queries.length);
}

async function timeQueries(queries: readonly NamedQuery[], engines: Engines, runCount: number): Promise<Timings> {
  const timings = new Map<string, Timing>();
  printHeading();
  for (const query of queries) {
    try {
      const timing = await timeQuery(query, engines, runCount);
      timings.set(query.name, timing);
      printTiming(query.name, timing);
    } catch (error) {
      console.log(`${query.name} FAILED: ${error instanceof Error ? error.message : error}`);
    }
  }
  printSummary(timings, queries.length);
  return timings;
}

/** Neither engine is charged for turning its answer into JavaScript values. */
async function timeQuery(query: NamedQuery, { solera, duckDb }: Engines, runCount: number): Promise<Timing> {
  const { sql, notes } = query;
  const duckDbSql = notes.get("duckdb") ?? sql;
  const expected = await rowsOf(await duckDb.run(notes.get("exact") ?? duckDbSql));
  const tolerance = notes.has("tolerance") ? Number(notes.get("tolerance")) : undefined;

  const soleraSamples: number[] = [];
  const duckDbSamples: number[] = [];
  const replies: ArrayBuffer[] = [];
  for (let run = 0; run < WARM_UP_RUNS + runCount; run++) {
    soleraSamples.push(await elapsedMs(async () => replies.push(await solera.ask(query))));
    duckDbSamples.push(await elapsedMs(() => duckDb.run(duckDbSql)));
  }
  // Checked afterwards, so that no run shares the cores with the garbage of a check.
  for (const { names, rows } of replies.values().map(readReply)) {
    const difference = describeDifference(rows, {
      rows: expected,
      orderedColumns: orderedColumnsOf(sql, names),
      tolerance,
    });
    if (difference) throw new Error(`wrong answer: ${difference}`);
  }
  return { soleraMs: median(soleraSamples.slice(WARM_UP_RUNS)), duckDbMs: median(duckDbSamples.slice(WARM_UP_RUNS)) };
}
