// One seed's tables, and its queries on them in the variants.
import { QueryMaker } from "./queries.ts";
import { makeTables } from "./tables.ts";
import { Trial } from "./trial.ts";

/** Each query runs in one variant of this many, since more queries find more than more variants do. */
const VARIANT_STRIDE = 3;
/** Queries that run at once share threads, arenas and dictionaries. */
const CLIENT_COUNT = 3;

/** Gives each query's outcome, with the `seed` that makes it again. */
export async function runRound(seed, queryCount) {
  const world = makeTables(seed);
  using trial = await Trial.open(world);
  const outcomes = [];
  for (let index = 0; index < queryCount; index++) {
    const question = new QueryMaker(world, `${seed}.${index}`).question();
    const rows = await trial.expectedRows(question);
    // Random conditions often leave no row, which shows little.
    const isTelling = rows && (rows.length > 0 || index % 4 === 0);
    outcomes.push({ index, seed: `${seed}.${index}`, question, rows, kind: isTelling ? "agreed" : "skipped" });
  }
  const variants = trial.databases.variants();
  // The standard variant takes every query, and then has a turn like the others, on the plans that it has kept.
  for (const [turn, variant] of [variants[0], ...variants].entries()) {
    const isDue = ({ index, kind }) =>
      (kind === "agreed" || kind === "overflowed") && (turn === 0 || (turn + index) % VARIANT_STRIDE === 0);
    const due = outcomes.filter(isDue).values();
    const client = async () => {
      for (const outcome of due) {
        const { fault, isOverflow } = await trial.judge(variant, outcome.question, outcome.rows);
        if (isOverflow) outcome.kind = "overflowed";
        if (fault) Object.assign(outcome, { kind: "differed", variant: variant.variant, fault });
      }
    };
    await Promise.all(Array.from({ length: CLIENT_COUNT }, client));
  }
  return { world, outcomes };
}
