// A quick slice of `bun run fuzz`.
import { expect, test } from "bun:test";
import { Round } from "./round.ts";

test.each([
  [1, "small", "standard", 200],
  [2, "small", "distributed as if large", 100],
  [3, "medium", "every column indexed", 60],
])("random queries agree with DuckDB: seed %d, %s, %s", async (seed, size, variant, queries) => {
  const round = await Round.prepare(seed, { size, variant, queries });
  const outcomes = await round.run();
  const faults = outcomes.filter(({ kind }) => kind === "differed");
  expect(faults.map(({ question, fault }) => `${question.sql}: ${fault}`)).toEqual([]);
  expect(outcomes.filter(({ kind }) => kind === "agreed").length).toBeGreaterThan(queries / 2);
});
