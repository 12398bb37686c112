// The pool of worker threads, as the main thread sees it. It only hands out queries and passes on their rows.
import { once } from "node:events";
import { totalmem } from "node:os";
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { compileKernels } from "../kernels/kernels.ts";
import { createArena } from "../memory/arena.ts";
import { PAGE_BYTES, PAGE_COUNT } from "../memory/pages.ts";
import type { Engine, QueryRequest, RunningQuery } from "./engine-api.ts";
import type { FromWorker, ToWorker, WorkerSetup } from "./messages.ts";
import { QueryHandle } from "./running-query.ts";

/** Bun gives only eight memories in a process its fast bounds checks, and libraries take some. */
const ARENA_COUNT_MAX = 3;

export async function startEngine({ threadCount }: Readonly<{ threadCount: number }>): Promise<Engine> {
  const modules = compileKernels();
  const affordable = Math.floor(totalmem() / 2 / (PAGE_BYTES * PAGE_COUNT));
  const arenas = Array.from({ length: Math.min(Math.max(affordable, 1), ARENA_COUNT_MAX) }, () => createArena(modules));
  const workers = connectAll(threadCount).map((peers) => {
    const workerData: WorkerSetup = { arenas, peers };
    return new Worker(new URL("./worker.ts", import.meta.url), { workerData, transferList: peers });
  });
  await Promise.all(workers.map((worker) => once(worker, "message")));
  return new WorkerPool(workers);
}

/** A channel between every two threads. Each lists the others from itself on, so that they invite different peers first. */
function connectAll(threadCount: number): MessagePort[][] {
  const ports = Array.from({ length: threadCount }, () => new Array<MessagePort>(threadCount - 1));
  for (let first = 0; first < threadCount; first++) {
    for (let second = first + 1; second < threadCount; second++) {
      const { port1, port2 } = new MessageChannel();
      ports[first][second - first - 1] = port1;
      ports[second][threadCount - (second - first) - 1] = port2;
    }
  }
  return ports;
}

type Active = Readonly<{ handle: QueryHandle; lead: number; ended: PromiseWithResolvers<void> }>;

class WorkerPool implements Engine {
  private readonly active = new Map<number, Active>();
  private readonly queriesLed: number[];
  private lastQueryId = 0;

  constructor(private readonly workers: readonly Worker[]) {
    this.queriesLed = workers.map(() => 0);
    for (const worker of workers) worker.on("message", (message: FromWorker) => this.receive(message));
  }

  async publish(catalog: CatalogSnapshot): Promise<void> {
    for (const worker of this.workers) worker.postMessage({ kind: "catalog", catalog } satisfies ToWorker);
    await this.activeQueriesEnded();
  }

  run(request: QueryRequest): RunningQuery {
    const id = ++this.lastQueryId;
    const handle = new QueryHandle(id);
    const lead = this.queriesLed.indexOf(Math.min(...this.queriesLed));
    this.queriesLed[lead]++;
    this.active.set(id, { handle, lead, ended: Promise.withResolvers() });
    const { stop, mailbox } = handle;
    const assignment: ToWorker = { kind: "query", request, arrivalMs: Date.now(), mailbox: mailbox.address, stop };
    this.workers[lead].postMessage(assignment);
    return handle;
  }

  async close(): Promise<void> {
    for (const { handle } of this.active.values()) handle.cancel();
    await this.activeQueriesEnded();
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }

  private async activeQueriesEnded(): Promise<void> {
    await Promise.all(Array.from(this.active.values(), ({ ended }) => ended.promise));
  }

  private receive(message: FromWorker): void {
    if (message.kind === "ready") return;
    const id = message.kind === "letter" ? message.mailboxId : message.queryId;
    const query = this.active.get(id);
    query?.handle.accept(message);
    if (!query?.handle.hasEnded) return;
    this.active.delete(id);
    this.queriesLed[query.lead]--;
    query.ended.resolve();
  }
}
