// A controller's background work on rows that keep coming: a consumer for each REALTIME table, and the merger.
import { availableParallelism } from "node:os";
import type { Catalog } from "../catalog/catalog.ts";
import { Kind } from "../catalog/copy.ts";
import { isRealtime } from "../catalog/names.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { allowedBrokersOf, refusalOf } from "./allowed.ts";
import { type Checkpoint, checkpointsOf } from "./checkpoints.ts";
import { Consumer, type Surroundings } from "./consumer.ts";
import { repeat } from "./loop.ts";
import { runMerger } from "./merger.ts";
import { Peers } from "./peers.ts";
import { StreamThread } from "./thread.ts";

/** `end` and `lag` are missing until Kafka has answered. */
export type PartitionStatus = Checkpoint & Readonly<{ partition: number; end?: bigint; lag?: number }>;
type StreamStatus = Readonly<{ partitions: readonly PartitionStatus[]; problem?: string }>;

/** Each lists its own bursts, and the catalog takes them one at a time. */
const THREADS_MAX = 4;

export class Streams {
  private readonly surroundings: Surroundings;
  private readonly consumers = new Map<string, Consumer>();
  private readonly jobs = new Set<Promise<unknown>>();
  private readonly stopping = new AbortController();
  private readonly unsubscribe: () => void;

  constructor(
    private readonly catalog: Catalog,
    settings: StartupSettings,
  ) {
    const { signal } = this.stopping;
    const peers = new Peers(catalog, settings.silenceMs);
    const allowedBrokers = allowedBrokersOf(settings, catalog.store.database.isShared);
    const threads = Array.from({ length: Math.min(availableParallelism(), THREADS_MAX) }, () => new StreamThread());
    this.surroundings = { catalog, peers, threads, allowedBrokers };
    if (catalog.store.database.isShared) {
      this.jobs.add(
        repeat({ signal, failure: "The other controllers could not be counted." }, async () => peers.beat()),
      );
    }
    this.jobs.add(runMerger(catalog, peers, signal));
    // Not at once, since a change can be announced from inside a transaction.
    this.unsubscribe = catalog.onChange(() => queueMicrotask(() => this.followTables()));
    this.followTables();
  }

  tables(): string[] {
    return [...this.consumers.keys()];
  }

  /** What whoever posts the table's config must know: that no broker is allowed. */
  warningsOf(table: string): string[] {
    const { stream } = this.catalog.table(table).config;
    const brokers = stream?.brokers ?? [];
    const refusals = brokers.flatMap((broker) => refusalOf(broker, this.surroundings.allowedBrokers) ?? []);
    return refusals.length === brokers.length ? refusals : [];
  }

  statusOf(table: string): StreamStatus {
    const consumer = this.consumers.get(table);
    const partitions = Array.from(checkpointsOf(this.catalog, table), ([partition, checkpoint]) => {
      const end = consumer?.ends.get(partition);
      const lag = end === undefined ? undefined : Math.max(0, Number(end - BigInt(checkpoint.offset)));
      return { ...checkpoint, partition, end, lag };
    });
    return { partitions, problem: consumer?.problem };
  }

  /** A burst that is being read is dropped, and is read again after the next start. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.unsubscribe();
    this.stopping.abort();
    const stopped = Array.from(this.consumers.values(), (consumer) => consumer.stop());
    await this.stopThreads();
    await Promise.all([...stopped, ...this.jobs]);
  }

  private stopThreads(): Promise<unknown> {
    return Promise.all(this.surroundings.threads.map((thread) => thread.stop()));
  }

  private followTables(): void {
    if (this.stopping.signal.aborted) return;
    for (const consumer of this.consumers.values().filter(({ isCurrent }) => !isCurrent)) {
      this.consumers.delete(consumer.table);
      const stopped: Promise<unknown> = consumer.stop().then(async () => {
        if (this.consumers.size === 0) await this.stopThreads();
        this.jobs.delete(stopped);
      });
      this.jobs.add(stopped);
    }
    for (const table of this.catalog.documents(Kind.table).keys().filter(isRealtime)) {
      const { stream } = this.catalog.table(table).config;
      if (stream && !this.consumers.has(table))
        this.consumers.set(table, new Consumer(this.surroundings, table, stream));
    }
  }
}
