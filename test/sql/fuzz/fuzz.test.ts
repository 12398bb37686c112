// A quick slice of `bun run fuzz`.
import { expect, test } from "bun:test";
import { runRound } from "./round.ts";

test("random queries on random tables agree with DuckDB", async () => {
  const { outcomes } = await runRound(1, 40);
  const faults = outcomes.filter(({ fault }) => fault).map(({ question, fault }) => `${question.sql}: ${fault}`);
  expect(faults).toEqual([]);
  expect(outcomes.filter(({ kind }) => kind === "agreed").length).toBeGreaterThan(15);
});
