// Which segments a query reads, and from which replicas.
import { describe, expect, test } from "bun:test";
import { node } from "../support/pretend-cluster.ts";
import { catalogOf, modulo, planned, table } from "./simulated.ts";

const COLUMNS = { key: 1000, time: 1000 };
const servers = (...ids) => ids.map((id) => node(id, "server"));
const events = (segments, changes) => table("e", 1e6, COLUMNS, segments, changes);
const held = (...replicas) => replicas.map((ids) => ({ replicas: [...ids] }));
const readsOf = (nodes, each, nowMs) => planned(catalogOf(nodes, each), "SELECT * FROM e", {}, nowMs).reads();

describe("replicas", () => {
  const ring = events(held("ab", "bc", "ca", "ab", "bc", "ca"));

  test("are balanced, and the same for every query", () => {
    const expected = { a: ["e_0", "e_3"], b: ["e_1", "e_4"], c: ["e_2", "e_5"] };
    for (const nowMs of [0, 1, 2]) expect(readsOf(servers("a", "b", "c"), ring, nowMs)).toEqual(expected);
  });

  test("that are down are passed over, and a segment with none is named", () => {
    expect(Object.values(readsOf(servers("a", "c"), ring)).flat()).toHaveLength(6);
    expect(() => readsOf(servers("a"), ring)).toThrow(
      expect.objectContaining({ code: "unavailable", message: expect.stringContaining("Segment e_1 of table e") }),
    );
  });

  test("that are draining or of another tenant serve only what no other can", () => {
    const routing = { selector: "balanced", serverTag: "own", brokerTag: "" };
    const tenants = events(held("ab", "ab", "a"), { routing });
    const own = node("b", "server", { tags: ["own"] });
    for (const changes of [{ tags: ["own"], isDraining: true }, { tags: ["other"] }]) {
      expect(readsOf([node("a", "server", changes), own], tenants)).toEqual({ a: ["e_2"], b: ["e_0", "e_1"] });
    }
  });

  test("of one group serve a query, and the groups take turns", () => {
    const groups = events(held("ac", "bd", "ac", "bd"), { routing: { selector: "replicaGroup" } });
    const used = (nodes, nowMs) => Object.keys(readsOf(nodes, groups, nowMs)).join("");
    const all = servers("a", "b", "c", "d");
    expect([used(all, 0), used(all, 1), used(servers("b", "c", "d"), 0)]).toEqual(["ab", "cd", "bc"]);
  });

  test("intermediate stages keep to the tenant's servers that are staying", () => {
    const nodes = [
      ...["a", "b", "c"].map((id) => node(id, "server", { tags: ["own"], isDraining: id === "b" })),
      node("d", "server", { tags: ["other"] }),
    ];
    const large = table("e", 1e9, { key: 1e9 }, held("a", "b"), { routing: { serverTag: "own" } });
    expect(planned(catalogOf(nodes, large), "SELECT DISTINCT key FROM e").upperNodes()).toEqual(["a", "c"]);
  });
});

describe("pruning", () => {
  const segments = [0, 1, 2, 3].map((index) => ({
    replicas: ["a"],
    partition: index < 3 ? index : undefined,
    ranges: { time: [BigInt(10 * index), BigInt(10 * index + 9)] },
  }));
  const catalog = catalogOf(servers("a"), events(segments, { partitioning: modulo("key", 3) }));
  const kept = (condition, options) => {
    const { reads, summary } = planned(catalog, `SELECT * FROM e WHERE ${condition}`, options);
    const numbers = (reads().a ?? []).map((name) => name.slice(2)).join("");
    expect([summary.segmentsQueried, summary.segmentsPruned]).toEqual([numbers.length, 4 - numbers.length]);
    return numbers;
  };

  test.each([
    ['"time" < 10', "0"],
    ['"time" <= 10', "01"],
    ['19 < "time"', "23"],
    ['"time" BETWEEN 9 AND 20', "012"],
    ['"time" IN (5, 35)', "03"],
    ['"time" < 3 OR "time" BETWEEN 21 AND 22', "02"],
    ['"time" > 99', ""],
    ["key = 4", "13"],
    ["key IN (3, -1)", "023"],
    ['key = 4 AND "time" < 30', "1"],
    ['key = 4 OR "time" < 3', "0123"],
    ["key > 4", "0123"],
    ['"time" <> 5', "0123"],
    ["key * key = 4", "0123"],
  ])("%s keeps [%s]", (condition, numbers) => expect(kept(condition)).toBe(numbers));

  const PHYSICAL_OFF = { "pinot.broker.multistage.use.broker.pruning": false };
  const LOGICAL_OFF = { "pinot.broker.multistage.logical.planner.use.broker.pruning": false };
  test.each([
    [{ useBrokerPruning: false }, "0123"],
    [LOGICAL_OFF, "0123"],
    [{ ...LOGICAL_OFF, useBrokerPruning: true }, "0"],
    [{ ...LOGICAL_OFF, usePhysicalOptimizer: true }, "0"],
    [PHYSICAL_OFF, "0"],
    [{ ...PHYSICAL_OFF, usePhysicalOptimizer: true }, "0123"],
  ])("with %j", (options, numbers) => expect(kept('"time" < 10', options)).toBe(numbers));

  test("a lost segment that is pruned does not matter", () => {
    const lost = catalogOf(servers("a"), events([segments[0], { ...segments[1], replicas: ["gone"] }]));
    expect(planned(lost, 'SELECT * FROM e WHERE "time" < 10').reads()).toEqual({ a: ["e_0"] });
  });
});

test("with 100 servers and a million segments, a query visits only the segments near those it reads", () => {
  const ids = Array.from({ length: 100 }, (_, index) => `s${index}`);
  const pairs = ids.map((id, index) => [id, ids[(index + 1) % 100]]);
  let visitCount = 0;
  class Segment {
    rowCount = 1000;
    constructor(index) {
      this.index = index;
    }
    get name() {
      return `e_${this.index}`;
    }
    get replicas() {
      visitCount++;
      return pairs[this.index % 100];
    }
    get ranges() {
      visitCount++;
      return { time: [10 * this.index, 10 * this.index + 9] };
    }
  }
  const segments = Array.from({ length: 1e6 }, (_, index) => new Segment(index));
  const catalog = catalogOf(servers(...ids), { ...table("e", 1e9, { key: 1e8, time: 1e7 }, []), segments });
  const grouping = "SELECT key, count(*) FROM e GROUP BY key";
  const recent = (start) => `SELECT count(*) FROM e WHERE "time" BETWEEN ${start} AND ${start + 999}`;
  for (const sql of [grouping, recent(0)]) planned(catalog, sql);

  visitCount = 0;
  const { stages, summary } = planned(catalog, grouping);
  expect([visitCount, summary.segmentsQueried, summary.serverCount]).toEqual([0, 1e6, 100]);
  expect(stages.map(({ workers }) => workers.length)).toEqual([100, 100]);
  expect(planned(catalog, recent(5e6)).summary).toMatchObject({ segmentsQueried: 100, segmentsPruned: 999_900 });
  expect(visitCount).toBeLessThan(2000);
}, 120_000);
