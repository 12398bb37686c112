// Preloaded into each thread of a node. On SIGUSR2, all collect their garbage and print the size of what is left.
import { heapStats } from "bun:jsc";
import { writeSync } from "node:fs";

const threads = require("node:worker_threads");

let childCount = 0;

// A thread does not inherit what was preloaded.
threads.Worker = class extends threads.Worker {
  constructor(url, options) {
    super(url, { ...options, preload: [import.meta.path] });
    childCount++;
    this.once("exit", () => childCount--);
  }
};

const channel = new BroadcastChannel("heap probe");
channel.unref();
channel.onmessage = report;

if (threads.isMainThread) {
  process.on("SIGUSR2", () => {
    channel.postMessage("report");
    report();
  });
}

function report() {
  Bun.gc(true);
  const { heapSize, extraMemorySize } = heapStats();
  // Extra memory includes the arenas. The resident size counts what is in use of it.
  const heap = { threadId: threads.threadId, childCount, bytes: heapSize - extraMemorySize };
  writeSync(1, `heap ${JSON.stringify(heap)}\n`);
}
