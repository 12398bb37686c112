// The command line of `bun run bench`. docs/performance.md gives the method.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { runBenchmark } from "./queries/benchmark.ts";
import { runClusterBenchmark } from "./queries/cluster.ts";
import { SoleraProcess } from "./queries/solera.ts";
import { dataSetFolder, runSuite } from "./queries/suite.ts";
import { DENO } from "./runtimes.ts";
import { DATA_SETS, dataSetOf, writeDataSet } from "./workloads/data-sets.ts";
import { featuresWorkload, folderWorkload, isParquet, queriesOf, type Workload } from "./workloads/workload.ts";

type Options = Readonly<{
  columns?: string;
  scale: number;
  scales: readonly number[];
  chart?: string;
  loadOnly?: boolean;
  threads: number;
  scaling?: boolean;
  cluster?: boolean;
  loading?: boolean;
  deno?: boolean;
  only?: RegExp;
  runs: number;
  dataDir?: string;
}>;

await new Command("bun run bench")
  .description("Times queries through Solera's HTTP API beside DuckDB, and checks every answer.")
  .argument(
    "[workload]",
    `all, ${Object.values(DATA_SETS).flat().join(", ")}, features, micro, serving, isolation, kafka, interfaces, or a folder with a CSV file for each table`,
    "analytics",
  )
  .argument("[queries]", "for a folder: a file of queries, each ending in ; under a `-- name` comment")
  .option("--columns <file>", "for a folder: types as JSON, {table: {column: TYPE}}; else they are inferred")
  .option("--scale <factor>", "multiplies the rows of a seeded workload", positiveNumber, 1)
  .option(
    "--scales <factors>",
    "for all: the sizes to run",
    (text) => text.split(",").map(positiveNumber),
    [0.1, 1, 10],
  )
  .option("--chart <file>", "for all: draw the ratios as SVG")
  .option("--load-only", "for all: fill --data-dir, and time nothing")
  .option("--threads <count>", "threads for each engine", positiveNumber, availableParallelism())
  .option("--scaling", "run with one thread and then with --threads, and compare the two")
  .option("--cluster", "time two servers of one thread beside one process of two, and then a shuffle")
  .option("--loading", "time just the loading of the tables, from CSV and from Parquet")
  .option("--deno", "run Solera on Deno")
  .option(
    "--only <regex>",
    "run only the queries, kernels or (for all) workloads whose names match",
    (text) => new RegExp(text),
  )
  .option("--runs <count>", "timed runs of each query; a slow one gets fewer", positiveNumber, 5)
  .option("--data-dir <folder>", "keep both engines' loaded data here, and reuse it")
  .action(run)
  .parseAsync();

async function run(name: string, queriesPath: string | undefined, options: Options, command: Command): Promise<void> {
  if (name === "micro") return (await import("./micro/micro.ts")).runMicrobenchmarks(options);
  if (
    !queriesPath &&
    !dataSetOf(name) &&
    !["all", "features", "serving", "isolation", "kafka", "interfaces"].includes(name)
  )
    command.error(`No workload is called ${name}. A folder needs a file of queries.`);

  const folder = options.dataDir ?? mkdtempSync(join(tmpdir(), "solera-bench-"));
  mkdirSync(folder, { recursive: true });
  if (!options.dataDir) process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  process.once("SIGINT", () => process.exit(130));
  if (options.deno) SoleraProcess.runtime = DENO;

  if (name === "serving") return (await import("./serving/serving.ts")).runServingBenchmark(folder, options);
  if (name === "kafka") return (await import("./kafka/benchmark.ts")).runKafkaBenchmark(folder, options);
  if (name === "isolation") return (await import("./isolation.ts")).runIsolationBenchmark(folder, options.threads);
  if (name === "interfaces") return (await import("./interfaces/interfaces.ts")).runInterfaceBenchmark(folder, options);
  if (name === "all") {
    process.exitCode = (await runSuite(folder, options)) ? 0 : 1;
    return;
  }
  const dataSet = queriesPath ? undefined : dataSetOf(name);
  const tablesFolder = dataSet ? dataSetFolder(folder, dataSet, options.scale) : folder;
  let workload: Workload;
  if (queriesPath) workload = await folderWorkload(name, queriesPath, options.columns);
  else if (!dataSet) workload = await featuresWorkload(options.scale, folder);
  else workload = { tables: await writeDataSet(dataSet, options.scale, tablesFolder), queries: queriesOf(name) };
  if (options.loading) {
    if (workload.tables.some(isParquet)) command.error("--loading starts from CSV files: give a folder, or features.");
    const { runLoadingBenchmark } = await import("./queries/loading.ts");
    process.exitCode = (await runLoadingBenchmark(workload.tables, folder, options.threads)) ? 0 : 1;
    return;
  }
  const queries = workload.queries.filter((query) => options.only?.test(query.name) ?? true);
  if (queries.length === 0) command.error("There is no query to run.");
  const threadCounts = options.scaling ? [1, options.threads] : [options.threads];
  const benchmark = options.cluster ? runClusterBenchmark : runBenchmark;
  const isAllRight = await benchmark(
    { ...workload, queries },
    { folder: tablesFolder, threadCounts, runCount: options.runs },
  );
  process.exitCode = isAllRight ? 0 : 1;
}

function positiveNumber(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("It must be a positive number.");
  return Number(text);
}
