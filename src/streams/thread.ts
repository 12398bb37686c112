// The main thread's end of a stream thread. Unlike a loading thread, it has many requests under way, waiting on Kafka.
import { Worker } from "node:worker_threads";
import { SoleraError } from "../errors/errors.ts";
import type { Tasks } from "./worker.ts";

type Reply = Readonly<{ id: number; result?: unknown; problem?: string }>;
/** Requests belong to one worker, since the next may start while it is still ending. */
type Running = Readonly<{ worker: Worker; waiting: Map<number, (reply: Reply) => void> }>;

export class StreamThread {
  private running?: Running;
  private ending: Promise<unknown> = Promise.resolve();
  private nextId = 0;

  /** The first request starts the thread, and so does the first after it has ended or been told to. */
  async ask<Name extends keyof Tasks>(name: Name, ...inputs: Parameters<Tasks[Name]>) {
    const id = this.nextId++;
    this.running ??= this.start();
    const { worker, waiting } = this.running;
    worker.postMessage({ id, name, inputs });
    const { result, problem } = await new Promise<Reply>((resolve) => waiting.set(id, resolve));
    waiting.delete(id);
    if (problem !== undefined) throw new SoleraError("unavailable", problem);
    return result as Awaited<ReturnType<Tasks[Name]>>;
  }

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  /** The requests under way fail. Resolves once every worker so far has ended. */
  async stop(): Promise<void> {
    const terminated = this.running?.worker.terminate();
    this.running = undefined;
    this.ending = this.ending.then(() => terminated);
    await this.ending;
  }

  private start(): Running {
    let problem = "A stream thread ended.";
    const waiting: Running["waiting"] = new Map();
    const worker: Worker = new Worker(new URL("./worker.ts", import.meta.url))
      .on("message", (reply: Reply) => waiting.get(reply.id)?.(reply))
      .on("error", ({ message }: Error) => {
        problem = `A stream thread failed: ${message}`;
      })
      .on("exit", () => {
        if (this.running?.worker === worker) this.running = undefined;
        for (const [id, resolve] of waiting) resolve({ id, problem });
      });
    return { worker, waiting };
  }
}
