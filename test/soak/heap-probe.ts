// Preloaded into each thread of a node. On SIGUSR2, all collect their garbage and print the size of what is left.
import { heapStats } from "bun:jsc";
import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

const channel = new BroadcastChannel("heap probe");
channel.unref();
channel.onmessage = report;

if (isMainThread) {
  process.on("SIGUSR2", () => {
    channel.postMessage("report");
    report();
  });
}

function report() {
  Bun.gc(true);
  const { heapSize, extraMemorySize } = heapStats();
  // Extra memory includes the arenas, whose pages the resident size already counts.
  writeSync(1, `heap ${heapSize - extraMemorySize}\n`);
}
