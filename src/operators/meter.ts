// Charges a thread's time and memory to the plan node that it is working for. Each thread has its own meters, so
// counting needs no atomics, and the clock is read only when work passes from one node to another.
import { bytesAllocated } from "../memory/budget.ts";
import { addCounts, type Count, type Counts } from "../plan/stats.ts";

/** How far a scan got with a segment. Each step includes those before it. */
export const Reach = { visited: 1, processed: 2, matched: 3 } as const;

export type Reading = Readonly<{ id: number; counts: Counts; reaches: ReadonlyMap<number, number> | undefined }>;

export class Meter {
  readonly counts: Counts & Record<"rows" | "cpuMs" | "waitMs" | "allocatedBytes", number> = {
    rows: 0,
    cpuMs: 0,
    waitMs: 0,
    allocatedBytes: 0,
  };
  /** By a scan's segment number. */
  reaches: Map<number, number> | undefined;
  /** Of a scan, on the lead: how many tests follow those on stored blocks, and how many columns are read above. */
  columns: Readonly<{ tested: number; given: number }> | undefined;
  /** The segment that a scan is reading, until one of its rows has passed the filters. */
  private unmatched: number | undefined;

  constructor(
    readonly sheet: Sheet,
    readonly id: number,
  ) {}

  add(name: Count, amount: number): void {
    this.counts[name] = (this.counts[name] ?? 0) + amount;
  }

  emit(rowCount: number): void {
    this.counts.rows += rowCount;
    if (this.unmatched !== undefined) this.reach(this.unmatched, Reach.matched);
  }

  reach(segment: number, reach: number): void {
    this.reaches ??= new Map();
    const furthest = Math.max(this.reaches.get(segment) ?? 0, reach);
    this.reaches.set(segment, furthest);
    this.unmatched = furthest === Reach.matched ? undefined : segment;
  }
}

/** One thread's meters for one query. The lead's sheet also takes in what its helpers have read. */
export class Sheet {
  private readonly meters: Meter[] = [];

  meter(id: number): Meter {
    this.meters[id] ??= new Meter(this, id);
    return this.meters[id];
  }

  readings(): Reading[] {
    return Object.values(this.meters).map(({ id, counts, reaches }) => ({ id, counts, reaches }));
  }

  add(readings: readonly Reading[]): void {
    for (const { id, counts, reaches } of readings) {
      const meter = this.meter(id);
      addCounts(meter.counts, counts);
      for (const [segment, reach] of reaches ?? []) meter.reach(segment, reach);
    }
  }
}

/** Takes what belongs to no node. Nobody reads it. */
export const idleMeter = new Sheet().meter(0);

let current = idleMeter;
let sinceMs = 0;
let sinceBytes = 0;

export function currentMeter(): Meter {
  return current;
}

/** Charges what has been used since the last switch. Gives the meter that was running. */
export function switchTo(meter: Meter): Meter {
  const earlier = current;
  if (meter === earlier) return earlier;
  const nowMs = performance.now();
  earlier.counts.cpuMs += nowMs - sinceMs;
  earlier.counts.allocatedBytes += bytesAllocated - sinceBytes;
  sinceMs = nowMs;
  sinceBytes = bytesAllocated;
  current = meter;
  return earlier;
}
