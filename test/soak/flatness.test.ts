import { expect, test } from "bun:test";
import { isFlat, ROUND_COUNT } from "./flatness.ts";

const rounds = (valueIn) => Array.from({ length: ROUND_COUNT }, (_, round) => valueIn(round));

test.each([
  ["warming up", rounds((round) => 20 + 5 * Math.min(round, 3)), true],
  ["a late spike", rounds((round) => (round === 11 ? 90 : 20)), true],
  ["half a MiB a round", rounds((round) => 20 + round / 2), false],
  ["a leak under spikes", rounds((round) => 20 + round + 30 * (round % 2)), false],
])("%s", (_, values, expected) => {
  expect(isFlat("heap MiB", values)).toBe(expected);
});
