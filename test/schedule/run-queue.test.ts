import { expect, test } from "bun:test";
import { attachArena, createArena } from "../../src/memory/arena.ts";
import { hasCompany, startSoon } from "../../src/schedule/run-queue.ts";

const arena = attachArena(createArena());

/** Starts a query of three phases for each account, and gives the order in which the phases ran. */
async function phasesOf(accounts) {
  const order = [];
  function* query(name) {
    for (const phase of [1, 2, 3]) {
      order.push(name + phase);
      if (hasCompany()) yield;
    }
  }
  const ends = Object.entries(accounts).map(([name, { usedMs, isSecondary = false }]) => {
    // The clock plays no part.
    const account = Object.defineProperty({ stop: new Int32Array(1), isSecondary }, "usedMs", {
      get: () => usedMs,
      set() {},
    });
    return new Promise((onEnd) => startSoon({ steps: query(name), arena, account, onEnd }));
  });
  await Promise.all(ends);
  return order.join(" ");
}

test("small queries that come together go through each phase together", async () => {
  expect(await phasesOf({ a: { usedMs: 0 }, b: { usedMs: 0 } })).toBe("a1 b1 a2 b2 a3 b3");
});

test.each([
  ["long", { usedMs: 50 }],
  ["secondary", { usedMs: 0, isSecondary: true }],
])("a small query does not pause for a %s one", async (_, other) => {
  expect(await phasesOf({ a: { usedMs: 0 }, b: other })).toContain("a1 a2 a3");
});
