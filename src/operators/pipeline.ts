// Pushes a pipeline's morsels through its operators into a sink, on as many threads as will help.
import type { Pointer } from "../columns/vector.ts";
import type { Batch } from "../expressions/batch.ts";
import { heap } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";
import { changeFrom } from "../memory/waiting.ts";
import { currentMeter, type Meter, switchTo } from "./meter.ts";
import {
  type Execution,
  type Feed,
  type Job,
  make,
  type Operator,
  type Pipeline,
  type Portable,
  portable,
  type Sink,
  type Source,
  type Steps,
  type Thread,
} from "./operator.ts";

/** Gives the result of each thread's sink. */
export function drain<Result>(pipeline: Pipeline, sink: Portable<Sink<Result>>, execution: Execution): Steps<Result[]> {
  const morselsEnded = pipeline.feeds.some((feed) => feed.waitsForEarlier)
    ? execution.lasting("pipeline").filled(4, 0)
    : 0;
  const job = pipelineJob({ feeds: pipeline.feeds, sink, morselsEnded }) as Portable<Job<Result>>;
  return execution.run(job, morselCountOf(pipeline));
}

export function morselCountOf({ feeds }: Pick<Pipeline, "feeds">): number {
  return feeds.reduce((total, feed) => total + feed.morselCount, 0);
}

/** The same rows as one morsel, so that one thread sees them all in order. */
export function inOneMorsel(pipeline: Pipeline): Pipeline {
  if (morselCountOf(pipeline) <= 1) return pipeline;
  const isStream = pipeline.feeds.some((feed) => feed.isStream);
  return { ...pipeline, feeds: [{ source: serialSource(pipeline.feeds), morselCount: 1, operators: [], isStream }] };
}

const serialSource = portable("serial", (feeds: readonly Feed[], thread): Source => {
  const owner = currentMeter();
  function* source(): Iterable<Batch> {
    for (const feed of feeds) {
      const running = new RunningFeed(feed, thread, owner);
      for (let morsel = 0; morsel < feed.morselCount; morsel++) yield* running.batches(morsel);
      running.release();
    }
  }
  source.abandon = () => {
    for (const feed of feeds) if (feed.isStream) make(feed.source, thread).abandon?.();
  };
  return source;
});

type PipelinePlan = Readonly<{ feeds: readonly Feed[]; sink: Portable<Sink<unknown>>; morselsEnded: Pointer }>;

const pipelineJob = portable("pipeline", ({ feeds, morselsEnded, ...plan }: PipelinePlan, thread): Job<unknown> => {
  const owner = currentMeter();
  const sink = make(plan.sink, thread);
  let feedIndex = 0;
  let firstMorsel = 0;
  let mustHaveEnded = 0;
  let running: RunningFeed | undefined;

  /** Threads claim morsels in order, so a thread never goes back to a feed. */
  function feedOf(morsel: number): RunningFeed {
    while (morsel >= firstMorsel + feeds[feedIndex].morselCount) {
      firstMorsel += feeds[feedIndex++].morselCount;
      if (feeds[feedIndex].waitsForEarlier) mustHaveEnded = firstMorsel;
      running?.release();
      running = undefined;
    }
    running ??= new RunningFeed(feeds[feedIndex], thread, owner);
    return running;
  }

  function* run(morsel: number): Steps {
    const feed = feedOf(morsel);
    while (mustHaveEnded > 0) {
      const ended = Atomics.load(heap.counters, morselsEnded / 4);
      if (ended >= mustHaveEnded) break;
      yield changeFrom(heap.counters, morselsEnded / 4, ended);
    }
    for (const batch of feed.batches(morsel - firstMorsel)) {
      if (batch.rowCount > 0) switchTo(owner);
      const waiting = batch.rowCount > 0 ? sink.consume(batch, morsel) : undefined;
      if (waiting) yield* waiting;
      if (batch.awaited || thread.shouldPause()) yield batch.awaited;
    }
    switchTo(owner);
    sink.endMorsel?.(morsel);
    if (morselsEnded !== 0) {
      Atomics.add(heap.counters, morselsEnded / 4, 1);
      Atomics.notify(heap.counters, morselsEnded / 4);
    }
  }

  return { run, finish: () => sink.finish() };
});

/** One thread's source and operators for a feed. */
class RunningFeed {
  private readonly source: Source;
  private readonly operators: readonly Operator[];
  private readonly scratches: Scratch[] = [];
  private readonly canEndEarly: boolean;
  /** By level, the meter of the node that does its work, and those of the nodes whose rows it gives. */
  private readonly workers: Meter[] = [];
  private readonly givers: Meter[][];

  /** `owner` is the node that drains the feed. */
  constructor(feed: Feed, outer: Thread, owner: Meter) {
    this.givers = [[], ...feed.operators.map(() => [])];
    for (const { level, meterId } of feed.marks ?? []) {
      const meter = owner.sheet.meter(meterId);
      this.givers[level].push(meter);
      while (this.workers.length <= level) this.workers.push(meter);
    }
    while (this.workers.length < this.givers.length) this.workers.push(owner);

    // A union may have thousands of feeds, so each gives its memory back as it ends.
    const scratch = (purpose: string) => this.scratches[this.scratches.push(outer.scratch(purpose)) - 1];
    const thread = { ...outer, scratch };
    const makeAt = <Thing>(level: number, recipe: Portable<Thing>) => {
      switchTo(this.workers[level]);
      return make(recipe, thread);
    };
    this.source = makeAt(0, feed.source);
    this.operators = feed.operators.map((operator, index) => makeAt(index + 1, operator));
    this.canEndEarly = this.operators.some((operator) => operator.isDone);
  }

  /** The batches that reach the end, and the empty ones from any level, which let the caller pause. */
  *batches(morsel: number): Iterable<Batch> {
    switchTo(this.workers[0]);
    const levels = this.isWanted(0) ? [this.source(morsel)[Symbol.iterator]()] : [];
    while (levels.length > 0) {
      const level = levels.length - 1;
      const batch = this.isWanted(level) ? this.nextOf(level, levels[level]) : undefined;
      if (!batch) levels.pop();
      else if (batch.rowCount === 0 || level === this.operators.length) yield batch;
      else levels.push(this.applyAt(level, batch));
    }
    if (!this.isWanted(0)) this.source.abandon?.();
  }

  release(): void {
    for (const scratch of this.scratches) scratch.release();
  }

  private nextOf(level: number, batches: Iterator<Batch>): Batch | undefined {
    switchTo(this.workers[level]);
    const { done, value: batch } = batches.next();
    if (done) return undefined;
    if (batch.rowCount > 0) for (const meter of this.givers[level]) meter.emit(batch.rowCount);
    return batch;
  }

  private applyAt(index: number, batch: Batch): Iterator<Batch> {
    switchTo(this.workers[index + 1]);
    return this.operators[index].apply(batch)[Symbol.iterator]();
  }

  private isWanted(level: number): boolean {
    return !this.canEndEarly || !this.operators.some((operator, index) => index >= level && operator.isDone?.());
  }
}
