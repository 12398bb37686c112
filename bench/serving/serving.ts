// What a node is like to serve from: many small queries, first runs, one large reply, and rest.
import { existsSync, readFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { describeDifference, orderedColumnsOf } from "../answers/compare.ts";
import { connectToDuckDb, quoteText, rowsOf } from "../answers/duckdb.ts";
import { elapsedMs, median, percentile, printLine } from "../measure.ts";
import { loadDuckDb, loadSolera } from "../queries/load.ts";
import { readReply, SoleraProcess } from "../queries/solera.ts";
import { Random } from "../workloads/generate.ts";
import { download, type Exchange, keepAsking } from "./clients.ts";
import { LARGE_QUERY, REPORTS, smallQueries, writeTables } from "./tables.ts";

const CLIENT_COUNT = 16;
const WARM_UP_MS = 6000;
const TRAFFIC_MS = 2000;
/** Longer than a node keeps its free memory. */
const RESTING_MS = 12_000;
const WATCH_MS = 2000;
const TICK_MS = 10;

type Options = Readonly<{ scale: number; threads: number; runs: number; only?: RegExp }>;
type Bench = Options & Readonly<{ duckDb: DuckDBConnection; restart(): Promise<SoleraProcess> }>;

const PARTS = { small: timeSmallQueries, first: timeFirstRuns, large: timeLargeReply, idle: watchIdleNode };

export async function runServingBenchmark(folder: string, options: Options): Promise<void> {
  const tables = await writeTables(folder, options.scale);
  const dataFolder = join(folder, "solera");
  await loadSolera(tables, dataFolder, options.threads);
  const duckDb = await connectToDuckDb();
  await duckDb.run(`SET threads = ${options.threads}`);
  await loadDuckDb(tables, join(folder, "reference.duckdb"), duckDb);

  let solera: SoleraProcess | undefined;
  async function restart(): Promise<SoleraProcess> {
    await solera?.stop();
    solera = await SoleraProcess.start(dataFolder, options.threads);
    return solera;
  }
  try {
    for (const [name, part] of Object.entries(PARTS)) {
      if (options.only?.test(name) ?? true) await part({ ...options, duckDb, restart });
    }
  } finally {
    await solera?.stop();
    duckDb.closeSync();
  }
}

async function timeSmallQueries({ scale, duckDb, restart }: Bench): Promise<void> {
  const url = new URL((await restart()).brokerUrl);
  const random = new Random("serving");
  const templates = smallQueries(scale);
  const all = Object.values(templates);
  await keepAsking(url, CLIENT_COUNT, WARM_UP_MS, () => all[random.below(all.length)](random));
  printLine(`small queries, ${CLIENT_COUNT} clients`, "a second", "median ms", "p99 ms", "checked");
  for (const [name, template] of Object.entries(templates)) {
    const { latenciesMs, elapsedMs, kept } = await keepAsking(url, CLIENT_COUNT, TRAFFIC_MS, () => template(random));
    for (const exchange of kept) await check(exchange, duckDb);
    const rate = Math.round((1000 * latenciesMs.length) / elapsedMs);
    printLine(name, String(rate), median(latenciesMs), percentile(latenciesMs, 0.99), String(kept.length));
  }
}

/** Each query is the first that its process sees. */
async function timeFirstRuns({ runs, duckDb, restart }: Bench): Promise<void> {
  printLine("after a restart", "first ms", "warm ms", "times as long");
  for (const [name, sql] of Object.entries(REPORTS)) {
    const solera = await restart();
    const samples: number[] = [];
    const replies: ArrayBuffer[] = [];
    for (let run = 0; run < 2 * runs; run++) {
      samples.push(await elapsedMs(async () => replies.push(await ask(solera, sql))));
    }
    await check({ sql, body: new Uint8Array(replies[0]) }, duckDb);
    const warmMs = median(samples.slice(runs));
    printLine(name, samples[0], warmMs, samples[0] / warmMs);
  }
}

/** DuckDB writes to the null device, and Solera to a client that reads every byte. */
async function timeLargeReply({ runs, duckDb, restart }: Bench): Promise<void> {
  const solera = await restart();
  const copy = `COPY (${LARGE_QUERY}) TO ${quoteText(devNull)} (FORMAT json, USE_TMP_FILE false)`;
  const downloads = [];
  const duckDbSamples: number[] = [];
  for (let run = 0; run < runs; run++) {
    downloads.push(await download(new URL(solera.brokerUrl), LARGE_QUERY));
    duckDbSamples.push(await elapsedMs(() => duckDb.run(copy)));
  }
  // Comparing every row would take longer than all the rest of the benchmark.
  const sql = `${LARGE_QUERY} WHERE order_id % 100 = 0`;
  await check({ sql, body: new Uint8Array(await ask(solera, sql)) }, duckDb);
  const [soleraMs, duckDbMs] = [median(downloads.map(({ elapsedMs }) => elapsedMs)), median(duckDbSamples)];
  const firstByteMs = median(downloads.map(({ firstByteMs }) => firstByteMs));
  printLine("all orders as JSON", "first byte ms", "Solera ms", "DuckDB ms", "times as fast");
  printLine(`${Math.round(downloads[0].byteCount / 1e6)} MB`, firstByteMs, soleraMs, duckDbMs, duckDbMs / soleraMs);
}

async function watchIdleNode({ restart }: Bench): Promise<void> {
  const solera = await restart();
  const megabytes = (field: string) => (solera.statusBytes(field) ?? Number.NaN) / 1e6;
  const print = (name: string, ...more: number[]) => printLine(name, megabytes("VmRSS"), megabytes("RssAnon"), ...more);
  async function watch(name: string): Promise<void> {
    const beforeMs = processorMs(solera);
    await sleep(WATCH_MS);
    print(name, (100 * (processorMs(solera) - beforeMs)) / WATCH_MS);
  }
  printLine("an idle node", "resident MB", "not of files", "% of a core");
  await sleep(WATCH_MS);
  await watch("after its start");
  for (const sql of Object.values(REPORTS)) await ask(solera, sql);
  await download(new URL(solera.brokerUrl), `${LARGE_QUERY} ORDER BY note`);
  print("as large queries end");
  await sleep(RESTING_MS);
  await watch(`${RESTING_MS / 1000} s later`);
}

/** Of all its threads, since they started. Only Linux tells. */
function processorMs({ processId }: SoleraProcess): number {
  const path = `/proc/${processId}/stat`;
  if (!existsSync(path)) return Number.NaN;
  const [userTicks, systemTicks] = readFileSync(path, "utf8").split(" ").slice(13).map(Number);
  return TICK_MS * (userTicks + systemTicks);
}

function ask(solera: SoleraProcess, sql: string): Promise<ArrayBuffer> {
  return solera.ask({ name: "", sql, notes: new Map(), remarks: [] });
}

async function check({ sql, body }: Exchange, duckDb: DuckDBConnection): Promise<void> {
  const { names, rows } = readReply(new Uint8Array(body).buffer);
  const expected = { rows: await rowsOf(await duckDb.run(sql)), orderedColumns: orderedColumnsOf(sql, names) };
  const difference = describeDifference(rows, expected);
  if (difference) throw new Error(`Wrong answer to ${sql}: ${difference}`);
}
