// Starts the worker threads and their arenas. The main thread only hands out work and passes on rows.
import { once } from "node:events";
import { totalmem } from "node:os";
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { compileKernels } from "../kernels/kernels.ts";
import type { MailboxRequest, MailboxStream } from "../mailbox/protocol.ts";
import { createArena } from "../memory/arena.ts";
import { PAGE_BYTES, PAGE_COUNT, PageTable } from "../memory/pages.ts";
import { THIS_NODE } from "../plan/stage.ts";
import type { Engine, Network, QueryRequest, RunningQuery, SlotOutcome, SlotWork } from "./engine-api.ts";
import type { WorkerSetup } from "./messages.ts";
import { WorkerPool } from "./pool.ts";
import { runQuery } from "./running-query.ts";
import { Slots } from "./slots.ts";

/** Bun gives only eight memories in a process its fast bounds checks, and libraries take some. */
const ARENA_COUNT_MAX = 3;

/** Without a `network`, every stage runs in this process. */
export type EngineOptions = Readonly<{ threadCount: number; network?: Network }>;

export async function startEngine({ threadCount, network }: EngineOptions): Promise<Engine> {
  const modules = compileKernels();
  const affordable = Math.floor(totalmem() / 2 / (PAGE_BYTES * PAGE_COUNT));
  const arenas = Array.from({ length: Math.min(Math.max(affordable, 1), ARENA_COUNT_MAX) }, () => createArena(modules));
  const workers = connectAll(threadCount).map((peers) => {
    const workerData: WorkerSetup = { arenas, peers };
    return new Worker(new URL("./worker.ts", import.meta.url), { workerData, transferList: peers });
  });
  await Promise.all(workers.map((worker) => once(worker, "message")));
  const pageTables = arenas.map(({ pageTable }) => new PageTable(pageTable));
  return new LocalEngine(new WorkerPool(workers), pageTables, network);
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

class LocalEngine implements Engine {
  private readonly network: Network;
  private readonly slots: Slots;

  constructor(
    private readonly pool: WorkerPool,
    private readonly pageTables: readonly PageTable[],
    network: Network | undefined,
  ) {
    const isHere = (nodeId: string) => !network || nodeId === THIS_NODE || nodeId === network.selfId;
    this.network = {
      selfId: network?.selfId ?? THIS_NODE,
      runSlot: (work, signal) => (network && !isHere(work.slot.nodeId) ? network : this).runSlot(work, signal),
      openMailbox: (nodeId, request) =>
        network && !isHere(nodeId) ? network.openMailbox(nodeId, request) : this.openMailbox(request),
      lostNodes: () => network?.lostNodes() ?? [],
    };
    this.slots = new Slots(pool, this.network);
  }

  publish(catalog: CatalogSnapshot): Promise<void> {
    return this.pool.publish(catalog);
  }

  run(request: QueryRequest): RunningQuery {
    return runQuery(request, this.pool, this.network);
  }

  runSlot(work: SlotWork, signal: AbortSignal): Promise<SlotOutcome> {
    return this.slots.run(work, signal);
  }

  openMailbox(request: MailboxRequest): MailboxStream {
    return this.slots.openMailbox(request);
  }

  memoryBytesUsed(): number {
    return this.pageTables.reduce((total, { bytesUsed }) => total + bytesUsed, 0);
  }

  close(): Promise<void> {
    this.slots.close();
    return this.pool.close();
  }
}
