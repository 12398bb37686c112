// Jobs that visit a join's stored rows.
import type { Pointer } from "../../columns/vector.ts";
import type { Batch } from "../../expressions/batch.ts";
import type { Execution, Steps, Thread } from "../operator.ts";
import { addressesOf, batchOfRows } from "../rows.ts";
import type { Build } from "./build.ts";

/**
 * A table with fewer entries than this is written by one thread. It fits in a core's cache, where two writers
 * would take each line from one another at ten times the cost of the write.
 */
const SHARED_ENTRIES_MIN = 2 ** 18;

export function isWorthSharing(entryCount: number, { threadCount }: Execution): boolean {
  return entryCount >= SHARED_ENTRIES_MIN && threadCount > 1;
}

export type BlockPlan = Readonly<{ build: Build; isShared: boolean }>;

export function unitCountOf({ build, isShared }: BlockPlan): number {
  return isShared ? build.blocks.length : 1;
}

/** Visits the stored rows: a block for each unit when threads share the work, else all in one unit. */
export function eachBlock(
  { build, isShared }: BlockPlan,
  thread: Thread,
  visit: (batch: Batch, rows: Pointer) => void,
) {
  const scratch = thread.scratch("join");
  return function* (unit: number): Steps {
    for (const block of isShared ? [build.blocks[unit]] : build.blocks) {
      scratch.reset();
      const rows = addressesOf(block, build.layout, scratch);
      visit(batchOfRows(build.layout, rows, block.rowCount, scratch), rows);
      if (thread.shouldPause()) yield;
    }
  };
}
