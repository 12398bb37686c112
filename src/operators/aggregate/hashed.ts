// Groups by any keys. A miss of the cache costs more than all else that is done to a row, so a thread's table is
// kept small: when it is full its groups leave as a run, and the runs are merged a share of the partitions at a time.
import type { Pointer } from "../../columns/vector.ts";
import { type Batch, Selection } from "../../expressions/batch.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { STRETCH_BYTES } from "../clearing.ts";
import { hashKeys } from "../hashing.ts";
import type { Steps, Thread } from "../operator.ts";
import { type RowBlock, rowCountOf } from "../rows.ts";
import { Usefulness } from "../runtime-filter.ts";
import { haveUniqueHashes, uniqueHasher } from "./digits.ts";
import { bitsFor, GroupTable } from "./group-table.ts";
import { type Grouper, GroupReader, GroupRows, type GroupsPlan } from "./groups.ts";
import { type Run, RunMerger, runOf, shareBitsFor, writeRun } from "./runs.ts";

/** `blocks` has the groups that are still in the table. They are in no run. */
export type HashedGroups = Readonly<{ kind: "hashed"; runs: readonly Run[]; blocks: readonly RowBlock[] }>;

/** A table that may yet hold every group is worth a few misses. Once one has filled, the next are smaller. */
const FIRST_TABLE_BYTES_MAX = 3 * 2 ** 20;
const LATER_TABLE_BYTES_MAX = 2 ** 20;
const LATER_TABLE_BITS = 16;
/** Two slots of eight bytes. */
const TABLE_BYTES_PER_GROUP = 16;
/** Up to this size, growing fourfold saves more moving than the extra slots cost. */
const QUICK_GROWTH_BITS_MAX = 16;
/** A thread looks for repeats among its runs when they reach this size, and whenever they have tripled since. */
const FIRST_COMPACTION_BYTES = 2 ** 25;
const COMPACTION_GROWTH = 3;
const DISTINCT_PART_MAX = 0.4;

export class HashedGrouper implements Grouper<HashedGroups> {
  private readonly table: GroupTable;
  private readonly rows: GroupRows;
  private readonly work: Scratch;
  private readonly hashesOf: (batch: Batch) => Pointer;
  private readonly lookups = new Usefulness();
  /** When few rows find their group in the table, each gets a group of its own, and the merge does the rest. */
  private skipsTable = false;
  private rowsSinceRun = 0;
  private tableBytesMax: number;
  private slotMemory: Scratch;
  private runMemory: Scratch;
  private runs: Run[] = [];
  private compactionBytes: number;

  constructor(
    private readonly plan: GroupsPlan,
    private readonly thread: Thread,
  ) {
    const { keys } = plan;
    const columnsOf = (batch: Batch) => keys.map((key) => batch.column(key));
    this.hashesOf = haveUniqueHashes(keys) ? uniqueHasher(keys) : (batch) => hashKeys(keys, columnsOf(batch), batch);
    this.rows = new GroupRows(plan, thread.lasting("aggregation"));
    this.work = thread.scratch("aggregation");
    this.slotMemory = thread.scratch("aggregation");
    this.runMemory = thread.lasting("aggregation");
    this.table = new GroupTable(plan, this.slotMemory.filled(8 * 2 ** bitsFor(0), 0), bitsFor(0), 0);
    // States that hold other memory would hold it once for each run that they are in.
    this.tableBytesMax = plan.isSelfContained ? this.scaled(FIRST_TABLE_BYTES_MAX) : Number.POSITIVE_INFINITY;
    this.compactionBytes = this.scaled(FIRST_COMPACTION_BYTES);
  }

  makeRoom(rowCount: number): Steps | undefined {
    const { groupCount, bits } = this.table;
    const isFull = this.rows.bytesUsed + TABLE_BYTES_PER_GROUP * groupCount > this.tableBytesMax;
    if (!isFull && !this.needsGrowth(rowCount)) return undefined;
    const mayGrow = this.runs.length === 0 || bits < LATER_TABLE_BITS;
    return isFull || !mayGrow ? this.startAfresh(rowCount) : this.grow(rowCount);
  }

