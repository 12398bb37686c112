// Runs a workload on a cluster and on one process with as many threads, turn and turn about. Then times a shuffle.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describeDifference, orderedColumnsOf } from "../answers/compare.ts";
import { elapsedMs, geometricMean, median, printLine } from "../measure.ts";
import type { NamedQuery, Workload } from "../workloads/workload.ts";
import { type Plan, WARM_UP_RUNS } from "./benchmark.ts";
import { loadSolera } from "./load.ts";
import { timeShuffle } from "./shuffle.ts";
import { readReply, SoleraProcess } from "./solera.ts";

const SERVER_COUNT = 2;

/** Says whether the cluster gave every answer that the one process did. */
export async function runClusterBenchmark({ tables, queries }: Workload, { folder, runCount }: Plan): Promise<boolean> {
  await loadSolera(tables, join(folder, "solera"), SERVER_COUNT);
  const single = await SoleraProcess.start(join(folder, "solera"), SERVER_COUNT);
  // A server is known by its port, which is new each time, so an earlier run's cluster is of no use.
  rmSync(join(folder, "cluster"), { recursive: true, force: true });
  const cluster = await SoleraProcess.startCluster(join(folder, "cluster"), SERVER_COUNT);
  for (const table of tables) await cluster.load(table);

  console.log(`\n${SERVER_COUNT} servers of one thread each, beside one process with ${SERVER_COUNT} threads`);
  printLine("query", "cluster ms", "process ms", "times as long");
  const timings: number[][] = [];
  for (const query of queries) {
    try {
      const [clusterMs, singleMs] = await timeQuery(query, [cluster, single], runCount);
      timings.push([clusterMs, singleMs, clusterMs / singleMs]);
      printLine(query.name, ...timings[timings.length - 1]);
    } catch (error) {
      console.log(`${query.name} FAILED: ${error instanceof Error ? error.message : error}`);
    }
  }
  printLine("geometric mean", ...[0, 1, 2].map((column) => geometricMean(timings.map((line) => line[column]))));
  console.log(`${timings.length} of ${queries.length} answers are the one process's`);
  await single.stop();

  await timeShuffle(cluster, SERVER_COUNT, folder, runCount);
  await cluster.stop();
  return timings.length === queries.length;
}

async function timeQuery(query: NamedQuery, engines: readonly SoleraProcess[], runCount: number): Promise<number[]> {
  const samples = engines.map((): number[] => []);
  const replies: ArrayBuffer[] = [];
  for (let run = 0; run < WARM_UP_RUNS + runCount; run++) {
    for (const [index, engine] of engines.entries()) {
      samples[index].push(await elapsedMs(async () => replies.push(await engine.ask(query))));
    }
  }
  const { names, rows } = readReply(replies[replies.length - 1]);
  const tolerance = query.notes.has("tolerance") ? Number(query.notes.get("tolerance")) : undefined;
  const expected = { rows, orderedColumns: orderedColumnsOf(query.sql, names), tolerance };
  for (const reply of replies) {
    const difference = describeDifference(readReply(reply).rows, expected);
    if (difference) throw new Error(`wrong answer: ${difference}`);
  }
  return samples.map((times) => median(times.slice(WARM_UP_RUNS)));
}
