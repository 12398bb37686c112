// Starts the worker threads and their arenas. The main thread only hands out work and passes on rows.
import { once } from "node:events";
import { totalmem } from "node:os";
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import { Admission } from "../admission/admission.ts";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { compileKernels } from "../kernels/kernels.ts";
import { MailboxAllowance } from "../mailbox/allowance.ts";
import type { MailboxRequest, MailboxStream } from "../mailbox/protocol.ts";
import { createArena } from "../memory/arena.ts";
import { ARENA_BYTES, createNodeMemory, NodeMemory } from "../memory/node-memory.ts";
import { PageTable } from "../memory/pages.ts";
import { THIS_NODE, workerIn } from "../plan/stage.ts";
import { CompilerThreads, coresFor } from "../platform/cores.ts";
import { collectGarbage } from "../platform/garbage.ts";
import type { Settings } from "../settings/settings.ts";
import { createVerifiedRegions } from "../storage/verified-regions.ts";
import { portWith } from "./arenas.ts";
import type { EndedRun, Engine, Network, QueryRequest, RunningQuery, SlotOutcome, SlotWork } from "./engine-api.ts";
import type { WorkerSetup } from "./messages.ts";
import { WorkerPool } from "./pool.ts";
import { runQuery } from "./running-query.ts";
import { Slots } from "./slots.ts";

/** Bun gives only eight memories in a process its fast bounds checks, and libraries take some. */
const ARENA_COUNT_MAX = 3;

/** Without a `network`, every stage runs in this process. */
export type EngineOptions = Readonly<{ threadCount: number; memoryBytesMax?: number; network?: Network }>;

export async function startEngine({ threadCount, memoryBytesMax, network }: EngineOptions): Promise<Engine> {
  const modules = compileKernels();
  const bytesMax = memoryBytesMax || Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2;
  const affordable = Math.floor(bytesMax / ARENA_BYTES);
  const arenas = Array.from({ length: Math.min(Math.max(affordable, 1), ARENA_COUNT_MAX) }, () => createArena(modules));
  const memory = createNodeMemory(bytesMax, arenas.length);
  const pageTables = arenas.map(({ pageTable }) => pageTable);
  const verifiedRegions = createVerifiedRegions();
  const cores = coresFor(threadCount);
  const workers = connectAll(threadCount).map((peers, index) => {
    const workerData: WorkerSetup = {
      arenas: portWith(arenas),
      pageTables,
      memory,
      verifiedRegions,
      peers,
      core: cores[index],
    };
    return new Worker(new URL("./worker.ts", import.meta.url), {
      workerData,
      transferList: [workerData.arenas, ...peers],
    });
  });
  await Promise.all(workers.map((worker) => once(worker, "message")));
  // This thread has no more use for the arenas. While they count as its heap, the buffers of a stream pile up.
  setTimeout(collectGarbage).unref();
  const nodeMemory = new NodeMemory(
    memory,
    pageTables.map((shared) => new PageTable(shared)),
  );
  const pool = new WorkerPool(workers, new MailboxAllowance(nodeMemory), new CompilerThreads(cores));
  return new LocalEngine(pool, nodeMemory, threadCount, network);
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
  readonly admission: Admission;
  private readonly network: Network;
  private readonly slots: Slots;

  constructor(
    private readonly pool: WorkerPool,
    private readonly memory: NodeMemory,
    readonly threadCount: number,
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
    this.admission = new Admission(memory, threadCount);
    this.slots = new Slots(pool, this.network);
  }

  publish(catalog: CatalogSnapshot): Promise<void> {
    return this.pool.publish(catalog);
  }

  run(request: QueryRequest): RunningQuery {
    return runQuery(request, this.pool, this.network, this.admission);
  }

  runSlot(work: SlotWork, signal: AbortSignal): Promise<SlotOutcome> {
    const workerCount = work.stages.filter((stage) => workerIn(stage, work.slot) >= 0).length;
    const run = (settings: Settings) => this.slots.run({ ...work, settings }, signal);
    return this.admission.withinServerLimit(work.settings, workerCount, run);
  }

  openMailbox(request: MailboxRequest): MailboxStream {
    return this.slots.openMailbox(request);
  }

  memoryBytesUsed(): number {
    return this.memory.bytesUsed - this.memory.bytesIdle;
  }

  rest(): void {
    this.pool.rest();
  }

  onRunEnded(listener: (run: EndedRun) => void): void {
    this.pool.endListeners.push(listener);
  }

  close(): Promise<void> {
    this.slots.close();
    return this.pool.close();
  }
}
