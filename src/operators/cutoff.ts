// What a sort with a limit has learned so far of its first key, for the scan that is still feeding it.
import { LONG_BOUNDS } from "../columns/bounds.ts";
import type { Bounds, Pointer } from "../columns/vector.ts";
import { heap } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";
import type { ColumnId } from "../plan/expression.ts";

/** Once it is narrowed, a row is not wanted if the column is NULL or outside its bounds. Any thread may narrow it. */
export type Cutoff = Readonly<{
  columnId: ColumnId;
  descending: boolean;
  /** An i64: the last integer, code or ordered bits of a double that may be wanted. */
  last: Pointer;
}>;

export function createCutoff(columnId: ColumnId, descending: boolean, lasting: Scratch): Cutoff {
  const last = lasting.allocate(8);
  heap.integers[last / 8] = descending ? LONG_BOUNDS.min : LONG_BOUNDS.max;
  return { columnId, descending, last };
}

/** Of two threads that race, either may win: both bounds are true. */
export function narrowCutoff({ descending, last }: Cutoff, value: bigint): void {
  const known = Atomics.load(heap.integers, last / 8);
  if (descending ? value > known : value < known) Atomics.store(heap.integers, last / 8, value);
}

/** Nothing until it is narrowed. */
export function boundsOfCutoff({ descending, last }: Cutoff): Bounds | undefined {
  const value = Atomics.load(heap.integers, last / 8);
  if (descending) return value === LONG_BOUNDS.min ? undefined : { ...LONG_BOUNDS, min: value };
  return value === LONG_BOUNDS.max ? undefined : { ...LONG_BOUNDS, max: value };
}
