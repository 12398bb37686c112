// `bun run soak`: keeps Solera busy with good and bad clients, and fails if any of its processes grows or slows.
import { Command } from "commander";
import { Random } from "../../bench/workloads/generate.ts";
import { any } from "../sql/fuzz/tables.ts";
import { anyByWeight, unlessInterrupted } from "../support/runs.ts";
import { ACTIVITIES } from "./activities.ts";
import { ALLOWANCES, isFlat, ROUND_COUNT } from "./flatness.ts";
import { sample, seriesOf } from "./samples.ts";
import { startSubjects } from "./subjects.ts";

const CLIENT_COUNT = 4;
/** For cursors to expire, and files to be dropped. */
const SETTLING_MS = 2000;

const options = new Command("bun run soak")
  .option("--minutes <count>", "how long the clients work", Number, 30)
  .option("--rate <count>", "activities a second, at most", Number, 6)
  .option("--seed <number>", "decides the activities", Number, Date.now())
  .option("--only <pattern>", "only the activities whose names match", "")
  .parse()
  .opts();

const activities = [...ACTIVITIES].filter(([{ name }]) => name.match(options.only));
let activityCount = 0;

async function work(clients, random, endMs) {
  while (performance.now() < endMs) {
    const pace = Bun.sleep((2000 * random.fraction() * CLIENT_COUNT) / options.rate);
    await Promise.all([anyByWeight(random, activities)(any(random, clients), random), pace]);
    activityCount++;
  }
}

/** Gives each round's samples, in the order of the subjects. */
async function soak({ clients, subjects }) {
  const rounds = [];
  for (let round = 1; round <= ROUND_COUNT; round++) {
    const endMs = performance.now() + (60_000 * options.minutes) / ROUND_COUNT;
    const randoms = Array.from({ length: CLIENT_COUNT }, (_, index) => new Random(`${options.seed} ${round} ${index}`));
    await Promise.all(randoms.map((random) => work(clients, random, endMs)));
    for (const { controller } of clients) {
      for (const table of ["appended", "streamed_REALTIME"]) await controller(`DELETE /segments/${table}`);
    }
    await Bun.sleep(SETTLING_MS);
    rounds.push(await Array.fromAsync(subjects, sample));
    console.log(`round ${round} of ${ROUND_COUNT}: ${activityCount} activities`);
  }
  return rounds;
}

/** Prints every series, and says whether all are flat. */
function judge(subjects, rounds) {
  const verdicts = Object.keys(ALLOWANCES).flatMap((measure) => {
    console.log(`\n${measure}`);
    return subjects.map(({ name }, index) => {
      const values = seriesOf(
        measure,
        rounds.map((samples) => samples[index]),
      );
      const cells = values.map((value) => String(Number(value.toFixed(1))).padStart(7));
      console.log(name.padEnd(12) + cells.join("") + (isFlat(measure, values) ? "" : "  GROWS"));
      return isFlat(measure, values);
    });
  });
  return verdicts.every(Boolean);
}

async function main() {
  await using parts = new AsyncDisposableStack();
  const started = await startSubjects(parts);
  return judge(started.subjects, await unlessInterrupted(soak(started)));
}

console.log(`seed ${options.seed}`);
const hasPassed = await main();
console.log(hasPassed ? "\nAll is flat." : "\nFAILED");
process.exit(hasPassed ? 0 : 1);
