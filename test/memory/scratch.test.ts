// A scratch gives out memory that does not overlap, and holds little more than it was asked for.
import { expect, test } from "bun:test";
import { scramble } from "../../bench/workloads/generate.ts";
import { testScratch } from "../support/arena.ts";

const SLACK_BYTES = 64;
const sum = (sizes) => sizes.reduce((total, size) => total + size, 0);
const repeated = (sizes) => Array.from({ length: 40 }, () => sizes).flat();
const MIXED = Array.from({ length: 400 }, (_, index) => scramble(index) % 2 ** (4 + (scramble(index + 1000) % 18)));

test.each([
  ["the rows and text of runs of groups", repeated([4100, 330_000, 880_000])],
  ["just over half a chunk", repeated([530_000])],
  ["small pieces between large ones", repeated([100, 3_000_000, 100, 1_048_000])],
  ["every size", MIXED],
])("%s: under a quarter more is held", (_, sizes) => {
  const scratch = testScratch();
  for (const size of sizes) scratch.allocate(size);
  expect(scratch.bytesHeld).toBeLessThan(1.25 * sum(sizes));
  scratch.release();
  expect(scratch.budget.pages.bytesHeldBy(scratch.budget.owner)).toBe(0);
});

test("allocations stay apart and within what is held, before and after a reset", () => {
  const scratch = testScratch();
  for (const sizes of [[600_000], [100, 500_000, 100], MIXED, MIXED.toReversed()]) {
    const spans = sizes.map((size) => ({ start: scratch.allocate(size), size: size + SLACK_BYTES }));
    spans.sort((left, right) => left.start - right.start);
    const overlapping = spans.filter(({ start, size }, index) => start + size > spans[index + 1]?.start);
    expect(overlapping).toEqual([]);
    expect(scratch.bytesHeld).toBeGreaterThanOrEqual(sum(spans.map(({ size }) => size)));
    scratch.reset();
  }
  scratch.release();
});

test.each([[[600_000]], [MIXED]])("after a reset, the same allocations take no more pages", (sizes) => {
  const scratch = testScratch();
  for (const size of sizes) scratch.allocate(size);
  scratch.reset();
  const { activity } = scratch.budget.pages;
  for (const size of sizes) scratch.allocate(size);
  expect(scratch.budget.pages.activity).toBe(activity);
  scratch.release();
});
