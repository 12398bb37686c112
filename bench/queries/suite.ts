// Runs every seeded workload at several sizes, and sums each up in a line.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { geometricMean } from "../measure.ts";
import { DATA_SETS, writeDataSet } from "../workloads/data-sets.ts";
import { queriesOf } from "../workloads/workload.ts";
import { loadEngines, type Round, runRound } from "./benchmark.ts";
import { drawChart } from "./chart.ts";
import { loadSolera } from "./load.ts";
import { formatBytes, ratioOf } from "./report.ts";

export type SuiteOptions = Readonly<{
  scales: readonly number[];
  threads: number;
  runs: number;
  /** Tested on the names of workloads. */
  only?: RegExp;
  loadOnly?: boolean;
  chart?: string;
}>;
export type Outcome = Round & Readonly<{ workload: string; scale: number }>;

export function dataSetFolder(root: string, dataSet: string, scale: number): string {
  const folder = join(root, `${dataSet}-${scale}`);
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Says whether every answer was right. */
export async function runSuite(root: string, options: SuiteOptions): Promise<boolean> {
  const outcomes: Outcome[] = [];
  for (const scale of options.scales) {
    for (const [dataSet, names] of Object.entries(DATA_SETS)) {
      const workloads = names.filter((name) => options.only?.test(name) ?? true);
      if (workloads.length === 0) continue;
      console.log(`\nLoading ${dataSet} at scale ${scale}`);
      const folder = dataSetFolder(root, dataSet, scale);
      const tables = await writeDataSet(dataSet, scale, folder);
      if (options.loadOnly) {
        await loadSolera(tables, join(folder, "solera"), options.threads);
        continue;
      }
      const loaded = await loadEngines(tables, folder, options.threads);
      for (const workload of workloads) {
        console.log(`\n${workload} at scale ${scale}`);
        const round = await runRound(queriesOf(workload), loaded, options.threads, options.runs);
        outcomes.push({ ...round, workload, scale });
      }
      await loaded.close();
    }
  }
  const measured = outcomes.filter(({ timings }) => timings.size > 0);
  if (measured.length > 0) printOutcomes(measured);
  if (options.chart) writeFileSync(options.chart, drawChart(measured));
  return outcomes.every(({ failureCount }) => failureCount === 0);
}

/** As a Markdown table. Growth is over the workload's line before. */
function printOutcomes(outcomes: readonly Outcome[]): void {
  const printRow = (...cells: readonly (string | number)[]) => console.log(`| ${cells.join(" | ")} |`);
  const headings = "Workload,Scale,Times as fast,Slowest beside DuckDB,Under 1.0,Failed,Time grew,Memory,Memory grew";
  console.log();
  printRow(...headings.split(","));
  printRow(...headings.split(",").map(() => "---"));
  for (const sizes of Map.groupBy(outcomes, ({ workload }) => workload).values()) {
    for (const [index, outcome] of sizes.entries()) {
      const { workload, scale, timings, failureCount, peakBytes } = outcome;
      const ratios = [...timings].map(([name, timing]) => ({ name, ratio: ratioOf(timing) }));
      const slowest = ratios.reduce((worst, query) => (query.ratio < worst.ratio ? query : worst));
      const smaller: Outcome | undefined = sizes[index - 1];
      printRow(
        workload,
        scale,
        geometricMean(ratios.map(({ ratio }) => ratio)).toFixed(2),
        `${slowest.name}, ${slowest.ratio.toFixed(2)}`,
        `${ratios.filter(({ ratio }) => ratio < 1).length} of ${ratios.length}`,
        failureCount,
        smaller ? timeGrowth(smaller, outcome).toFixed(1) : "",
        formatBytes(peakBytes),
        peakBytes && smaller?.peakBytes ? (peakBytes / smaller.peakBytes).toFixed(1) : "",
      );
    }
  }
}

function timeGrowth(smaller: Outcome, larger: Outcome): number {
  const growths = [...larger.timings].flatMap(([name, { soleraMs }]) => {
    const before = smaller.timings.get(name);
    return before ? [soleraMs / before.soleraMs] : [];
  });
  return geometricMean(growths);
}
