// Shares one worker thread among queries, a short slice at a time.
import { type Arena, enterArena } from "../memory/arena.ts";
import { idleMeter, type Meter, switchTo } from "../operators/meter.ts";
import type { Steps } from "../operators/operator.ts";

/** Between slices the thread reads its messages, so this bounds how long a new query waits. */
const SLICE_MS = 2;
/** One slice in this many goes to the task that has waited longest, so that long queries never starve. */
const FAIR_TURN_EVERY = 4;

/** The time that one query's tasks have had on this thread. */
export type Account = { usedMs: number };

export type Task = Readonly<{ steps: Steps; arena: Arena; account: Account; onEnd?: () => void }> & {
  /** The one that was running when it paused. */
  meter?: Meter;
};

const runnable: Task[] = [];
let sliceEndMs = 0;
let sliceCount = 0;
let isScheduled = false;

/** `task.steps` must not throw. */
export function start(task: Task): void {
  runnable.push(task);
  if (!isScheduled) runSlice();
}

export function sliceIsOver(): boolean {
  return performance.now() >= sliceEndMs;
}

function runSlice(): void {
  isScheduled = true;
  let nowMs = performance.now();
  sliceEndMs = nowMs + SLICE_MS;
  sliceCount++;
  while (runnable.length > 0 && nowMs < sliceEndMs) {
    const [task] = runnable.splice(sliceCount % FAIR_TURN_EVERY === 0 ? 0 : leastServed(), 1);
    enterArena(task.arena);
    switchTo(task.meter ?? idleMeter);
    const { done, value: awaited } = task.steps.next();
    task.meter = switchTo(idleMeter);
    const startMs = nowMs;
    nowMs = performance.now();
    task.account.usedMs += nowMs - startMs;
    if (done) task.onEnd?.();
    else if (awaited) resumeAfter(awaited, task, nowMs);
    else runnable.push(task);
  }
  isScheduled = runnable.length > 0;
  if (isScheduled) setImmediate(runSlice);
}

function resumeAfter(awaited: Promise<unknown>, task: Task, pausedMs: number): void {
  awaited.then(() => {
    task.meter?.add("waitMs", performance.now() - pausedMs);
    start(task);
  });
}

/** Favouring the query that has had the least time lets short ones pass long ones. */
function leastServed(): number {
  const usedMs = runnable.map(({ account }) => account.usedMs);
  return usedMs.indexOf(Math.min(...usedMs));
}
