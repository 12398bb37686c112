// The single pass over a funnel's events finds what trying every start would.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { followFunnel, readFunnelOptions } from "../../../src/functions/aggregate/funnel-matching.ts";
import { sample } from "../scalar/property.ts";

const STEP_COUNT = 4;
const WINDOW = 12n;
const event = fc.record({ time: fc.bigInt({ min: 0n, max: 25n }), step: fc.integer({ min: -1, max: STEP_COUNT - 1 }) });

function stepsFrom([start, ...later], modes) {
  let taken = [start];
  for (const { time, step } of later.filter(({ time }) => time - start.time < WINDOW)) {
    if (modes.includes("strict_deduplication") && step === taken.length - 1) break;
    if (modes.includes("strict_order") && step !== taken.length) break;
    if (modes.includes("strict_increase") && time === taken.at(-1).time) continue;
    if (step === taken.length) taken = [...taken, { time, step }];
  }
  return taken.length;
}

test.each(["", "strict_order", "strict_deduplication", "strict_increase", "strict_increase,strict_deduplication"])(
  "with modes '%s'",
  async (modes) => {
    const funnel = { ...readFunnelOptions(modes ? [`mode=${modes}`] : []), window: WINDOW, stepCount: STEP_COUNT };
    for (const events of await sample(fc.array(event, { maxLength: 30, size: "max" }), 500)) {
      const sorted = events.toSorted((left, right) => Number(left.time - right.time) || left.step - right.step);
      const reached = sorted.map(({ step }, index) => (step === 0 ? stepsFrom(sorted.slice(index), modes) : 0));
      expect(followFunnel(events, funnel).stepsReached).toBe(Math.max(0, ...reached));
    }
  },
);
