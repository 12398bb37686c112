// The rows of an aggregation's groups: the state of each call, then the keys.

import type { Pointer, Vector } from "../../columns/vector.ts";
import type { Batch, Field, Selection } from "../../expressions/batch.ts";
import type { Formula } from "../../expressions/formula.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { ColumnId } from "../../plan/expression.ts";
import type { Accumulator, AccumulatorPlan } from "../accumulators/accumulator.ts";
import { accumulators } from "../accumulators/index.ts";
import type { Steps } from "../operator.ts";
import { batchOfRows, type RowBlock, type RowLayout, slotOf, writeSlot } from "../rows.ts";

export type CallPlan = Readonly<{
  id: ColumnId;
  accumulator: AccumulatorPlan;
  inputs: readonly Formula[];
  filter?: Formula;
  offset: number;
}>;

export type GroupsPlan = Readonly<{ layout: RowLayout; keys: readonly Field[]; calls: readonly CallPlan[] }>;

export function createAccumulator(plan: AccumulatorPlan): Accumulator {
  return accumulators[plan.name].create(plan);
}

const BLOCK_BYTES_MAX = 2 ** 20;

/** Hands out zeroed rows for one thread's new groups. */
export class GroupRows {
  readonly blocks: { first: Pointer; rowCount: number }[] = [];
  private capacity = 0;

  constructor(
    private readonly plan: GroupsPlan,
    private readonly memory: Scratch,
  ) {}

  /** Where the next `rowCount` groups would go, side by side. */
  room(rowCount: number): Pointer {
    const { rowBytes } = this.plan.layout;
    let block = this.blocks.at(-1);
    if (!block || block.rowCount + rowCount > this.capacity) {
      // Several batches' worth, since the end of a block that cannot take a whole batch is lost.
      this.capacity = Math.max(
        rowCount,
        Math.min(4 * this.capacity, Math.max(8 * rowCount, Math.floor(BLOCK_BYTES_MAX / rowBytes))),
      );
      block = { first: this.memory.filled(this.capacity * rowBytes, 0), rowCount: 0 };
      this.blocks.push(block);
    }
    return block.first + block.rowCount * rowBytes;
  }

  /** Takes the rows that the `added` rows of a batch got from `room`, and writes their keys. */
  take(added: Selection, groups: Pointer, batch: Batch): void {
    if (added.count === 0) return;
    this.blocks[this.blocks.length - 1].rowCount += added.count;
    const rows = added.pick(groups, 4);
    const firsts = batch.keep(added);
    for (const key of this.plan.keys) {
      writeSlot(slotOf(this.plan.layout, key.id), firsts.column(key), rows, firsts, this.memory);
    }
  }
}

/** Merges groups and reads their results, on one thread. */
export class GroupReader {
  private readonly calls: ReadonlyMap<ColumnId, Readonly<{ accumulator: Accumulator; offset: number }>>;

  constructor(
    private readonly plan: GroupsPlan,
    private readonly lasting: Scratch,
  ) {
    this.calls = new Map(
      plan.calls.map(({ id, accumulator, offset }) => [id, { accumulator: createAccumulator(accumulator), offset }]),
    );
  }

  merge(rows: Pointer, sources: Pointer, rowCount: number, scratch: Scratch): void {
    if (rowCount === 0) return;
    for (const { accumulator, offset } of this.calls.values()) {
      accumulator.merge({ rows, offset, rowCount, scratch }, sources, this.lasting);
    }
  }

  /** The listed groups in batches, each of which resets `scratch`. */
  *batches(rows: Pointer, rowCount: number, rowsMax: number, scratch: Scratch): Iterable<Batch> {
    for (let first = 0; first < rowCount; first += rowsMax) {
      scratch.reset();
      yield this.batchOf(rows + 4 * first, Math.min(rowsMax, rowCount - first), scratch);
    }
  }

  private batchOf(rows: Pointer, rowCount: number, scratch: Scratch): Batch {
    const finish = ({ id }: Field, selection: Selection | undefined): Vector => {
      const { accumulator, offset } = this.calls.get(id) as { accumulator: Accumulator; offset: number };
      if (!selection) return accumulator.finish({ rows, offset, rowCount, scratch });
      return accumulator.finish({
        rows: selection.pick(rows, 4),
        offset,
        rowCount: selection.count,
        scratch: selection.scratch,
      });
    };
    return batchOfRows(this.plan.layout, rows, rowCount, scratch).extend((id) => this.calls.has(id), finish);
  }
}

/** One thread's way of finding groups. `Index` is what it leaves for the merge. */
export type Grouper<Index> = Readonly<{
  /** Comes before each `find`. Gives steps if there is work to do. */
  makeRoom?(rowCount: number): Steps | undefined;
  /** Lists the group of each row, making those that are new. */
  find(batch: Batch): Pointer;
  index(): Index;
}>;

export type Partial<Index> = Readonly<{ index: Index; blocks: readonly RowBlock[]; rowsConsumed: number }>;
