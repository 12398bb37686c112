// Stores only the first row of each group, such as each key's latest, by finding its rival in a hash table.
import type { Pointer } from "../../columns/vector.ts";
import { type Batch, Selection } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Sink, Thread } from "../operator.ts";
import { type RowBlock, RowStore, writeSlot } from "../rows.ts";
import { keyRows, type Ordering, writeKeys } from "./keys.ts";

/** Past this many groups, a table that spares fewer than half the rows is given up, and the sort gets them all. */
const TRIAL_GROUPS = 2 ** 19;

export class FirstRows implements Sink<RowBlock[]> {
  groupCount = 0;
  private readonly store: RowStore;
  /** The table is in the first, and grows into the second. */
  private memories: [Scratch, Scratch];
  private table: Pointer = 0;
  private tableBits = 0;
  private rowsSeen = 0;

  constructor(
    private readonly ordering: Ordering,
    purpose: string,
    thread: Thread,
  ) {
    this.store = new RowStore(ordering.layout, thread.lasting(purpose));
    this.memories = [thread.scratch(purpose), thread.scratch(purpose)];
  }

  consume(batch: Batch): undefined {
    const isUseless = this.groupCount > TRIAL_GROUPS && 2 * this.groupCount > this.rowsSeen;
    if (isUseless) writeKeys(this.ordering, batch, this.store.append(batch));
    else this.keepFirsts(batch);
  }

  finish(): RowBlock[] {
    return this.store.blocks;
  }

  private keepFirsts(batch: Batch): void {
    const { rowCount, scratch } = batch;
    const { layout, groupSteps, steps } = this.ordering;
    this.makeRoom(this.groupCount + rowCount);
    const table = [this.table, this.tableBits] as const;
    const entries = scratch.allocate(8 * rowCount);
    kernels.sort.enterRows(groupSteps, keyRows(this.ordering, batch), rowCount, ...table, entries);
    const [list, places, rows] = [0, 1, 2].map(() => scratch.allocate(4 * rowCount));
    const challengers = [entries, rowCount, layout.rowBytes] as const;
    const count = kernels.sort.challengeFirsts(groupSteps, steps, ...challengers, ...table, list, places, rows);
    this.rowsSeen += rowCount;
    if (count === 0) return;

    const addedCount = kernels.sort.countNewGroups(rows, count);
    kernels.sort.settleFirsts(places, rows, count, this.store.addRows(addedCount, scratch));
    this.groupCount += addedCount;
    const leaders = batch.keep(new Selection(list, count, scratch));
    for (const slot of layout.slots.values()) {
      writeSlot(slot, leaders.column(slot.field), rows, leaders, this.store.memory);
    }
    writeKeys(this.ordering, leaders, rows);
  }

  private makeRoom(groupCount: number): void {
    if (2 * groupCount <= 2 ** this.tableBits) return;
    const [current, spare] = this.memories;
    const bits = 32 - Math.clz32(3 * groupCount);
    const table = spare.filled(8 * 2 ** bits, 0);
    if (this.table !== 0) kernels.sort.moveEntries(this.table, this.tableBits, table, bits);
    current.release();
    [this.table, this.tableBits, this.memories] = [table, bits, [spare, current]];
  }
}
