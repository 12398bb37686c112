// The threads that all loads share. They start when needed and end soon after, which gives their memory back.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type ErrorData, fromErrorData } from "../errors/errors.ts";
import type { tasks } from "./tasks.ts";

type Tasks = typeof tasks;

/** More would not fit the memory that a load may take. */
const THREADS_MAX = 12;
const IDLE_MS = 1000;

export const THREAD_COUNT = Math.min(availableParallelism(), THREADS_MAX);

const idle = new Map<Worker, NodeJS.Timeout>();
const waiting: (() => void)[] = [];
let busyCount = 0;
let usesThreads = true;

/** For a process that loads only a few small files, which takes less time than starting a thread does. */
export function loadWithoutThreads(): void {
  usesThreads = false;
}

/** Tasks start in the order in which they were asked for. */
export async function runTask<Name extends keyof Tasks>(
  name: Name,
  ...inputs: Parameters<Tasks[Name]>
): Promise<Awaited<ReturnType<Tasks[Name]>>> {
  if (!usesThreads) return Reflect.apply((await import("./tasks.ts")).tasks[name], undefined, inputs);
  if (busyCount < THREAD_COUNT) busyCount++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    const worker = takeWorker();
    const { result, error } = await ask(worker, { name, inputs });
    rest(worker);
    if (error) throw fromErrorData(error);
    return result as Awaited<ReturnType<Tasks[Name]>>;
  } finally {
    const next = waiting.shift();
    if (next) next();
    else busyCount--;
  }
}

function takeWorker(): Worker {
  const [worker = new Worker(new URL("./worker.ts", import.meta.url))] = [...idle.keys()].reverse();
  clearTimeout(idle.get(worker));
  idle.delete(worker);
  worker.ref();
  return worker;
}

function rest(worker: Worker): void {
  const end = () => {
    idle.delete(worker);
    void worker.terminate();
  };
  idle.set(worker, setTimeout(end, IDLE_MS).unref());
  worker.unref();
}

function ask(worker: Worker, request: unknown): Promise<{ result?: unknown; error?: ErrorData }> {
  return new Promise((resolve, reject) => {
    const died = () => reject(new Error("A loading thread ended unexpectedly."));
    worker.once("error", reject).once("exit", died);
    worker.once("message", (reply) => {
      worker.off("error", reject).off("exit", died);
      resolve(reply);
    });
    worker.postMessage(request);
  });
}
