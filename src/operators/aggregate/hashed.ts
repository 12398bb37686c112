// Groups by any keys. Each thread fills a hash table of its own; then each range of hashes is merged apart.
import type { Pointer } from "../../columns/vector.ts";
import { type Batch, Selection } from "../../expressions/batch.ts";
import { type Extent, except } from "../../expressions/masks.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { STRETCH_BYTES } from "../clearing.ts";
import { hashKeys } from "../hashing.ts";
import { type Feed, portable, type Source, type Steps, type Thread } from "../operator.ts";
import { batchOfRows, matchSlots, slotOf } from "../rows.ts";
import { Usefulness } from "../runtime-filter.ts";
import { type Grouper, GroupReader, type GroupRows, type GroupsPlan } from "./groups.ts";

export type HashedIndex = Readonly<{ kind: "hashed"; slots: Pointer; bits: number; groupCount: number }>;

/** A partition's table and rows should fit in a core's own cache. */
const GROUPS_PER_PARTITION = 2 ** 13;
/** Up to this size, growing fourfold saves more moving than the extra slots cost. */
const QUICK_GROWTH_BITS_MAX = 20;

/** A smaller table stays in the cache, where looking a repeat up again costs no more than noticing it. */
const REPEATS_BITS_MIN = 18;
const RECENT_BITS = 11;

/** Each row's group, and the rows that made theirs. */
type Found = Readonly<{ groups: Pointer; additions: Selection }>;

/** Where new groups come from: fresh rows, or the input's own rows when those are groups already. */
type Newcomers = Readonly<{ fresh: GroupRows } | { adoptable: Pointer }>;

class GroupTable {
  groupCount = 0;
  private readonly repeats = new Usefulness();

  /** `skip` is how many top bits all of the table's hashes share. */
  constructor(
    private readonly plan: GroupsPlan,
    public slots: Pointer,
    public bits: number,
    private readonly skip: number,
  ) {}

  /** Lists each row's group. The table must have room for every row to be a new one. */
  find(batch: Batch, hashes: Pointer, newcomers: Newcomers, misses = 0): Pointer {
    const { groups, additions } =
      "fresh" in newcomers && this.bits >= REPEATS_BITS_MIN && !this.repeats.isResting()
        ? this.lookUpFirsts(hashes, batch, newcomers, misses)
        : this.lookUp(hashes, batch, newcomers, misses);
    if ("fresh" in newcomers) newcomers.fresh.take(additions, groups, batch);

    const wrong = this.withOtherKeys(batch, groups, additions);
    if (wrong) {
      const theirs = "fresh" in newcomers ? newcomers : { adoptable: wrong.pick(newcomers.adoptable, 4) };
      const found = this.find(batch.select(wrong), wrong.pick(hashes, 4), theirs, misses + 1);
      kernels.rows.scatterRows(4, found, wrong.rows, wrong.count, groups);
    }
    return groups;
  }

  private lookUp(hashes: Pointer, { rowCount, scratch }: Extent, newcomers: Newcomers, misses: number): Found {
    const groups = scratch.allocate(4 * rowCount);
    const added = scratch.allocate(4 * rowCount);
    const [adoptable, room] = "fresh" in newcomers ? [0, newcomers.fresh.room(rowCount)] : [newcomers.adoptable, 0];
    const table = [this.slots, this.bits, this.skip] as const;
    const source = [adoptable, room, this.plan.layout.rowBytes] as const;
    const addedCount = kernels.aggregate.findHashed(...table, hashes, rowCount, misses, ...source, groups, added);
    this.groupCount += addedCount;
    return { groups, additions: new Selection(added, addedCount, scratch) };
  }

  /** Rows of one group often come close together, as a session's events do. Then only the first needs the table. */
  private lookUpFirsts(hashes: Pointer, { rowCount, scratch }: Extent, newcomers: Newcomers, misses: number): Found {
    const recent = scratch.filled(8 * 2 ** RECENT_BITS, 0);
    const listed = scratch.allocate(4 * rowCount);
    const places = new Selection(scratch.allocate(4 * rowCount), rowCount, scratch);
    const firstCount = kernels.aggregate.listFirsts(hashes, rowCount, recent, RECENT_BITS, listed, places.rows);
    this.repeats.note(firstCount, rowCount);
    const firsts = new Selection(listed, firstCount, scratch);
    const found = this.lookUp(firsts.pick(hashes, 4), { rowCount: firstCount, scratch }, newcomers, misses);
    return { groups: places.pick(found.groups, 4), additions: found.additions.through(firsts) };
  }

