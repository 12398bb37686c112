// Deadlines and evictions reach queries that are doing nothing at the time.
import { expect, test } from "bun:test";
import { createNodeMemory, NodeMemory } from "../../src/memory/node-memory.ts";
import { createPageTable, PAGE_BYTES, PageTable } from "../../src/memory/pages.ts";
import { startEngine } from "../../src/schedule/engine.ts";
import { defaultSettings } from "../../src/settings/settings.ts";

test("near the node's budget the largest query is evicted, whoever asks", () => {
  const pages = new PageTable(createPageTable());
  const memory = new NodeMemory(createNodeMemory(100 * PAGE_BYTES, 1), [pages]);
  const [large, small] = [pages.openOwner(), pages.openOwner()];
  pages.take(large, 70);
  expect(memory.isUnderPressure).toBe(false);
  pages.take(small, 15);
  expect(memory.isUnderPressure).toBe(true);

  expect(memory.makeRoom(pages, small, 5 * PAGE_BYTES)).toBe(true);
  expect([memory.isEvicted(pages, large), memory.isEvicted(pages, small)]).toEqual([true, false]);
  expect(memory.makeRoom(pages, large, PAGE_BYTES)).toBe(false);
  expect(memory.makeRoom(pages, small, 20 * PAGE_BYTES)).toBe(false);
});

test("a reader that stalls loses a finished query's rows at the deadline", async () => {
  const engine = await startEngine({ threadCount: 1 });
  const running = engine.run({ sql: "SELECT 1", settings: { ...defaultSettings, timeoutMs: 1000 } });
  expect((await running.next()).kind).toBe("columns");
  await Bun.sleep(1100);
  expect((await running.next()).error?.code).toBe("timeout");
  await engine.close();
});
