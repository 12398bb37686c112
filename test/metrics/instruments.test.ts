// Meters and timers, against what their definitions give.
import { expect, test } from "bun:test";
import { Meter, Timer } from "../../src/metrics/instruments.ts";

test("a steady flow shows as its rate, and fades when it stops", () => {
  let nowMs = 0;
  const meter = new Meter(() => nowMs);
  for (nowMs = 100; nowMs <= 3_600_000; nowMs += 100) meter.mark(2);
  expect(meter.attributes().Count).toBe(72_000);
  expect(meter.attributes().OneMinuteRate).toBeCloseTo(20, 1);
  expect(meter.attributes().MeanRate).toBeCloseTo(20, 1);
  nowMs += 60_000;
  expect(meter.attributes().OneMinuteRate).toBeCloseTo(20 / Math.E, 1);
});

test("a timer gives percentiles of its latest times, and none before the first", () => {
  const timer = new Timer();
  expect(timer.attributes()).not.toHaveProperty("Max");
  for (let time = 100; time >= 1; time--) timer.record(time);
  expect(timer.attributes()).toMatchObject({
    Count: 100,
    Min: 1,
    Max: 100,
    Mean: 50.5,
    "50thPercentile": 50,
    "99thPercentile": 99,
  });
  for (let count = 0; count < 2000; count++) timer.record(7);
  expect(timer.attributes()).toMatchObject({ Count: 2100, Min: 7, Max: 7 });
});
