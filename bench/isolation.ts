// How much other queries' load delays a short query: with no set-up, and as a primary workload beside a secondary one.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { elapsedMs, median, percentile, printLine } from "./measure.ts";
import { readReply, SoleraProcess } from "./queries/solera.ts";

const ROW_COUNT = 1_000_000;
const PHASE_MS = 5000;
const LOAD_COUNT = 4;
const SETTLING_MS = 500;

const SHORT = "SELECT n % 10, count(*), max(n) FROM numbers WHERE n < 200000 GROUP BY 1";
const ENDLESS = "SELECT max(a.n * b.n + c.n) FROM numbers a, numbers b, numbers c WHERE b.n < 9999 AND c.n < 9999";

export async function runIsolationBenchmark(folder: string, threadCount: number): Promise<void> {
  const path = join(folder, "numbers.csv");
  writeFileSync(path, `n\n${Array.from({ length: ROW_COUNT }, (_, index) => index).join("\n")}\n`);
  const solera = await SoleraProcess.start(join(folder, "isolation"), threadCount);
  const ask = (sql: string) => solera.ask({ name: "", sql, notes: new Map(), remarks: [] });

  /** Prints the short query's times, and gives its 99th percentile. */
  async function measure(name: string, load: readonly string[] = []): Promise<number> {
    const pending = load.map((sql) => ask(`SET clientQueryId='load'; ${sql}`));
    let hasLoadEnded = false;
    Promise.race(pending).then(() => {
      hasLoadEnded = true;
    });
    await sleep(SETTLING_MS);
    const samples: number[] = [];
    const endMs = performance.now() + PHASE_MS;
    while (performance.now() < endMs) samples.push(await elapsedMs(() => ask(SHORT).then(readReply)));
    if (hasLoadEnded) throw new Error(`The load ended before "${name}" had been measured.`);
    if (load.length > 0) await solera.cancel("load");
    await Promise.all(pending);
    const p99 = percentile(samples, 0.99);
    printLine(name, String(samples.length), median(samples), p99);
    return p99;
  }

  try {
    await solera.load({ name: "numbers", path, delimiter: ",", columns: { n: "LONG" } });
    printLine("a short query, in ms", "runs", "median", "p99");
    await measure("warming up");
    const aloneMs = await measure("alone");
    await measure(`beside ${LOAD_COUNT} endless joins`, new Array(LOAD_COUNT).fill(ENDLESS));
    await solera.configure({ "pinot.query.scheduler.name": "binary_workload" });
    const secondary = new Array(LOAD_COUNT).fill(`SET isSecondaryWorkload=true; ${ENDLESS}`);
    const besideMs = await measure(`beside ${LOAD_COUNT} secondary ones`, secondary);
    console.log(`The secondary workload changes the p99 by ${Math.round(100 * (besideMs / aloneMs - 1))}%.`);
  } finally {
    await solera.stop();
  }
}
