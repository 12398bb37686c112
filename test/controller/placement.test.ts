import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { place } from "../../src/controller/placement.ts";

const policyOf = (replication, rest = {}) => ({ replication, hasReplicaGroups: false, isDimension: false, ...rest });
const serversOf = (all, resting = []) => ({ all, resting: new Set(resting), totalRows: new Map() });
const named = (count) => Array.from({ length: count }, (_, index) => `s${index}`);
const unplaced = (rowCounts) => rowCounts.map((rowCount) => ({ rowCount, assigned: [] }));
const placedAs = (segments, holders) => segments.map((segment, index) => ({ ...segment, assigned: holders[index] }));

function rowsOn(server, segments) {
  return segments.reduce((sum, { rowCount, assigned }) => sum + (assigned.includes(server) ? rowCount : 0), 0);
}

test("every segment gets its copies, rows even out, and placing again moves nothing", () => {
  const rowCounts = fc.array(fc.integer({ min: 1, max: 1000 }), { minLength: 1, maxLength: 40 });
  const count = fc.integer({ min: 1, max: 7 });
  const property = fc.property(rowCounts, count, count, count, (rows, replication, before, after) => {
    let segments = unplaced(rows);
    for (const all of [named(before), named(after)]) {
      const placeAll = () => place(segments, policyOf(replication), serversOf(all));
      segments = placedAs(segments, placeAll());
      for (const { assigned } of segments) {
        expect(all.filter((id) => assigned.includes(id))).toHaveLength(Math.min(replication, all.length));
        expect(assigned).toHaveLength(Math.min(replication, all.length));
      }
      const loads = all.map((id) => rowsOn(id, segments));
      expect(Math.max(...loads) - Math.min(...loads)).toBeLessThanOrEqual(Math.max(...rows));
      expect(placeAll()).toEqual(segments.map(({ assigned }) => assigned));
    }
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test("a new server takes its share, and nothing else moves", () => {
  const segments = unplaced(Array(12).fill(100));
  const before = place(segments, policyOf(1), serversOf(named(3)));
  const after = place(placedAs(segments, before), policyOf(1), serversOf(named(4)));
  expect(after.filter(([holder], index) => holder !== before[index][0])).toEqual([["s3"], ["s3"], ["s3"]]);
});

test("a resting server keeps its segments, and only those with no other copy get one more", () => {
  const segments = [
    ["s0", "s1"],
    ["s1", "s2"],
    ["s2", "s0"],
  ].map((assigned) => ({ rowCount: 1, assigned }));
  const withResting = (...resting) => place(segments, policyOf(2), serversOf(named(3), resting));
  expect(withResting("s0")).toEqual(segments.map(({ assigned }) => assigned));
  expect(withResting("s0", "s1")).toEqual([
    ["s0", "s1", "s2"],
    ["s1", "s2"],
    ["s2", "s0"],
  ]);
});

test("like partitions meet on the same servers, whatever their sizes and histories", () => {
  const servers = serversOf(named(3));
  const table = (rowCount, assigned) => [0, 1, 2, 3].map((partition) => ({ rowCount, partition, assigned }));
  const large = place(table(1000, ["s2"]), policyOf(2), servers);
  expect(place(table(5, []), policyOf(2), servers)).toEqual(large);
  expect(place(table(5, []), policyOf(1), servers)).toEqual(large.map(([first]) => [first]));
  expect(new Set(large.map(([first]) => first)).size).toBe(3);
});

test("each replica group has one whole copy", () => {
  const holders = place(unplaced([1, 1, 1, 1]), policyOf(2, { hasReplicaGroups: true }), serversOf(named(4)));
  expect(holders.map(([first]) => first).sort()).toEqual(["s0", "s0", "s2", "s2"]);
  expect(holders.map(([, second]) => second).sort()).toEqual(["s1", "s1", "s3", "s3"]);
});
