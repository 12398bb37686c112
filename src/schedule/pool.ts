// The worker threads as the main thread sees them: which leads each run, and where their messages go.
import type { Worker } from "node:worker_threads";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { toErrorData } from "../errors/errors.ts";
import type { MailboxAllowance } from "../mailbox/allowance.ts";
import type { Question } from "../mailbox/office.ts";
import { Outbox } from "../mailbox/outbox.ts";
import type { Chunk, OutboxAddress } from "../mailbox/protocol.ts";
import type { CompilerThreads } from "../platform/cores.ts";
import { collectGarbage } from "../platform/garbage.ts";
import type { Settings } from "../settings/settings.ts";
import { updateFrom } from "./catalog-update.ts";
import type { EndedRun } from "./engine-api.ts";
import type { FromWorker, QueryAssignment, RunSetup, SlotAssignment, ToWorker } from "./messages.ts";
import { type OpenInbox, Run } from "./run.ts";
import { cancelled } from "./stopping.ts";

export type RunRequest = Readonly<{
  settings: Settings;
  /** For each stage that the run sends, how many receivers it has. */
  receiverCounts: ReadonlyMap<number, number>;
  openInbox?: OpenInbox;
  assign(setup: RunSetup): QueryAssignment | SlotAssignment;
}>;

/** Longer than an arena keeps its free pages. A dashboard that asks more often than this keeps everything warm. */
const REST_AFTER_MS = 10_000;

export class WorkerPool {
  readonly endListeners: ((run: EndedRun) => void)[] = [];
  private readonly runs = new Map<number, Run>();
  private readonly outboxes = new Map<number, Outbox>();
  private readonly runsLed: number[];
  private lastId = 0;
  private restTimer: ReturnType<typeof setTimeout> | undefined;
  private followedCount = 0;
  private lastEndMs = Number.NEGATIVE_INFINITY;
  private published: CatalogSnapshot = { tables: new Map() };

  constructor(
    private readonly workers: readonly Worker[],
    readonly allowance: MailboxAllowance,
    private readonly compilers: CompilerThreads,
  ) {
    this.runsLed = workers.map(() => 0);
    for (const worker of workers) {
      worker.on("message", (messages: readonly FromWorker[]) => {
        for (const message of messages) this.receive(message, worker);
      });
    }
  }

  async publish(catalog: CatalogSnapshot): Promise<void> {
    const update = updateFrom(this.published, catalog);
    this.published = catalog;
    for (const worker of this.workers) worker.postMessage({ kind: "catalog", update } satisfies ToWorker);
    await Promise.all(Array.from(this.runs.values(), (run) => run.ended.then(() => run.snapshotReleased)));
  }

  start({ settings, receiverCounts, openInbox, assign }: RunRequest): Run {
    this.compilers.giveWay();
    const runId = ++this.lastId;
    const outboxes = new Map<number, Outbox>();
    const addresses = new Map<number, OutboxAddress>();
    for (const [stageId, count] of receiverCounts) {
      const outbox = this.addOutbox(count, settings);
      outboxes.set(stageId, outbox);
      addresses.set(stageId, outbox.address);
    }
    const run = new Run(outboxes, openInbox);
    const lead = this.runsLed.indexOf(Math.min(...this.runsLed));
    this.runsLed[lead]++;
    this.runs.set(runId, run);
    run.ended.then(() => this.runsLed[lead]--);
    run.finished.then(async () => {
      await run.snapshotReleased;
      this.runs.delete(runId);
      for (const { address } of outboxes.values()) this.outboxes.delete(address.id);
    });
    const assignment = assign({ runId, stop: run.stop, outboxes: addresses });
    this.workers[lead].postMessage(assignment);
    if (assignment.kind === "slot") this.follow(run, assignment.work.queryId);
    else if (!assignment.request.sample) this.follow(run, undefined);
    return run;
  }

  private idleMs(): number {
    return this.followedCount > 0 ? 0 : performance.now() - this.lastEndMs;
  }

  /** Has every thread give back the memory that it keeps only to be quick. */
  rest(): void {
    for (const worker of this.workers) worker.postMessage({ kind: "rest" } satisfies ToWorker);
    collectGarbage();
  }

  async close(): Promise<void> {
    for (const run of this.runs.values()) run.abort(cancelled());
    await this.runsEnded();
    clearTimeout(this.restTimer);
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }

  private addOutbox(receiverCount: number, settings: Settings): Outbox {
    const { hasBackpressure, queryMemoryBytesMax } = settings;
    const wantedBytes = hasBackpressure ? settings.highWaterBytes : queryMemoryBytesMax;
    const highWaterBytes = Math.min(wantedBytes, this.allowance.boxBytesMax);
    const lowWaterBytes = Math.min(hasBackpressure ? settings.lowWaterBytes : queryMemoryBytesMax, highWaterBytes);
    const outbox = new Outbox(++this.lastId, receiverCount, { highWaterBytes, lowWaterBytes }, this.allowance);
    this.outboxes.set(outbox.address.id, outbox);
    return outbox;
  }

  /** Counts a run as work, and tells the listeners of its end. */
  private async follow(run: Run, queryId: string | undefined): Promise<void> {
    const startMs = performance.now();
    this.followedCount++;
    const { outcome, multiStage } = await run.ended;
    this.followedCount--;
    this.lastEndMs = performance.now();
    this.restTimer ??= setTimeout(() => this.restIfIdle(), REST_AFTER_MS).unref();
    const ended = {
      queryId,
      isMultiStage: multiStage,
      elapsedMs: this.lastEndMs - startMs,
      stats: outcome.stats ?? [],
    };
    for (const listener of this.endListeners) listener(ended);
  }

  private restIfIdle(): void {
    const leftMs = REST_AFTER_MS - this.idleMs();
    this.restTimer = leftMs > 0 ? setTimeout(() => this.restIfIdle(), leftMs).unref() : undefined;
    if (leftMs <= 0) this.rest();
  }

  private async runsEnded(): Promise<void> {
    await Promise.all(Array.from(this.runs.values(), ({ ended }) => ended));
  }

  private receive(message: FromWorker, worker: Worker): void {
    if (message.kind === "letter") this.outboxes.get(message.outboxId)?.accept(message);
    else if (message.kind === "question") this.answer(message, worker);
    else if (message.kind !== "ready") this.runs.get(message.runId)?.accept(message);
  }

  private async answer(question: Question, worker: Worker): Promise<void> {
    const reply = { kind: "answer", questionId: question.questionId } as const;
    try {
      const answer = await this.runs.get(question.runId)?.answer(question);
      const taken = question.name === "take" ? (answer as Chunk | undefined) : undefined;
      worker.postMessage({ ...reply, answer } satisfies ToWorker, taken ? [taken.bytes.buffer as ArrayBuffer] : []);
    } catch (error) {
      worker.postMessage({ ...reply, error: toErrorData(error) } satisfies ToWorker);
    }
  }
}
