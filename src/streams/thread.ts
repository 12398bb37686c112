// The main thread's end of a stream thread. Unlike a loading thread, it has many requests under way, waiting on Kafka.
import { Worker } from "node:worker_threads";
import { SoleraError } from "../errors/errors.ts";
import type { Tasks } from "./worker.ts";

type Reply = Readonly<{ id: number; result?: unknown; problem?: string }>;

export class StreamThread {
  private worker?: Worker;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private nextId = 0;

  /** The first request starts the thread, and so does the first after it has ended. */
  async ask<Name extends keyof Tasks>(name: Name, ...inputs: Parameters<Tasks[Name]>) {
    const id = this.nextId++;
    this.worker ??= this.start();
    this.worker.postMessage({ id, name, inputs });
    const { result, problem } = await new Promise<Reply>((resolve) => this.waiting.set(id, resolve));
    this.waiting.delete(id);
    if (problem !== undefined) throw new SoleraError("unavailable", problem);
    return result as Awaited<ReturnType<Tasks[Name]>>;
  }

  get isRunning(): boolean {
    return this.worker !== undefined;
  }

  /** The requests under way fail. */
  async stop(): Promise<void> {
    await this.worker?.terminate();
  }

  private start(): Worker {
    let problem = "A stream thread ended.";
    return new Worker(new URL("./worker.ts", import.meta.url))
      .on("message", (reply: Reply) => this.waiting.get(reply.id)?.(reply))
      .on("error", ({ message }: Error) => {
        problem = `A stream thread failed: ${message}`;
      })
      .on("exit", () => {
        this.worker = undefined;
        for (const [id, resolve] of this.waiting) resolve({ id, problem });
      });
  }
}
