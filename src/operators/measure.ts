// Measures the rows and the time of each plan node, for EXPLAIN ANALYZE.
// A column is computed when it is first read, so that time counts toward the node that reads it.
import type { Field } from "../expressions/batch.ts";
import { addTo, type Counter, createCounter } from "../memory/counter.ts";
import type { Plan } from "../plan/plan.ts";
import { counting } from "./counting.ts";
import {
  type Demand,
  type Execution,
  type Job,
  make,
  type Operator,
  type Pipeline,
  type Portable,
  portable,
  type Sink,
  type Source,
  type Steps,
} from "./operator.ts";

/** `microseconds` is the node's own time, added up over threads. */
export type Measurement = Readonly<{ rows: Counter; microseconds: Counter }>;

type Open = (plan: Plan, demand: Demand, execution: Execution) => Steps<Pipeline>;

/** An execution that fills `measurements` as `open` runs each node. */
export function measuring(base: Execution, open: Open, measurements: Map<Plan, Measurement>): Execution {
  const lasting = base.lasting("query");
  const timed = new WeakSet<object>();

  function* openMeasured(plan: Plan, demand: Demand): Steps<Pipeline> {
    const rows = createCounter(lasting);
    const clock = createCounter(lasting);
    measurements.set(plan, { rows, microseconds: clock });
    const run = <Result>(job: Portable<Job<Result>>, unitCount: number) =>
      base.run(timedJob({ inner: job, clock }) as Portable<Job<Result>>, unitCount);
    const pipeline = counting(yield* open(plan, demand, { ...base, open: openMeasured, run }), rows);
    // Whatever is not timed yet is what this node has added.
    const once = <Thing>(inner: Portable<Thing>, wrap: (plan: Timed<Thing>) => Portable<Thing>) => {
      const outer = timed.has(inner) ? inner : wrap({ inner, clock });
      timed.add(outer);
      return outer;
    };
    const feeds = pipeline.feeds.map((feed) => ({
      ...feed,
      source: once(feed.source, timedSource),
      operators: feed.operators.map((operator) => once(operator, timedOperator)),
    }));
    return { ...pipeline, feeds };
  }

  return { ...base, open: openMeasured };
}

/** Reads every column and keeps nothing. */
export const discardingSink = portable("discard", (fields: readonly Field[]): Sink<void> => {
  return {
    consume(batch) {
      for (const field of fields) batch.column(field);
      return undefined;
    },
    finish: () => undefined,
  };
});

type Timed<Thing> = Readonly<{ inner: Portable<Thing>; clock: Counter }>;

const timedJob = portable("timed job", ({ inner, clock }: Timed<Job<unknown>>, thread): Job<unknown> => {
  const job = make(inner, thread);
  return { run: (unit) => timedItems(clock, () => job.run(unit) ?? []), finish: () => time(clock, () => job.finish()) };
});

const timedSource = portable("timed source", ({ inner, clock }: Timed<Source>, thread): Source => {
  const source = make(inner, thread);
  return Object.assign((morsel: number) => timedItems(clock, () => source(morsel)), { abandon: source.abandon });
});

const timedOperator = portable("timed operator", ({ inner, clock }: Timed<Operator>, thread): Operator => {
  const operator = make(inner, thread);
  return {
    apply: (batch) => timedItems(clock, () => operator.apply(batch)),
    isDone: () => operator.isDone?.() ?? false,
  };
});

function* timedItems<Item>(clock: Counter, start: () => Iterable<Item>): Generator<Item, void, void> {
  const items = time(clock, () => start()[Symbol.iterator]());
  for (let next = time(clock, () => items.next()); !next.done; next = time(clock, () => items.next())) yield next.value;
}

/** Time that inner clocks have taken since the innermost running one started. */
let innerMs = 0;

function time<Result>(clock: Counter, action: () => Result): Result {
  const earlierMs = innerMs;
  const startMs = performance.now();
  innerMs = 0;
  const result = action();
  const elapsedMs = performance.now() - startMs;
  addTo(clock, Math.round(1000 * (elapsedMs - innerMs)));
  innerMs = earlierMs + elapsedMs;
  return result;
}
