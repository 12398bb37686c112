// Keeps one REALTIME table up with its topic. Each lane reads some partitions on one thread, a burst at a time, and
// lists the burst's segments and offsets in one transaction. So a crash loses nothing and repeats nothing.

import { isDeepStrictEqual } from "node:util";
import { crc32 } from "node:zlib";
import type { Catalog } from "../catalog/catalog.ts";
import type { StreamConfig } from "../catalog/stream-config.ts";
import type { TableConfig } from "../catalog/table-config.ts";
import { writeAndCommit } from "../ingest/commit.ts";
import { targetOf } from "../ingest/target.ts";
import { log } from "../log/log.ts";
import type { AllowedBrokers } from "./allowed.ts";
import { opened } from "./append.ts";
import type { Burst } from "./burst.ts";
import { advance, type Checkpoints, checkpointsOf, Overtaken, pauseOf, restartPointOf } from "./checkpoints.ts";
import { repeat } from "./loop.ts";
import type { Peers } from "./peers.ts";
import type { StreamThread } from "./thread.ts";
import type { Reader } from "./worker.ts";

export type Surroundings = Readonly<{
  catalog: Catalog;
  peers: Peers;
  threads: readonly StreamThread[];
  allowedBrokers: AllowedBrokers;
}>;

/** A lane that keeps up lists at most one burst in this time. It bounds both the delay and the count of segments. */
const BURST_MS = 250;
const SURVEY_MS = 2000;
const IDLE_MS = 100;

export class Consumer {
  /** By partition, as last heard. */
  readonly ends = new Map<number, bigint>();
  private readonly problems = new Map<string, string | undefined>();
  private readonly stopping = new AbortController();
  private readonly running: Promise<unknown>;
  private surveyedMs = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly surroundings: Surroundings,
    readonly table: string,
    readonly stream: StreamConfig,
  ) {
    const { threads } = surroundings;
    this.running = Promise.all([
      this.run(threads[0], (reader) => this.survey(threads[0], reader)),
      ...threads.map((thread, lane) => this.run(thread, (reader) => this.consume(thread, reader, lane))),
    ]);
  }

  /** Why it is not reading everything just now. */
  get problem(): string | undefined {
    return this.problems.values().find(Boolean);
  }

  /** False once the table is gone, or reads something else. */
  get isCurrent(): boolean {
    const { catalog } = this.surroundings;
    return catalog.hasTable(this.table) && isDeepStrictEqual(catalog.table(this.table).config.stream, this.stream);
  }

  stop(): Promise<unknown> {
    this.stopping.abort();
    return this.running;
  }

  private async run(thread: StreamThread, step: (reader: Reader) => Promise<number>): Promise<void> {
    const { table, stream, stopping } = this;
    const reader = { id: crypto.randomUUID(), stream, allowedBrokers: this.surroundings.allowedBrokers };
    const report = (problem?: string) => this.problems.set(reader.id, problem);
    await repeat({ signal: stopping.signal, failure: "A stream could not be read.", table, report }, () =>
      step(reader).catch((error) => (error instanceof Overtaken ? IDLE_MS : Promise.reject(error))),
    );
    if (thread.isRunning) await thread.ask("close", reader).catch(() => {});
  }

  /** Gives all new partitions their checkpoints at once. One that is added later is read from its start. */
  private async survey(thread: StreamThread, reader: Reader): Promise<number> {
    const { catalog } = this.surroundings;
    const known = checkpointsOf(catalog, this.table);
    if (known.size > 0 && performance.now() < this.surveyedMs + SURVEY_MS) return IDLE_MS;
    const pointOf = () =>
      checkpointsOf(catalog, this.table).size > 0
        ? "later"
        : (restartPointOf(catalog, this.table) ?? this.stream.startPoint);
    const point = pointOf();
    const { checkpoints, ends } = await thread.ask(
      "survey",
      reader,
      [...known.keys()],
      point === "later" ? "smallest" : point,
    );
    this.surveyedMs = performance.now();
    this.hear(ends);
    if (checkpoints.size === 0) return IDLE_MS;
    catalog.transaction(() => {
      if (isDeepStrictEqual(pointOf(), point)) this.advance(known, checkpoints);
    });
    return IDLE_MS;
  }

  private async consume(thread: StreamThread, reader: Reader, lane: number): Promise<number> {
    const { catalog } = this.surroundings;
    const from = this.shareOf(lane);
    if (from.size === 0 || !this.isCurrent || pauseOf(catalog, this.table)) return IDLE_MS;
    const startMs = performance.now();
    const { schema, config } = catalog.table(this.table);
    const prefix = crypto.randomUUID();
    const burst = await thread.ask("read", reader, from, targetOf(catalog, schema, config), prefix).catch((error) => {
      catalog.files.removeSegmentsOf(prefix);
      throw error;
    });
    this.hear(burst.ends);
    const hasNews = burst.checkpoints.size > 0;
    if (hasNews) await this.list(burst, from, config, prefix);
    if (burst.problem && !hasNews) throw new Error(burst.problem);
    return hasNews && !burst.isBehind ? startMs + BURST_MS - performance.now() : 0;
  }

  private async list(burst: Burst, from: Checkpoints, config: TableConfig, prefix: string): Promise<void> {
    const { catalog } = this.surroundings;
    const change = (written: Burst["segments"]) => {
      this.advance(from, burst.checkpoints);
      catalog.addSegments(this.table, written);
    };
    await writeAndCommit(catalog, config, async () => opened(burst.segments), change, prefix);
    for (const { partition, sentence } of burst.warnings) log.warn({ table: this.table, partition }, sentence);
  }

  private advance(from: Checkpoints, to: Checkpoints): void {
    if (!this.isCurrent) throw new Overtaken("conflict", `The stream of ${this.table} has changed.`);
    advance(this.surroundings.catalog, this.table, from, to);
  }

  private shareOf(lane: number): Checkpoints {
    const { catalog, peers, threads } = this.surroundings;
    const own = [...checkpointsOf(catalog, this.table)].filter(([partition]) => peers.owns(this.table, partition));
    return new Map(own.filter(([, { halt }], index) => !halt && (crc32(this.table) + index) % threads.length === lane));
  }

  private hear(ends: ReadonlyMap<number, bigint>): void {
    for (const [partition, end] of ends) this.ends.set(partition, end);
  }
}
