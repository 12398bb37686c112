// `bun run fuzz`: compares Solera with DuckDB on random tables and queries, and shrinks each failure to a SQL test.
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { runRound } from "./round.ts";
import { shrink } from "./shrink.ts";

const options = new Command("bun run fuzz")
  .option("--seed <number>", "the first round's seed", Number, Date.now())
  .option("--rounds <count>", "sets of tables", Number, 10)
  .option("--queries <count>", "queries on each set", Number, 100)
  .option("--no-shrink", "only print the queries that fail")
  .parse()
  .opts();

const counts = { agreed: 0, overflowed: 0, skipped: 0, differed: 0 };
for (let seed = options.seed; seed < options.seed + options.rounds; seed++) {
  const { world, outcomes } = await runRound(seed, options.queries);
  for (const outcome of outcomes) {
    counts[outcome.kind]++;
    if (outcome.kind !== "differed") continue;
    console.log(`query ${outcome.seed}: ${outcome.question.sql}\n  ${outcome.variant}: ${outcome.fault}`);
    if (!options.shrink) continue;
    const path = join(tmpdir(), `solera-fuzz-${outcome.seed}.sql`);
    writeFileSync(path, await shrink(world, outcome));
    console.log(`  shrunk to ${path}`);
  }
  console.log(`after seed ${seed}: ${JSON.stringify(counts)}`);
}
process.exit(counts.differed === 0 ? 0 : 1);
