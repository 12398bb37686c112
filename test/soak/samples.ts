// Measures one process at rest. Linux only, for /proc.
import { globSync, readdirSync, readFileSync } from "node:fs";
import { elapsedMs } from "../../bench/measure.ts";
import { eventually } from "../support/client.ts";

const PROBE_COUNT = 40;

/** `subject` has a `pid`, a `folder`, what it has `printed`, and a request to `probe` it with. */
export async function sample({ pid, folder, printed, probe }) {
  const latencies = [];
  for (let count = 0; count < PROBE_COUNT; count++) latencies.push(await elapsedMs(probe));
  const heapBytes = await liveHeapBytes(pid, printed);
  const read = (name) => readFileSync(`/proc/${pid}/${name}`, "utf8");
  const status = (field) => Number(read("status").match(`${field}:\\s*(\\d+)`)[1]);
  return {
    "heap MiB": heapBytes / 2 ** 20,
    "resident MiB": (status("RssAnon") + status("RssShmem")) / 1024,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    threads: status("Threads"),
    "mapped files": read("maps").split(folder).length - 1,
    "files on disk": globSync("**", { cwd: folder }).length,
    // The lower quartile, which other work on the machine disturbs little.
    "latency ms": latencies.sort((left, right) => left - right)[PROBE_COUNT / 4],
  };
}

/** Of all its threads. Those that load files come and go, so the answers are counted until no more arrive. */
async function liveHeapBytes(pid, printed) {
  const from = printed().length;
  const sizes = () =>
    Array.from(
      printed()
        .slice(from)
        .matchAll(/^heap (\d+)$/gm),
      ([, bytes]) => Number(bytes),
    );
  process.kill(pid, "SIGUSR2");
  await eventually(async () => {
    const count = sizes().length;
    await Bun.sleep(500);
    return count > 0 && sizes().length === count;
  });
  return sizes().reduce((total, bytes) => total + bytes);
}
