// Which segments are merged, and what that costs over a long run.
import { expect, test } from "bun:test";
import { nextMerge } from "../../src/streams/merge-policy.ts";

const thresholds = { rowCount: 500_000, byteLength: 2 ** 30, spanMs: 1000 };
const segments = (count, more = {}) =>
  Array.from({ length: count }, () => ({ rowCount: 10, byteLength: 100, openedMs: 0, ...more }));

test("eight of like size are merged, and fewer once their span of time is over", () => {
  expect(nextMerge(segments(7), 999, thresholds)).toBeUndefined();
  expect(nextMerge([...segments(8), ...segments(1, { rowCount: 100_000 })], 999, thresholds)).toHaveLength(8);
  expect(nextMerge([...segments(2), ...segments(1, { openedMs: 1000 })], 1000, thresholds)).toHaveLength(2);
});

test("partitions, named uploads and a few plain uploads stay apart", () => {
  expect(
    nextMerge(
      [0, 1].flatMap((partition) => segments(7, { partition })),
      0,
      thresholds,
    ),
  ).toBeUndefined();
  expect(nextMerge(segments(99, { origins: [{ segmentName: "march" }] }), 0, thresholds)).toBeUndefined();
  expect(nextMerge(segments(63, { openedMs: undefined }), 0, thresholds)).toBeUndefined();
  expect(nextMerge(segments(64, { openedMs: undefined }), 0, thresholds)).toHaveLength(64);
});

test("no merge passes the size threshold", () => {
  expect(nextMerge(segments(5), 0, { ...thresholds, byteLength: 350 })).toHaveLength(3);
});

test.each([1000, 40_000])("bursts of %d rows leave few segments, and each row is written a few times", (rowCount) => {
  let listed = [];
  let writtenCount = 0;
  const total = 4_000_000;
  for (let count = 0; count < total; count += rowCount) {
    listed.push(...segments(1, { rowCount }));
    for (let run = nextMerge(listed, 0, thresholds); run; run = nextMerge(listed, 0, thresholds)) {
      const merged = run.reduce((sum, segment) => sum + segment.rowCount, 0);
      expect(merged).toBeLessThanOrEqual(thresholds.rowCount);
      listed = [...listed.filter((segment) => !run.includes(segment)), ...segments(1, { rowCount: merged })];
      writtenCount += merged;
    }
    expect(listed.length).toBeLessThan(40);
  }
  expect(writtenCount / total).toBeLessThan(5);
});
