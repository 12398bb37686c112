// A node in a process of its own, which is killed if it passes a cap on memory or on processor time.
import { readFileSync } from "node:fs";
import { Workspace } from "../integration/processes.ts";

const WATCH_MS = 20;
const MS_PER_TICK = 10;

/** `settings` are `key=value`. */
export async function startCappedNode(...settings) {
  const workspace = new Workspace();
  const node = await workspace.start("--threads", "2", ...settings.flatMap((setting) => ["--set", setting]));
  const read = (name) => readFileSync(`/proc/${node.pid}/${name}`, "utf8");
  // Mapped segments belong to the page cache, so they do not count.
  const heldBytes = () =>
    1024 * [...read("status").matchAll(/Rss(?:Anon|Shmem):\s*(\d+)/g)].reduce((sum, [, kb]) => sum + +kb, 0);
  const usedMs = () => {
    const [userTicks, systemTicks] = read("stat").split(") ")[1].split(" ").slice(11, 13).map(Number);
    return MS_PER_TICK * (userTicks + systemTicks);
  };

  /** Gives what `work` gives, with how much the node grew and worked meanwhile. */
  async function within({ bytesMax, processorMsMax }, work) {
    const [bytesBefore, msBefore] = [heldBytes(), usedMs()];
    const cost = { bytes: 0, processorMs: 0 };
    const { promise: passed, reject } = Promise.withResolvers();
    const watch = () => {
      cost.bytes = Math.max(cost.bytes, heldBytes() - bytesBefore);
      cost.processorMs = usedMs() - msBefore;
      if (cost.bytes <= bytesMax && cost.processorMs <= processorMsMax) return;
      clearInterval(timer);
      reject(new Error(`The node took ${cost.bytes} bytes and ${cost.processorMs} ms.`));
      node.stop("SIGKILL");
    };
    const timer = setInterval(watch, WATCH_MS);
    try {
      return { result: await Promise.race([passed, work()]), cost };
    } finally {
      clearInterval(timer);
    }
  }

  return { ...node, folder: workspace.folder, within, [Symbol.asyncDispose]: () => workspace[Symbol.asyncDispose]() };
}
