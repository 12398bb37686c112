// A stream thread is stopped with a node's last REALTIME table, and another table may come at that moment.
import { expect, test } from "bun:test";
import { StreamThread } from "../../src/streams/thread.ts";

const reader = { id: "none" };

test("a request that comes while the thread is ending goes to a new one", async () => {
  const thread = new StreamThread();
  await thread.ask("close", reader);
  const stopping = thread.stop();
  expect(await thread.ask("close", reader)).toBeUndefined();
  await stopping;
  expect(thread.isRunning).toBe(true);
  await thread.stop();
  expect(thread.isRunning).toBe(false);
});
