// A worker thread's messages to the main thread. Waking that costs more than a small query's rows do, and cools this
// thread's caches, so messages that can wait a moment go in one post.
import { parentPort } from "node:worker_threads";

const HOLD_MS = 1;

let held: object[] = [];
let buffers: ArrayBuffer[] = [];
let dueMs = 0;

/** It goes when this thread has read its messages and ended its slice of work, or is due. */
export function postSoon(message: object, handedOver: readonly ArrayBuffer[] = []): void {
  buffers.push(...handedOver);
  if (held.push(message) > 1) return;
  dueMs = performance.now() + HOLD_MS;
  setImmediate(flush);
}

/** For a busy thread to call between pieces of work. */
export function postIfDue(nowMs: number): void {
  if (nowMs >= dueMs) flush();
}

export function postNow(message: object, handedOver: readonly ArrayBuffer[] = []): void {
  held.push(message);
  buffers.push(...handedOver);
  flush();
}

function flush(): void {
  if (held.length === 0) return;
  const [messages, handedOver] = [held, buffers];
  held = [];
  buffers = [];
  parentPort?.postMessage(messages, handedOver);
}
