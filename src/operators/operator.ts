// What operators are made of. One thread, the query's lead, walks the plan and describes pipelines as plain data;
// every thread that takes part then makes its own sources, operators and sinks from that description.
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { assert } from "../errors/errors.ts";
import type { Batch, Fields } from "../expressions/batch.ts";
import { Formulas } from "../expressions/prepare.ts";
import type { Scratch } from "../memory/scratch.ts";
import { type ColumnId, columnsRead, type Expression } from "../plan/expression.ts";
import type { Plan } from "../plan/plan.ts";
import type { Stage } from "../plan/stage.ts";
import type { Settings } from "../settings/settings.ts";
import type { Cutoff } from "./cutoff.ts";
import type { RuntimeFilter } from "./runtime-filter.ts";

/** Work that can pause: `yield` lets other queries run, and `yield promise` waits without holding the thread. */
export type Steps<Result = void> = Generator<Promise<unknown> | undefined, Result, void>;

/** One thread's part in one job. */
export type Thread = Readonly<{
  batchRowsMax: number;
  /** Memory that is freed when this thread's part ends. `purpose` names the operator if the budget runs out. */
  scratch(purpose: string): Scratch;
  /** Memory that is kept until the query ends, for what other threads or later jobs read. */
  lasting(purpose: string): Scratch;
  /** Whether to `yield` now: the time slice is used up, or the query has been stopped. */
  shouldPause(): boolean;
}>;

/** A recipe for a `Thing` that can be posted to another thread. */
export type Portable<Thing> = Readonly<{ name: string; plan: unknown; thing?: Thing }>;

const makers = new Map<string, (plan: never, thread: Thread) => unknown>();

/** Registers how to make a thing from plain data. Call it at the top level of a module. */
export function portable<Data, Thing>(
  name: string,
  make: (plan: Data, thread: Thread) => Thing,
): (plan: Data) => Portable<Thing> {
  assert(!makers.has(name), `one maker named ${name}`);
  makers.set(name, make);
  return (plan) => ({ name, plan });
}

export function make<Thing>({ name, plan }: Portable<Thing>, thread: Thread): Thing {
  const maker = makers.get(name);
  assert(maker, `a maker named ${name}`);
  return maker(plan as never, thread) as Thing;
}

/** Numbered units of work that threads claim in order. Each thread that took part gives one result. */
export type Job<Result> = Readonly<{ run(unit: number): Steps | undefined; finish(): Result }>;

/**
 * Gives the batches of one morsel. A batch has at most `batchRowsMax` rows and lasts until the next is asked for.
 * An empty batch goes no further, so long work can give one as a chance to pause.
 */
export type Source = ((morsel: number) => Iterable<Batch>) & {
  /** Called when no more of its rows are wanted, on any thread. */
  abandon?(): void;
};

/** Gives batches as a source does, for one input batch. `isDone` stops what feeds it. */
export type Operator = Readonly<{ apply(batch: Batch): Iterable<Batch>; isDone?(): boolean }>;

export type Sink<Result> = Readonly<{
  /** Returns steps only if it has to wait. Morsels are numbered across all of a pipeline's feeds. */
  consume(batch: Batch, morsel: number): Steps | undefined;
  endMorsel?(morsel: number): void;
  finish(): Result;
}>;

export type Feed = Readonly<{
  source: Portable<Source>;
  morselCount: number;
  operators: readonly Portable<Operator>[];
  /** Starts only when all earlier feeds have ended, as an outer join's unmatched rows must. */
  waitsForEarlier?: boolean;
  /** Its morsels draw on one stream until it ends, so they are not to be taken one after another. */
  isStream?: boolean;
  /** From the lowest plan node up, how many of `operators` its rows have passed when they leave it. */
  marks?: readonly Readonly<{ level: number; meterId: number }>[];
}>;

/** Rows that have yet to be produced. It can be drained once. */
export type Pipeline = Readonly<{
  fields: Fields;
  feeds: readonly Feed[];
  estimatedRows: number;
  /** Its rows are sorted when its morsels are taken in order. */
  ordered?: boolean;
}>;

/** What the consumer of a plan wants from it. */
export type Demand = Readonly<{
  /** The pipeline must have these fields. Only these need to be stored on the way. */
  columns: ReadonlySet<ColumnId>;
  /** Rows that fail these will be dropped later, so they may be dropped at any point before. */
  filters: readonly RuntimeFilter[];
  /** Of a window: rows that rank after this will be dropped. */
  rankLimit?: number;
  /** Of an aggregation: any this many of its groups will do. */
  groupLimit?: number;
  /** Passed on only by operators that treat each row alike whatever other rows there are. */
  cutoff?: Cutoff;
}>;

/** One query on its lead thread. */
export type Execution = Readonly<{
  catalog: CatalogSnapshot;
  /** What this node holds, which in a cluster may be more than the query reads here. */
  held: CatalogSnapshot;
  stages: readonly Stage[];
  settings: Settings;
  threadCount: number;
  /** Memory that is kept until the query ends. */
  lasting(purpose: string): Scratch;
  /** Runs all that has to finish before `plan` can give rows, and describes the rest. */
  open(plan: Plan, demand: Demand): Steps<Pipeline>;
  /** Runs a job on this thread and, if it has several units, on others. There is always at least one result. */
  run<Result>(job: Portable<Job<Result>>, unitCount: number): Steps<Result[]>;
  /** Calls `cleanUp` when no thread is working on the query any more. */
  onEnd(cleanUp: () => void): void;
}>;

export function withOperator(pipeline: Pipeline, operator: Portable<Operator>): Pipeline {
  return { ...pipeline, feeds: pipeline.feeds.map((feed) => ({ ...feed, operators: [...feed.operators, operator] })) };
}

/** The same pipeline, with none of its rows wanted. */
export function abandoned(pipeline: Pipeline): Pipeline {
  const streams = pipeline.feeds.filter((feed) => feed.isStream);
  return withOperator({ ...pipeline, feeds: streams }, doneOperator(undefined));
}

const doneOperator = portable("done", (): Operator => ({ apply: () => [], isDone: () => true }));

export function formulasFor({ fields, estimatedRows }: Pipeline, execution: Execution): Formulas {
  return new Formulas(fields, execution.lasting("expression"), estimatedRows);
}

/** `columns`, and those that the expressions read. */
export function alsoReading(columns: Iterable<ColumnId>, expressions: Iterable<Expression | undefined>): Set<ColumnId> {
  const all = new Set(columns);
  for (const expression of expressions) {
    if (expression) columnsRead(expression, all);
  }
  return all;
}
