// Prints what a benchmark measured.
import { geometricMean, printLine } from "../measure.ts";

export type Timing = Readonly<{ soleraMs: number; duckDbMs: number }>;
/** By query. One that failed or gave a wrong answer has no timing. */
export type Timings = ReadonlyMap<string, Timing>;

export function ratioOf({ soleraMs, duckDbMs }: Timing): number {
  return duckDbMs / soleraMs;
}

export function printHeading(): void {
  printLine("query", "Solera ms", "DuckDB ms", "times as fast");
}

export function printTiming(name: string, timing: Timing): void {
  printLine(name, timing.soleraMs, timing.duckDbMs, ratioOf(timing));
}

export function printSummary(timings: Timings, queryCount: number): void {
  if (timings.size > 0) printTiming("geometric mean", meanOf([...timings.values()]));
  console.log(`${timings.size} of ${queryCount} answers are DuckDB's`);
}

export function printScaling(oneThread: Timings, allThreads: Timings): void {
  console.log();
  printLine("gain over one thread", "Solera", "DuckDB");
  const gains: Timing[] = [];
  for (const [name, before] of oneThread) {
    const after = allThreads.get(name);
    if (!after) continue;
    const gain = { soleraMs: before.soleraMs / after.soleraMs, duckDbMs: before.duckDbMs / after.duckDbMs };
    printLine(name, gain.soleraMs, gain.duckDbMs);
    gains.push(gain);
  }
  const mean = meanOf(gains);
  printLine("geometric mean", mean.soleraMs, mean.duckDbMs);
}

export function formatBytes(byteLength: number | undefined): string {
  return byteLength === undefined ? "unknown" : `${Math.round(byteLength / 2 ** 20)} MiB`;
}

function meanOf(timings: readonly Timing[]): Timing {
  return {
    soleraMs: geometricMean(timings.map(({ soleraMs }) => soleraMs)),
    duckDbMs: geometricMean(timings.map(({ duckDbMs }) => duckDbMs)),
  };
}
