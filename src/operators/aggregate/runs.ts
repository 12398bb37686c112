// Groups that have left a thread's table. A run holds them in the order of their partitions, so that one
// partition's groups can be read from every run in sequence, and merged within a core's own cache.
import type { Pointer } from "../../columns/vector.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { addressesOf, batchOfRows, type RowBlock, readSlot, rowCountOf, slotOf, writeSlot } from "../rows.ts";
import { bitsFor, GroupTable } from "./group-table.ts";
import type { GroupReader, GroupsPlan } from "./groups.ts";

/** `starts` has the number of each partition's first row, and then the number of rows. */
export type Run = Readonly<{ first: Pointer; rowCount: number; starts: Pointer }>;

/** The `index`th of `2 ** bits` equal shares of the partitions. */
export type Share = Readonly<{ bits: number; index: number }>;

export type RowList = Readonly<{ rows: Pointer; count: number }>;

const PARTITION_BITS = 10;
const ROWS_PER_SHARE = 2 ** 14;
const FEW_REPEATS_PART = 0.85;
const ROWS_PER_STEP = 2 ** 12;

/** Copies the listed groups to `memory`, with the bytes of their keys. */
export function writeRun(plan: GroupsPlan, { rows, count }: RowList, memory: Scratch, work: Scratch): Run {
  const { layout, keys, stateBytes } = plan;
  const starts = memory.allocate(4 * (2 ** PARTITION_BITS + 1));
  const ordered = work.allocate(4 * count);
  kernels.aggregate.orderByPartition(rows, stateBytes, count, PARTITION_BITS, starts, ordered);
  const run = { first: memory.allocate(layout.rowBytes * count), rowCount: count, starts };
  kernels.aggregate.copyRows(ordered, layout.rowBytes, count, run.first);
  for (const key of keys.filter(({ kind, lasting }) => kind === "bytes" && !lasting)) {
    const slot = slotOf(layout, key.id);
    const copies = addressesOf(run, layout, work);
    writeSlot(slot, readSlot(slot, copies, count, work), copies, { rowCount: count, scratch: work }, memory);
  }
  return run;
}

export function runOf(plan: GroupsPlan, blocks: readonly RowBlock[], memory: Scratch, work: Scratch): Run {
  const rows = work.allocate(4 * rowCountOf(blocks));
  let count = 0;
  for (const { first, rowCount } of blocks) {
    kernels.rows.sequence(first, plan.layout.rowBytes, rowCount, rows + 4 * count);
    count += rowCount;
  }
  return writeRun(plan, { rows, count }, memory, work);
}

/** Into how many shares, as a power of two, this many rows are cut for merging. */
export function shareBitsFor(rowCount: number): number {
  return Math.min(Math.max(Math.ceil(Math.log2(rowCount / ROWS_PER_SHARE)), 0), PARTITION_BITS);
}

export class RunMerger {
  private readonly textOffsets: readonly number[];
  private hasRepeats = false;

  /** What `merge` gives lasts in `work` until it is next called. */
  constructor(
    private readonly plan: GroupsPlan,
    private readonly reader: GroupReader,
    private readonly work: Scratch,
    private readonly step: Scratch,
  ) {
    this.textOffsets = plan.keys.filter(({ kind }) => kind === "bytes").map(({ id }) => slotOf(plan.layout, id).offset);
  }

  /** Merges each group of a share into the first of its rows, and lists those. */
  merge(runs: readonly Run[], share: Share): RowList {
    const { plan, step } = this;
    const { rows, hashes, ends, table } = this.open(runs, share);
    const kept = this.work.allocate(4 * (ends.at(-1) ?? 0));
    let start = 0;
    for (const end of ends) {
      step.reset();
      const count = end - start;
      const next = rows + 4 * start;
      // Only the keys of repeated groups are compared.
      if (this.hasRepeats) for (const offset of this.textOffsets) kernels.aggregate.touchBytes(next, offset, count);
      const keptEnd = kept + 4 * table.groupCount;
      const found = table.find(batchOfRows(plan.layout, next, count, step), hashes + 4 * start, { adoptable: next });
      const targets = step.allocate(4 * count);
      const sources = step.allocate(4 * count);
      this.reader.merge(
        targets,
        sources,
        kernels.aggregate.splitAdopted(found, next, count, keptEnd, targets, sources),
        step,
      );
      start = end;
    }
    this.hasRepeats = table.groupCount < FEW_REPEATS_PART * start;
    return { rows: kept, count: table.groupCount };
  }

  /** Roughly what part of the rows merging would leave, from one share. It changes none. */
  distinctPart(runs: readonly Run[], share: Share): number {
    const { rows, hashes, ends, table } = this.open(runs, share);
    const count = ends.at(-1) ?? 0;
    table.find(batchOfRows(this.plan.layout, rows, count, this.work), hashes, { adoptable: rows });
    return count === 0 ? 1 : table.groupCount / count;
  }

  /** Lists a share's rows, with `ends` that cut the list into steps, and makes an empty table for them. */
  private open(runs: readonly Run[], { bits, index }: Share) {
    const { plan, work } = this;
    const { rowBytes } = plan.layout;
    const partitionsEach = 2 ** (PARTITION_BITS - bits);
    const startOf = ({ starts }: Run, share: number) => heap.words[starts / 4 + share * partitionsEach];
    const total = runs.reduce((sum, run) => sum + startOf(run, index + 1) - startOf(run, index), 0);
    work.reset();
    const rows = work.allocate(4 * total);
    const hashes = work.allocate(4 * total);
    const ends: number[] = [];
    let end = 0;
    for (const run of runs) {
      const count = startOf(run, index + 1) - startOf(run, index);
      const first = run.first + rowBytes * startOf(run, index);
      kernels.aggregate.listRun(first, rowBytes, plan.stateBytes, count, rows + 4 * end, hashes + 4 * end);
      end += count;
      // No group is twice in one run, and only self-contained states are known to merge with repeats.
      const isStepFull = !plan.isSelfContained || end === total || end - (ends.at(-1) ?? 0) >= ROWS_PER_STEP;
      if (count > 0 && isStepFull) ends.push(end);
    }
    const tableBits = bitsFor(total);
    return { rows, hashes, ends, table: new GroupTable(plan, work.filled(8 * 2 ** tableBits, 0), tableBits, bits) };
  }
}