  find(batch: Batch): Pointer {
    const { rowCount, scratch } = batch;
    const { layout } = this.plan;
    const hashes = this.hashesOf(batch);
    this.rowsSinceRun += rowCount;
    if (!this.skipsTable) return this.table.find(batch, hashes, { fresh: this.rows });
    const groups = scratch.allocate(4 * rowCount);
    kernels.rows.sequence(this.rows.room(rowCount), layout.rowBytes, rowCount, groups);
    this.rows.take(new Selection(0, rowCount, scratch), groups, batch, hashes);
    return groups;
  }

  finish(): HashedGroups {
    if (this.runs.length > 0) this.writeTable();
    return { kind: "hashed", runs: this.runs, blocks: this.rows.blocks };
  }

  /** Sizes follow the batches', so that tests with tiny batches cross them. */
  private scaled(byteCount: number): number {
    return byteCount * Math.min(this.thread.batchRowsMax / 2 ** 13, 1);
  }

  private needsGrowth(rowCount: number): boolean {
    return !this.skipsTable && 2 * (this.table.groupCount + rowCount) > 2 ** this.table.bits;
  }

  private *startAfresh(rowCount: number): Steps {
    const { table } = this;
    if (!this.skipsTable) {
      this.lookups.note(table.groupCount, this.rowsSinceRun);
      table.bits = Math.min(table.bits, LATER_TABLE_BITS);
      heap.bytes.fill(0, table.slots, table.slots + 8 * 2 ** table.bits);
      table.groupCount = 0;
    }
    this.writeTable();
    this.skipsTable = this.lookups.isResting();
    this.rowsSinceRun = 0;
    this.tableBytesMax = this.scaled(LATER_TABLE_BYTES_MAX);
    if (this.runMemory.bytesHeld > this.compactionBytes) yield* this.compact();
    if (this.needsGrowth(rowCount)) yield* this.grow(rowCount);
  }

  private writeTable(): void {
    this.work.reset();
    const run = runOf(this.plan, this.rows.blocks, this.runMemory, this.work);
    if (run.rowCount > 0) this.runs.push(run);
    this.rows.clear();
  }

  /** Keeps the memory in proportion to the groups, however many rows there are. */
  private *compact(): Steps {
    const { plan, thread, work } = this;
    const step = thread.scratch("aggregation");
    const merger = new RunMerger(plan, new GroupReader(plan, step), work, step);
    const bits = shareBitsFor(rowCountOf(this.runs));
    if (merger.distinctPart(this.runs, { bits, index: 0 }) <= DISTINCT_PART_MAX) {
      const memory = thread.lasting("aggregation");
      const compacted: Run[] = [];
      for (let index = 0; index < 2 ** bits; index++) {
        compacted.push(writeRun(plan, merger.merge(this.runs, { bits, index }), memory, work));
        if (thread.shouldPause()) yield;
      }
      this.runMemory.release();
      this.runMemory = memory;
      this.runs = compacted;
    }
    step.release();
    this.compactionBytes = Math.max(this.compactionBytes, COMPACTION_GROWTH * this.runMemory.bytesHeld);
  }

  /** A stretch at a time, since a large table takes too long to move without a pause. */
  private *grow(rowCount: number): Steps {
    const { table, thread } = this;
    const bits = Math.max(bitsFor(table.groupCount + rowCount), Math.min(table.bits + 2, QUICK_GROWTH_BITS_MAX));
    const outgrown = this.slotMemory;
    this.slotMemory = thread.scratch("aggregation");
    const slots = this.slotMemory.allocate(8 * 2 ** bits);
    const stretchBits = Math.log2(STRETCH_BYTES / 8);
    for (let offset = 0; offset < 8 * 2 ** bits; offset += STRETCH_BYTES) {
      heap.bytes.fill(0, slots + offset, slots + Math.min(offset + STRETCH_BYTES, 8 * 2 ** bits));
      if (thread.shouldPause()) yield;
    }
    for (let offset = 0; offset < 8 * 2 ** table.bits; offset += STRETCH_BYTES) {
      kernels.aggregate.growSlots(table.slots + offset, Math.min(table.bits, stretchBits), slots, bits);
      if (thread.shouldPause()) yield;
    }
    outgrown.release();
    table.slots = slots;
    table.bits = bits;
  }
}
