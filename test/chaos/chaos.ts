// `bun run chaos`: strikes a cluster with random faults while it answers queries and takes rows.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { Random } from "../../bench/workloads/generate.ts";
import { unlessInterrupted } from "../support/runs.ts";
import { anyFault } from "./faults.ts";
import { Trial } from "./trial.ts";

/** Most are over before a node is missed. The longest outlast the wait for a server to come back. */
const LASTING_MS = [100, 300, 600, 1000, 1500, 2500, 3000, 5000];

const options = new Command("bun run chaos")
  .option("--seed <number>", "decides the faults and their order", Number, Date.now())
  .option("--faults <count>", "how many", Number, 200)
  .option("--only <pattern>", "only the faults whose descriptions match", "")
  .addOption(new Option("--catalog <kind>").choices(["postgres", "sqlite"]).default("postgres"))
  .addOption(new Option("--store <kind>").choices(["folder", "s3"]).default("folder"))
  .parse()
  .opts();

const describe = ({ victim, name }) => `${victim} ${name}`;

/** One, or sometimes two at once with different victims. */
function nextFaults(world, random) {
  const first = anyFault(world, random);
  if (!describe(first).match(options.only)) return nextFaults(world, random);
  const second = anyFault(world, random);
  return random.below(4) === 0 && second.victim !== first.victim ? [first, second] : [first];
}

async function run(trial) {
  for (let count = 0; count < options.faults; ) {
    const random = new Random(`${options.seed} fault ${count}`);
    const faults = nextFaults(trial.world, random);
    const lastingMs = LASTING_MS[random.below(LASTING_MS.length)];
    count += faults.length;
    const seconds = (performance.now() / 1000).toFixed(0);
    console.log(`${count} at ${seconds} s, for ${lastingMs} ms: ${faults.map(describe).join("; ")}`);
    await trial.endure(faults, lastingMs);
  }
  await trial.finish();
}

function saveLogs({ nodes }) {
  const folder = mkdtempSync(join(tmpdir(), "solera-chaos-"));
  for (const { name, output } of nodes) writeFileSync(join(folder, `${name.replace(" ", "-")}.log`), output);
  return folder;
}

console.log(`seed ${options.seed}`);
const trial = await Trial.start(options.seed, options);
const failure = await unlessInterrupted(run(trial)).catch((error) => error);
const { answerCount, errors, ledgers } = trial.traffic;
for (const [message, count] of [...errors].sort()) console.log(`${String(count).padStart(6)} ${message}`);
const batchCount = ledgers.reduce((count, { acknowledged }) => count + acknowledged.length, 0);
console.log(`${answerCount} answers and ${batchCount} acknowledged batches were checked.`);
console.log(failure ? `FAILED: ${failure.stack}` : `Nothing was lost in ${options.faults} faults.`);
console.log(`The nodes' logs are in ${saveLogs(trial.world)}`);
await trial[Symbol.asyncDispose]();
process.exit(failure ? 1 : 0);
