// Computes a window's calls over one stretch: first their tables, and then their results, a batch at a time.
import type { Vector } from "../../columns/vector.ts";
import type { Batch } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { batchOfRows } from "../rows.ts";
import type { OrderKey } from "../sort/keys.ts";
import { methodOf } from "./calls.ts";
import { type Frames, framesOf, inSight, type Sight, type Slice } from "./frames.ts";
import type { CallPlan, Reader } from "./method.ts";
import { type SightPlan, sightOf } from "./sight.ts";
import type { Needs, Stretch } from "./stretch.ts";

export const PURPOSE = "window";

/** `key` is the first order key, and `sights` has one for each call. */
export type WindowPlan = Readonly<{
  needs: Needs;
  key: OrderKey | undefined;
  sights: readonly SightPlan[];
  calls: readonly CallPlan[];
}>;

/** Plain data, with a sight and tables for each call. */
export type Prepared = Readonly<{ stretch: Stretch; sights: readonly Sight[]; tables: readonly unknown[] }>;

/** How many rows a batch's frames may have in all, for a method that visits each of them. */
const VISITS_MAX = 2 ** 20;

/** Yields between calls, as a chance to pause. */
export function* prepare(window: WindowPlan, stretch: Stretch, memory: Scratch): Generator<undefined, Prepared> {
  const sights: Sight[] = [];
  const tables: unknown[] = [];
  for (const [index, call] of window.calls.entries()) {
    yield;
    const sight = sights[call.sightIndex] ?? sightOf(window.sights[index], stretch, memory);
    sights.push(sight);
    tables.push(methodOf(call).prepare?.({ call, stretch, sight, memory }));
  }
  return { stretch, sights, tables };
}

/** One thread's way to the results of a stretch. It must be asked for rows in order. */
export class Results {
  private readonly readers: readonly Reader[];
  private readonly visitors: readonly CallPlan[];

  constructor(
    private readonly window: WindowPlan,
    readonly prepared: Prepared,
    memory: Scratch,
  ) {
    const { stretch, sights, tables } = prepared;
    this.readers = window.calls.map((call, index) =>
      methodOf(call).reader({ call, stretch, sight: sights[index], memory }, tables[index]),
    );
    this.visitors = window.calls.filter((call) => methodOf(call).visitsEveryRow);
  }

  *batches(start: number, end: number, batchRowsMax: number, scratch: Scratch): Iterable<Batch> {
    for (let first = start; first < end; ) {
      scratch.reset();
      const slice = { first, rowCount: Math.min(batchRowsMax, end - first), scratch };
      const batch = this.batchOf({ ...slice, rowCount: this.affordableRows(slice) });
      first += batch.rowCount;
      yield batch;
    }
  }

  private affordableRows(slice: Slice): number {
    const framesFor = this.frameFinder(slice);
    return this.visitors.reduce((rowCount, call) => {
      const { spans, frameBytes } = framesFor(call);
      return kernels.window.framesWithin(spans, frameBytes, rowCount, VISITS_MAX);
    }, slice.rowCount);
  }

  private batchOf(slice: Slice): Batch {
    const { needs, calls } = this.window;
    const rows = this.prepared.stretch.rows + 4 * slice.first;
    const batch = batchOfRows(needs.ordering.layout, rows, slice.rowCount, slice.scratch);
    const framesFor = this.frameFinder(slice);
    const results = calls.map((call, index): [number, Vector] => {
      return [call.field.id, this.readers[index]({ ...slice, batch, frames: () => framesFor(call) })];
    });
    return batch.with(results);
  }

  /** Finds once the frames that calls share. */
  private frameFinder(slice: Slice): (call: CallPlan) => Frames {
    const { stretch, sights } = this.prepared;
    const ofAllRows: Frames[] = [];
    const ofSeenRows = new Map<number, Frames>();
    return ({ frame, frameIndex, sightIndex }) =>
      ofSeenRows.getOrInsertComputed(frameIndex * sights.length + sightIndex, () => {
        ofAllRows[frameIndex] ??= framesOf(frame, this.window.key, stretch, slice);
        return inSight(ofAllRows[frameIndex], sights[sightIndex], slice.scratch);
      });
  }
}
