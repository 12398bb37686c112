// Times a tiny query and a large result through each way in, on each runtime.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BUNDLE_FOLDER } from "../../src/platform/installed.js";
import { bundlePackage } from "../../src/platform/package-bundle.ts";
import { elapsedMs, median, printLine } from "../measure.ts";
import { BUN, RUNTIMES } from "../runtimes.ts";
import type { Job, Query, Timings } from "./reader.ts";

type Options = Readonly<{ scale: number; threads: number; runs: number; only?: RegExp }>;
type Command = readonly string[];

/** The command as it is installed. */
const MAIN = join(BUNDLE_FOLDER, "cli-main.js");
const READER = join(import.meta.dirname, "reader.ts");

export async function runInterfaceBenchmark(folder: string, { scale, threads, runs, only }: Options): Promise<void> {
  await bundlePackage();
  const rowCount = Math.round(1_000_000 * scale);
  const file = writeEvents(join(folder, "events.csv"), rowCount);
  const smallFile = writeEvents(join(folder, "small.csv"), 100);
  const tiny = { sql: "SELECT 1", rowCount: 1, runCount: 40 * runs };
  const large = { sql: "SELECT * FROM events", rowCount, runCount: runs };
  for (const [name, runtime] of Object.entries(RUNTIMES).filter(([name]) => only?.test(name) ?? true)) {
    await using node = await startNode(runtime, join(folder, name), threads);
    run(BUN, MAIN, "load", file, "--controller", node.controllerUrl);
    const job: Job = { url: node.url, file, threads, queries: [tiny, large] };
    const timings: Timings = JSON.parse(run(runtime, READER, JSON.stringify(job)));
    const time = (query: Query, ...flags: string[]) =>
      timeCommand([...runtime, MAIN, "query", query.sql, ...flags], { ...query, runCount: runs }, join(folder, "out"));
    for (const format of ["csv", "json", "table"]) {
      const flags = ["--format", format, "--broker", node.url];
      timings[`solera query, as ${format}`] = [await time(tiny, ...flags), await time(large, ...flags)];
    }
    printLine(`On ${name}`, "tiny, ms", "large, ms", "of HTTP JSON");
    for (const [way, [tinyMs, largeMs]] of Object.entries(timings)) {
      printLine(way, tinyMs, largeMs, largeMs / timings["HTTP JSON"][1]);
    }
    printLine("solera query, over a small file", await time(tiny, smallFile));
    console.log();
  }
}

function writeEvents(path: string, rowCount: number): string {
  const lines = Array.from(
    { length: rowCount },
    (_, row) => `${row},${2 ** 40 + row * 7919},${(row % 9973) / 8},city ${row % 1000},order-${row.toString(36)}\n`,
  );
  writeFileSync(path, `id,account,amount,city,reference\n${lines.join("")}`);
  return path;
}

function run([program, ...first]: Command, ...parameters: string[]): string {
  return execFileSync(program, [...first, ...parameters], { encoding: "utf8" });
}

/** From the start of the process to its end, with its output going to a file. */
async function timeCommand([program, ...parameters]: Command, query: Query, outputPath: string): Promise<number> {
  const samples: number[] = [];
  while (samples.length < query.runCount) {
    const output = openSync(outputPath, "w");
    samples.push(await elapsedMs(() => execFileSync(program, parameters, { stdio: ["ignore", output, "inherit"] })));
    closeSync(output);
  }
  if (readFileSync(outputPath, "latin1").split("\n").length <= query.rowCount + 1) throw new Error("Rows are missing.");
  return median(samples);
}

async function startNode([program, ...first]: Command, dataFolder: string, threads: number) {
  const flags = ["--broker-port", "0", "--controller-port", "0", "--data-dir", dataFolder, "--threads", `${threads}`];
  const settings = ["--set", "pinot.broker.timeoutMs=600000"];
  const child = spawn(program, [...first, MAIN, "start", ...flags, ...settings], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const [greeting] = await Promise.race([once(child.stdout, "data"), exited]);
  const [url, controllerUrl] = String(greeting).match(/http:\S+/g) ?? [];
  if (!url) throw new Error("The node did not start.");
  const stop = async () => {
    child.kill();
    await exited;
  };
  return { url, controllerUrl, [Symbol.asyncDispose]: stop };
}
