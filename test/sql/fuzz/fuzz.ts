// `bun run fuzz`: compares Solera with DuckDB on random tables and queries, and shrinks each failure to a SQL test.
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { VARIANT_NAMES } from "../runner/variants.ts";
import { Round } from "./round.ts";
import { shrink } from "./shrink.ts";

const options = new Command("bun run fuzz")
  .option("--seed <number>", "the first round's seed", Number, Date.now())
  .option("--rounds <count>", "sets of tables", Number, 19)
  .option("--until <count>", "go on until this many queries have agreed, or one differs", Number)
  .option("--queries <count>", "queries on each set", Number)
  .addOption(new Option("--size <size>", "only tables of this size").choices(["small", "medium", "large"]))
  .addOption(new Option("--variant <name>", "only this way of running").choices(VARIANT_NAMES))
  .option("--no-shrink", "only print the queries that fail")
  .option("--refusals", "also print why queries were skipped")
  .parse()
  .opts();

const counts = { agreed: 0, overflowed: 0, skipped: 0, differed: 0 };
const agreed = { "with no row": 0, "with other constants": 0, "on large tables": 0 };
const failures = [];
const isOver = (seed) =>
  options.until ? counts.agreed >= options.until || counts.differed > 0 : seed >= options.seed + options.rounds;

let next = Round.prepare(options.seed, options);
for (let seed = options.seed; !isOver(seed); seed++) {
  const round = await next;
  // DuckDB works on the next round while Solera runs this one.
  next = Round.prepare(seed + 1, options);
  for (const outcome of await round.run()) tally(round.world, outcome);
  const { user, system } = process.cpuUsage();
  const times = `${Math.round(process.uptime())} s, ${Math.round((user + system) / 1e6)} s of CPU`;
  console.log(`seed ${seed} (${round.world.size}, ${round.world.variant}): ${listed(counts)}; ${times}`);
}
(await next).trial[Symbol.dispose]();
console.log(`Of those that agreed: ${listed(agreed)}.`);

for (const { world, outcome } of options.shrink ? failures : []) {
  const path = join(tmpdir(), `solera-fuzz-${outcome.seed}.sql`);
  writeFileSync(path, await shrink(world, outcome));
  console.log(`query ${outcome.seed} is shrunk to ${path}`);
}
process.exit(counts.differed === 0 ? 0 : 1);

function tally(world, outcome) {
  const { kind, seed, question, rows, draw } = outcome;
  counts[kind]++;
  if (kind === "agreed") {
    agreed["with no row"] += Number(rows?.length === 0);
    agreed["with other constants"] += Number(draw > 0);
    agreed["on large tables"] += Number(world.size === "large");
  } else if (kind === "skipped" && options.refusals) {
    console.log(`query ${seed}: ${question.duckDbSql}\n  skipped: ${outcome.refusal.split("\n")[0]}`);
  } else if (kind === "differed" && failures.at(-1)?.outcome.seed !== seed) {
    console.log(`query ${seed}: ${question.sql}\n  differed: ${outcome.fault}`);
    failures.push({ world, outcome });
  }
}

function listed(numbers) {
  return Object.entries(numbers)
    .map(([name, count]) => `${count} ${name}`)
    .join(", ");
}
