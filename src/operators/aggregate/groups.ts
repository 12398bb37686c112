// The rows of an aggregation's groups: the state of each call, then the keys.

import type { Pointer, Vector } from "../../columns/vector.ts";
import type { Batch, Field, Selection } from "../../expressions/batch.ts";
import type { Formula } from "../../expressions/formula.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { ColumnId } from "../../plan/expression.ts";
import type { Accumulator, AccumulatorPlan } from "../accumulators/accumulator.ts";
import { accumulators } from "../accumulators/index.ts";
import { type Feed, portable, type Source, type Steps } from "../operator.ts";
import { addressesOf, batchOfRows, piecesOf, type RowBlock, type RowLayout, slotOf, writeSlot } from "../rows.ts";

export type CallPlan = Readonly<{
  id: ColumnId;
  accumulator: AccumulatorPlan;
  inputs: readonly Formula[];
  filter?: Formula;
  offset: number;
}>;

export type GroupsPlan = Readonly<{
  layout: RowLayout;
  /** A hashed group's hash follows its states. */
  stateBytes: number;
  /** Of every accumulator. */
  isSelfContained: boolean;
  keys: readonly Field[];
  calls: readonly CallPlan[];
}>;

export function createAccumulator(plan: AccumulatorPlan): Accumulator {
  return accumulators[plan.name].create(plan);
}

const BLOCK_BYTES_MAX = 2 ** 20;
const GROUPS_PER_MORSEL = 2 ** 14;

/** Hands out zeroed rows for one thread's new groups. */
export class GroupRows {
  blocks: { first: Pointer; rowCount: number }[] = [];
  /** By the rows that were taken, and the bytes of their keys. */
  bytesUsed = 0;
  private capacity = 0;
  private zeroedCount = 0;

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
      const roomy = Math.max(8 * rowCount, Math.floor(BLOCK_BYTES_MAX / rowBytes));
      this.capacity = Math.max(rowCount, Math.min(4 * this.capacity, roomy));
      this.zeroedCount = 0;
      block = { first: this.memory.allocate(this.capacity * rowBytes), rowCount: 0 };
      this.blocks.push(block);
    }
    const end = block.rowCount + rowCount;
    if (end > this.zeroedCount) {
      heap.bytes.fill(0, block.first + this.zeroedCount * rowBytes, block.first + end * rowBytes);
      this.zeroedCount = end;
    }
    return block.first + block.rowCount * rowBytes;
  }

  /** Takes the rows that the `added` rows of a batch got from `room`, and writes their keys and any `hashes`. */
  take(added: Selection, groups: Pointer, batch: Batch, hashes: Pointer): void {
    if (added.count === 0) return;
    const { keys, layout, stateBytes } = this.plan;
    const isAll = added.count === batch.rowCount;
    const rows = isAll ? groups : added.pick(groups, 4);
    const firsts = batch.keep(added);
    this.blocks[this.blocks.length - 1].rowCount += added.count;
    this.bytesUsed += layout.rowBytes * added.count;
    for (const key of keys)
      this.bytesUsed += writeSlot(slotOf(layout, key.id), firsts.column(key), rows, firsts, this.memory);
    if (hashes !== 0) kernels.rows.writeWords(isAll ? hashes : added.pick(hashes, 4), rows, stateBytes, added.count);
  }

  /** Ends every group. */
  clear(): void {
    this.blocks = [];
    this.bytesUsed = 0;
    this.memory.reset();
  }
}

/** Gives a batch with the keys of the listed groups. */
type KeyReader = (rows: Pointer, rowCount: number, scratch: Scratch) => Batch;

/** Merges groups and reads their results, on one thread. */
export class GroupReader {
  private readonly calls: ReadonlyMap<ColumnId, Readonly<{ accumulator: Accumulator; offset: number }>>;

  constructor(
    plan: GroupsPlan,
    private readonly lasting: Scratch,
    private readonly keysOf: KeyReader = (rows, rowCount, scratch) => batchOfRows(plan.layout, rows, rowCount, scratch),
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
    return this.keysOf(rows, rowCount, scratch).extend((id) => this.calls.has(id), finish);
  }
}

/** One thread's way of finding groups. `Part` is what it leaves for the merge. */
export type Grouper<Part> = Readonly<{
  /** Comes before each `find`. Gives steps if there is work to do. */
  makeRoom?(rowCount: number): Steps | undefined;
  /** Lists the group of each row, making those that are new. */
  find(batch: Batch): Pointer;
  finish(): Part;
}>;

/** One thread saw every row, so its groups are the result. */
export function unmerged(groups: GroupsPlan, whole: readonly RowBlock[]): Feed {
  const blocks = whole.flatMap((block) => [...piecesOf(block, groups.layout, GROUPS_PER_MORSEL)]);
  return { source: unmergedSource({ groups, blocks }), morselCount: blocks.length, operators: [] };
}

const unmergedSource = portable(
  "groups",
  (plan: { groups: GroupsPlan; blocks: readonly RowBlock[] }, thread): Source => {
    const reader = new GroupReader(plan.groups, thread.lasting("aggregation"));
    const work = thread.scratch("aggregation");
    const output = thread.scratch("aggregation");
    return (morsel) => {
      const block = plan.blocks[morsel];
      work.reset();
      return reader.batches(addressesOf(block, plan.groups.layout, work), block.rowCount, thread.batchRowsMax, output);
    };
  },
);