  /** The rows whose group has their hash but other keys, if there are any. */
  private withOtherKeys(batch: Batch, groups: Pointer, additions: Selection): Selection | undefined {
    // A row that made its group cannot differ from it, but leaving it out is only worth it when most did.
    const doubted = 2 * additions.count > batch.rowCount ? complementOf(additions, batch) : undefined;
    if (doubted?.count === 0) return undefined;
    const checked = doubted ? batch.select(doubted) : batch;
    const { keys, layout } = this.plan;
    const slots = keys.map((key) => slotOf(layout, key.id));
    const vectors = keys.map((key) => checked.column(key));
    const equal = matchSlots(slots, vectors, doubted ? doubted.pick(groups, 4) : groups, checked);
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

function bitsFor(groupCount: number): number {
  return Math.ceil(Math.log2(Math.max(2 * groupCount, 16)));
}

export function hashedGrouper(plan: GroupsPlan, rows: GroupRows, thread: Thread): Grouper<HashedIndex> {
  let memory = thread.lasting("aggregation");
  const table = new GroupTable(plan, memory.filled(8 * 2 ** bitsFor(0), 0), bitsFor(0), 0);

  /** A stretch at a time, since a large table takes too long to move without a pause. */
  function* grow(needed: number): Steps {
    const bits = Math.max(needed, Math.min(table.bits + 2, QUICK_GROWTH_BITS_MAX));
    const outgrown = memory;
    memory = thread.lasting("aggregation");
    const slots = memory.allocate(8 * 2 ** bits);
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

  return {
    makeRoom(rowCount) {
      const needed = bitsFor(table.groupCount + rowCount);
      return needed > table.bits ? grow(needed) : undefined;
    },
    find(batch) {
      const vectors = plan.keys.map((key) => batch.column(key));
      return table.find(batch, hashKeys(plan.keys, vectors, batch), { fresh: rows });
    },
    index: () => ({ kind: "hashed", slots: table.slots, bits: table.bits, groupCount: table.groupCount }),
  };
}

/** Merges the threads' groups, a range of hashes for each morsel. */
export function mergeHashed(groups: GroupsPlan, indexes: readonly HashedIndex[]): Feed {
  const total = indexes.reduce((sum, index) => sum + index.groupCount, 0);
  const partitionBits = Math.max(0, Math.ceil(Math.log2(total / GROUPS_PER_PARTITION)));
  return { source: mergeSource({ groups, indexes, partitionBits }), morselCount: 2 ** partitionBits, operators: [] };
}

type MergePlan = Readonly<{ groups: GroupsPlan; indexes: readonly HashedIndex[]; partitionBits: number }>;

const mergeSource = portable("hashed groups", ({ groups, indexes, partitionBits }: MergePlan, thread): Source => {
  const reader = new GroupReader(groups, thread.lasting("aggregation"));
  const work = thread.scratch("aggregation");
  const output = thread.scratch("aggregation");
  return (partition) => {
    work.reset();
    const parts = indexes.map((index) => listPartition(index, partitionBits, partition, work));
    const total = parts.reduce((sum, part) => sum + part.count, 0);
    const bits = bitsFor(2 * total);
    const table = new GroupTable(groups, work.filled(8 * 2 ** bits, 0), bits, partitionBits);
    const kept = work.allocate(4 * total);
    for (const { hashes, rows, count } of parts) {
      output.reset();
      const keptBefore = table.groupCount;
      const found = table.find(batchOfRows(groups.layout, rows, count, output), hashes, { adoptable: rows });
      const targets = output.allocate(4 * count);
      const sources = output.allocate(4 * count);
      const mergeCount = kernels.aggregate.splitAdopted(found, rows, count, kept + 4 * keptBefore, targets, sources);
      reader.merge(targets, sources, mergeCount, output);
    }
    return reader.batches(kept, table.groupCount, thread.batchRowsMax, output);
  };
});

/** Slots lie in hash order, so a partition is one stretch of a table, and what has spilled over its end. */
function listPartition({ slots, bits }: HashedIndex, partitionBits: number, partition: number, scratch: Scratch) {
  const homesEach = 2 ** (bits - partitionBits);
  const first = Math.floor(partition * homesEach);
  const reach = kernels.aggregate.reachOf(slots, bits, first, Math.ceil(homesEach));
  const hashes = scratch.allocate(4 * reach);
  const rows = scratch.allocate(4 * reach);
  const count = kernels.aggregate.listPartition(slots, bits, first, reach, partitionBits, partition, hashes, rows);
  return { hashes, rows, count };
}
