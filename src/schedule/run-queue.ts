// Shares one worker thread among queries, a short slice at a time.
import { postIfDue } from "../mailbox/post.ts";
import { type Arena, enterArena } from "../memory/arena.ts";
import { idleMeter, type Meter, switchTo } from "../operators/meter.ts";
import type { Steps } from "../operators/operator.ts";

/** Between slices the thread reads its messages, so this bounds how long a new query waits. */
const SLICE_MS = 2;
/** One slice in this many goes to the task that has waited longest, so that long queries never starve. */
const FAIR_TURN_EVERY = 4;
/** A secondary query lets the thread look for other work this often. */
const SECONDARY_SLICE_MS = 0.1;
/** Beside primary queries, secondary ones get one slice in this many. */
const SECONDARY_TURN_EVERY = 16;
/** For this long after primary work they also rest between slices: a primary query needs a core for its I/O too. */
const SECONDARY_QUIET_MS = 5;
const REST_MS = 1;
/** A query that has run for less is young. Young queries take turns, in the order in which they came. */
const YOUNG_MS = 1;

/** The time that one query's tasks have had on this thread. */
export type Account = { usedMs: number; readonly stop: Int32Array; readonly isSecondary: boolean };

export type Task = Readonly<{ steps: Steps; arena: Arena; account: Account; onEnd?: () => void }> & {
  /** The one that was running when it paused. */
  meter?: Meter;
};

const runnable: Task[] = [];
let running: Task | undefined;
let sliceEndMs = 0;
let sliceCount = 0;
let isScheduled = false;
let lastPrimaryMs = Number.NEGATIVE_INFINITY;
let rest: ReturnType<typeof setTimeout> | undefined;

/** `task.steps` must not throw. */
export function start(task: Task): void {
  runnable.push(task);
  if (!isScheduled) runSlice();
}

/** Lets the thread read its other messages first, so that queries that came together start together. */
export function startSoon(task: Task): void {
  runnable.push(task);
  if (!isScheduled) setImmediate(runSlice);
  isScheduled = true;
}

/**
 * Whether to pause at the end of a phase. Most of a small query's time goes on fetching its code, so those that go
 * through each phase one after another share that cost.
 */
export function hasCompany(): boolean {
  return running !== undefined && isYoung(running) && runnable.some(isYoung);
}

export function sliceIsOver(): boolean {
  return performance.now() >= sliceEndMs;
}

function runSlice(): void {
  isScheduled = true;
  clearTimeout(rest);
  let nowMs = performance.now();
  sliceEndMs = nowMs + SLICE_MS;
  sliceCount++;
  while (runnable.length > 0 && nowMs < sliceEndMs) {
    const [task] = runnable.splice(whoseTurn(), 1);
    if (task.account.isSecondary) sliceEndMs = Math.min(sliceEndMs, nowMs + SECONDARY_SLICE_MS);
    enterArena(task.arena);
    switchTo(task.meter ?? idleMeter);
    running = task;
    const { done, value: awaited } = task.steps.next();
    running = undefined;
    task.meter = switchTo(idleMeter);
    const startMs = nowMs;
    nowMs = performance.now();
    postIfDue(nowMs);
    task.account.usedMs += nowMs - startMs;
    if (!task.account.isSecondary) lastPrimaryMs = nowMs;
    if (done) task.onEnd?.();
    else if (awaited) resumeAfter(awaited, task, nowMs);
    else runnable.push(task);
  }
  const mayRest = nowMs - lastPrimaryMs < SECONDARY_QUIET_MS && runnable.every(({ account }) => account.isSecondary);
  isScheduled = runnable.length > 0 && !mayRest;
  if (isScheduled) setImmediate(runSlice);
  else if (runnable.length > 0) rest = setTimeout(runSlice, REST_MS);
}

function resumeAfter(awaited: Promise<unknown>, task: Task, pausedMs: number): void {
  awaited.then(() => {
    task.meter?.add("waitMs", performance.now() - pausedMs);
    start(task);
  });
}

function isYoung({ account }: Task): boolean {
  return account.usedMs < YOUNG_MS && !account.isSecondary;
}

function whoseTurn(): number {
  const isSecondaryTurn = sliceCount % SECONDARY_TURN_EVERY === 1;
  if (runnable.length === 1 || (isYoung(runnable[0]) && !isSecondaryTurn)) return 0;
  // A query that has been stopped has only to let go of its memory.
  const stopped = runnable.findIndex(({ account }) => Atomics.load(account.stop, 0) !== 0);
  if (stopped >= 0) return stopped;
  const indexes = [...runnable.keys()];
  const due = indexes.filter((index) => runnable[index].account.isSecondary === isSecondaryTurn);
  const candidates = due.length > 0 ? due : indexes;
  if (sliceCount % FAIR_TURN_EVERY === 0) return candidates[0];
  // Favouring the query that has had the least time lets short ones pass long ones.
  const usedMs = (index: number) => runnable[index].account.usedMs;
  return candidates.reduce((least, index) => (usedMs(index) < usedMs(least) ? index : least));
}
