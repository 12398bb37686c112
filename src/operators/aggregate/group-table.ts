// A hash table of groups, with any keys.
import type { Pointer } from "../../columns/vector.ts";
import { type Batch, Selection } from "../../expressions/batch.ts";
import { except } from "../../expressions/masks.ts";
import { kernels } from "../../memory/arena.ts";
import { matchSlots, type Slot, slotOf } from "../rows.ts";
import { haveUniqueHashes } from "./digits.ts";
import type { GroupRows, GroupsPlan } from "./groups.ts";

/** Where new groups come from: fresh rows, or the input's own rows when those are groups already. */
type Newcomers = Readonly<{ fresh: GroupRows } | { adoptable: Pointer }>;

/** A table of `2 ** bits` slots holds this many groups. */
export function bitsFor(groupCount: number): number {
  return Math.ceil(Math.log2(Math.max(2 * groupCount, 16)));
}

export class GroupTable {
  groupCount = 0;
  private readonly keySlots: readonly Slot[];
  private readonly comparesKeys: boolean;

  /** `skip` is how many top bits all of the table's hashes share. */
  constructor(
    private readonly plan: GroupsPlan,
    public slots: Pointer,
    public bits: number,
    private readonly skip: number,
  ) {
    this.keySlots = plan.keys.map((key) => slotOf(plan.layout, key.id));
    this.comparesKeys = !haveUniqueHashes(plan.keys);
  }

  /** Lists each row's group. The table must have room for every row to be a new one. */
  find(batch: Batch, hashes: Pointer, newcomers: Newcomers, misses = 0): Pointer {
    const { rowCount, scratch } = batch;
    const groups = scratch.allocate(4 * rowCount);
    const added = scratch.allocate(8 * rowCount);
    const addedCount = kernels.aggregate.findHashed(
      this.slots,
      this.bits,
      this.skip,
      hashes,
      rowCount,
      misses,
      "fresh" in newcomers ? 0 : newcomers.adoptable,
      "fresh" in newcomers ? newcomers.fresh.room(rowCount) : 0,
      this.plan.layout.rowBytes,
      groups,
      added,
    );
    this.groupCount += addedCount;
    const additions = new Selection(added, addedCount, scratch);
    if ("fresh" in newcomers) newcomers.fresh.take(additions, groups, batch, hashes);

    const wrong = this.comparesKeys && this.withOtherKeys(batch, groups, additions);
    if (wrong) {
      const theirs = "fresh" in newcomers ? newcomers : { adoptable: wrong.pick(newcomers.adoptable, 4) };
      const found = this.find(batch.select(wrong), wrong.pick(hashes, 4), theirs, misses + 1);
      kernels.rows.scatterRows(4, found, wrong.rows, wrong.count, groups);
    }
    return groups;
  }

  /** The rows whose group has their hash but other keys, if there are any. */
  private withOtherKeys(batch: Batch, groups: Pointer, additions: Selection): Selection | undefined {
    if (additions.count === batch.rowCount) return undefined;
    // A row that made its group cannot differ from it, but leaving it out is only worth it when most did.
    const doubted = 2 * additions.count > batch.rowCount ? complementOf(additions, batch) : undefined;
    const checked = doubted ? batch.select(doubted) : batch;
    const vectors = this.plan.keys.map((key) => checked.column(key));
    const equal = matchSlots(this.keySlots, vectors, doubted ? doubted.pick(groups, 4) : groups, checked);
    if (equal === 0) return undefined;
    const wrong = Selection.where(except(0, equal, checked), checked.rowCount, checked.scratch);
    return doubted ? wrong.through(doubted) : wrong;
  }
}

function complementOf({ rows, count }: Selection, { rowCount, scratch }: Batch): Selection {
  const mask = scratch.filled(rowCount, 1);
  kernels.rows.scatterRows(1, scratch.filled(count, 0), rows, count, mask);
  return Selection.where(mask, rowCount, scratch);
}
