// Times kernels on this thread, on inputs that fit the caches and on inputs that do not.
import { type Arena, attachArena, createArena, enterArena } from "../../src/memory/arena.ts";
import { openBudget } from "../../src/memory/budget.ts";
import { Scratch } from "../../src/memory/scratch.ts";
import { BLOCK_ROWS } from "../../src/storage/format.ts";
import { median, printLine } from "../measure.ts";
import { type KernelCase, kernelCases } from "./cases.ts";
import { Inputs } from "./inputs.ts";
import { copying, dependentMiss } from "./yardsticks.ts";

const UNCACHED_ROWS = 2 ** 24;
/** Passes repeat for this long in each sample. The first sample only lets the compiler optimize. */
const SAMPLE_MS = 30;

export function runMicrobenchmarks({ only, runs }: Readonly<{ only?: RegExp; runs: number }>): void {
  const arena = attachArena(createArena());
  enterArena(arena);
  const time = (kernel: KernelCase, rowCount: number) => timeKernel(kernel, rowCount, runs, arena);
  const bandwidth = copying.rowBytes / time(copying, UNCACHED_ROWS);
  const missNs = time(dependentMiss, UNCACHED_ROWS);
  console.log(
    `Memory gives ${bandwidth.toFixed(1)} GB/s in order, and a dependent miss takes ${missNs.toFixed(0)} ns.`,
  );
  printLine("", `${BLOCK_ROWS} rows`, `${UNCACHED_ROWS} rows`);
  printLine("kernel", "ns a row", "ns a row", "input GB/s", "of bandwidth", "of a miss");
  for (const kernel of kernelCases.filter(({ name }) => only?.test(name) ?? true)) {
    const [cachedNs, uncachedNs] = [BLOCK_ROWS, UNCACHED_ROWS].map((rowCount) => time(kernel, rowCount));
    const speed = kernel.rowBytes / uncachedNs;
    const shares = kernel.isRandom ? ["", uncachedNs / missNs] : [speed / bandwidth];
    printLine(kernel.name, cachedNs, uncachedNs, speed, ...shares);
  }
}

/** In nanoseconds for each row. */
function timeKernel(kernel: KernelCase, rowCount: number, runCount: number, { pages }: Arena): number {
  const budget = openBudget(pages, Number.POSITIVE_INFINITY);
  const pass = kernel.prepare(new Inputs(new Scratch(budget), rowCount));
  const samples = Array.from(
    { length: 1 + runCount },
    () => (1e6 * meanMs(pass)) / (rowCount * (kernel.stepsPerRow ?? 1)),
  );
  pages.closeOwner(budget.owner);
  return median(samples.slice(1));
}

function meanMs(pass: () => void): number {
  const startMs = performance.now();
  let passCount = 0;
  for (; performance.now() - startMs < SAMPLE_MS; passCount++) pass();
  return (performance.now() - startMs) / passCount;
}
