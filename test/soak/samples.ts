// Measures one process at rest. Linux only, for /proc.
import { globSync, readdirSync, readFileSync } from "node:fs";
import { elapsedMs } from "../../bench/measure.ts";
import { eventually } from "../support/client.ts";

const PROBE_COUNT = 20;

/** `subject` has a `pid`, a `folder`, what it has `printed`, and a request to `probe` it with. */
export async function sample({ pid, folder, printed, probe }) {
  const latencies = [];
  for (let count = 0; count < PROBE_COUNT; count++) latencies.push(await elapsedMs(probe));
  const heaps = await heapsOf(pid, printed);
  const read = (name) => readFileSync(`/proc/${pid}/${name}`, "utf8");
  const status = (field) => Number(read("status").match(`${field}:\\s*(\\d+)`)[1]);
  return {
    heaps,
    "resident MiB": (status("RssAnon") + status("RssShmem")) / 1024,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    threads: status("Threads"),
    "mapped files": read("maps").split(folder).length - 1,
    "files on disk": globSync("**", { cwd: folder }).length,
    // Other work on the machine disturbs the quickest least.
    "latency ms": Math.min(...latencies),
  };
}

/** One measure's value in each round. Threads that load files come and go, so only those that stayed count. */
export function seriesOf(measure, samples) {
  if (measure !== "heap MiB") return samples.map((sample) => sample[measure]);
  const staying = [...samples[0].heaps.keys()].filter((threadId) => samples.every(({ heaps }) => heaps.has(threadId)));
  return samples.map(({ heaps }) => staying.reduce((total, id) => total + heaps.get(id).bytes, 0) / 2 ** 20);
}

/** By thread. One that is just starting or ending does not answer, and then all are asked again. */
function heapsOf(pid, printed) {
  const from = printed().length;
  let pollCount = 0;
  return eventually(async () => {
    if (pollCount++ % 50 === 0) process.kill(pid, "SIGUSR2");
    await Bun.sleep(100);
    const reports = Array.from(
      printed()
        .slice(from)
        .matchAll(/^heap (.*)\n/gm),
      ([, text]) => JSON.parse(text),
    );
    const heaps = new Map(reports.map((report) => [report.threadId, report]));
    return (
      heaps.size > heaps.values().reduce((count, { childCount }) => count + childCount, 0) && heaps.has(0) && heaps
    );
  });
}
