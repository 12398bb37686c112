// Tells Linux which threads run where. Left alone, it often wakes two workers on one core and leaves them there for
// a whole query, and lets the compiler's threads hold up a worker that all the others then wait for.
import { readdirSync, readFileSync } from "node:fs";
import { constants, getPriority, setPriority } from "node:os";
import { libcFunction } from "./libc.ts";

/** Thread 0 is the caller. A mask has a bit for each core. */
type Affinity = (threadId: number, maskBytes: number, mask: Uint8Array) => number;

const getAffinity = libcFunction<Affinity>("sched_getaffinity", ["i32", "usize", "buffer"]);
const setAffinity = libcFunction<Affinity>("sched_setaffinity", ["i32", "usize", "buffer"]);

const CORES_MAX = 1024;
/** The name of the threads on which Bun compiles. They come as needed, and go when idle. */
const COMPILER_THREAD_NAME = "HelperThread\n";
/** Beside a worker, a compiler thread then gets about a tenth of the core. */
const COMPILER_NICENESS = 10;
const LOOK_EVERY_MS = 100;

/** A core for each worker, if they are as many as the process has. Fewer are best left free to move. */
export function coresFor(workerCount: number): number[] {
  const mask = new Uint8Array(CORES_MAX / 8);
  getAffinity?.(0, mask.length, mask);
  const cores = Array.from({ length: CORES_MAX }, (_, core) => core);
  const allowed = cores.filter((core) => mask[core >> 3] & (1 << (core & 7)));
  return allowed.length === workerCount ? allowed : [];
}

export function keepTo(cores: readonly number[], threadId = 0): void {
  const mask = new Uint8Array(CORES_MAX / 8);
  for (const core of cores) mask[core >> 3] |= 1 << (core & 7);
  setAffinity?.(threadId, mask.length, mask);
}

/** Makes compiler threads give way to the workers on `cores`, and frees them from the core of the one that made them. */
export class CompilerThreads {
  private known = new Set<string>();
  private nextLookMs = 0;

  constructor(private readonly cores: readonly number[]) {}

  /** To be called as each query starts. */
  giveWay(): void {
    if (this.cores.length === 0 || performance.now() < this.nextLookMs) return;
    this.nextLookMs = performance.now() + LOOK_EVERY_MS;
    const present = new Set(readdirSync("/proc/self/task"));
    for (const threadId of present.difference(this.known)) this.lower(Number(threadId));
    this.known = present;
  }

  private lower(threadId: number): void {
    try {
      if (readFileSync(`/proc/self/task/${threadId}/comm`, "utf8") !== COMPILER_THREAD_NAME) return;
      keepTo(this.cores, threadId);
      setPriority(threadId, Math.min(getPriority() + COMPILER_NICENESS, constants.priority.PRIORITY_LOW));
    } catch {
      // The thread has ended since it was listed.
    }
  }
}
