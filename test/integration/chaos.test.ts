// A short fault run, with one fault of each kind. `bun run chaos` is the long one.
import { test } from "bun:test";
import { Random } from "../../bench/workloads/generate.ts";
import { FAULTS } from "../chaos/faults.ts";
import { Trial } from "../chaos/trial.ts";

test("answers are exact and no row is lost through each kind of fault", async () => {
  await using trial = await Trial.start(1);
  for (const kind of FAULTS.keys()) await trial.endure([kind(trial.world, new Random(kind.name))], 1000);
  await trial.finish();
}, 400_000);
