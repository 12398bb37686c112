// Stores a pipeline's rows with their keys: all of them, or only those that may be among the first of their group.
import type { Pointer } from "../../columns/vector.ts";
import { Batch, type Field, Selection } from "../../expressions/batch.ts";
import { heap, kernels } from "../../memory/arena.ts";
import { Scratch } from "../../memory/scratch.ts";
import { type Cutoff, narrowCutoff } from "../cutoff.ts";
import {
  type Execution,
  type Pipeline,
  type Portable,
  portable,
  type Sink,
  type Steps,
  type Thread,
} from "../operator.ts";
import { drain } from "../pipeline.ts";
import { addressesOf, piecesOf, type RowBlock, RowStore, readSlot, rowCountOf, slotOf, writeSlot } from "../rows.ts";
import { FirstRows } from "./firsts.ts";
import {
  keyRows,
  lastValueWithin,
  type Ordering,
  type OrderKey,
  type Part,
  packWord,
  partsOfFirstKey,
  sortRows,
  WORD_MAX,
  writeKeys,
} from "./keys.ts";

/** Only the first `limit` rows of each group are wanted, which is at least one, and perhaps those that tie with them. */
export type Leading = Readonly<{ limit: number; keepsTies: boolean; cutoff?: Cutoff; firstText?: FirstText }>;

/** The first key, and the text that it is made from. Most rows can be ruled out by that, before they have a key. */
export type FirstText = Readonly<{ key: OrderKey; text: Field }>;

export type Gathering = Readonly<{ ordering: Ordering; purpose: string; leading?: Leading }>;

/** A thread that has to keep more rows than this no longer sorts them in order to drop some. */
const LEADING_ROWS_MAX = 2 ** 18;
/** The same when there are groups, whose cutoffs are slow to look up once they outgrow the cache. */
const GROUPED_ROWS_MAX = 2 ** 15;
const BLOCK_ROWS = 2 ** 14;

export function* gatherRows(input: Pipeline, plan: Gathering, execution: Execution): Steps<RowBlock[]> {
  return (yield* drain(input, sinkOf(plan), execution)).flat();
}

function sinkOf(plan: Gathering): Portable<Sink<RowBlock[]>> {
  const { leading, ordering } = plan;
  if (!leading || leading.limit > LEADING_ROWS_MAX) return everyRowSink(plan);
  const wantsFirsts = leading.limit === 1 && !leading.keepsTies && ordering.groupMask !== 0n;
  return wantsFirsts ? firstsSink(plan) : leadingSink({ ...plan, leading });
}

const firstsSink = portable(
  "sort first rows",
  ({ ordering, purpose }: Gathering, thread): Sink<RowBlock[]> => new FirstRows(ordering, purpose, thread),
);

const everyRowSink = portable("sort rows", ({ ordering, purpose }: Gathering, thread): Sink<RowBlock[]> => {
  const store = new RowStore(ordering.layout, thread.lasting(purpose));
  return {
    consume: (batch) => void writeKeys(ordering, batch, store.append(batch)),
    finish: () => store.blocks,
  };
});

const leadingSink = portable(
  "sort leading rows",
  (plan: Required<Gathering>, thread): Sink<RowBlock[]> => new LeadingRows(plan, thread),
);

/** Stores the rows that beat their group's cutoff, and now and then sorts them to find better cutoffs. */
class LeadingRows implements Sink<RowBlock[]> {
  private readonly ordering: Ordering;
  private readonly leading: Leading;
  private readonly work: Scratch;
  /** The rows that the last sort left, and those stored since. Both are in the store's memory. */
  private kept: RowBlock[] = [];
  private store: RowStore;
  private rowCount = 0;
  private rowCountToSort: number;
  private cutoffs: Readonly<{ table: Pointer; bits: number }> | undefined;
  /** With one group, no wanted row has a greater first word. */
  private wordBound = WORD_MAX;
  /** The view of the last wanted row's text, if bytes order others against it. */
  private textBound: Pointer = 0;
  private readonly firstKeyParts: readonly Part[];

  constructor({ ordering, leading, purpose }: Required<Gathering>, thread: Thread) {
    this.ordering = ordering;
    this.leading = leading;
    this.firstKeyParts = this.boundsFirstWord ? partsOfFirstKey(ordering) : [];
    this.work = thread.scratch(purpose);
    this.store = new RowStore(ordering.layout, new Scratch(thread.lasting(purpose).budget));
    this.rowCountToSort = Math.max(2 * leading.limit, thread.batchRowsMax / 8);
  }

  consume(input: Batch): undefined {
    const batch = this.beforeCutoffs(this.withinBound(this.withinTextBound(input)));
    if (batch.rowCount === 0) return;
    writeKeys(this.ordering, batch, this.store.append(batch));
    this.rowCount += batch.rowCount;
    if (this.rowCount >= this.rowCountToSort) this.dropTrailing();
  }

  finish(): RowBlock[] {
    return [...this.kept, ...this.store.blocks];
  }

  private get boundsFirstWord(): boolean {
    return this.ordering.groupMask === 0n && this.ordering.words.length > 0;
  }

  private withinTextBound(batch: Batch): Batch {
    const { firstText } = this.leading;
    if (!firstText || this.textBound === 0) return batch;
    const { rowCount, scratch } = batch;
    const { values, validity } = batch.column(firstText.text);
    const list = scratch.allocate(4 * rowCount);
    const count = kernels.sort.listViewsWithin(
      values,
      validity,
      rowCount,
      this.textBound,
      firstText.key.descending,
      list,
    );
    return batch.keep(new Selection(list, count, scratch));
  }

  private textBoundOf(row: Pointer): Pointer {
    if (!this.leading.firstText) return 0;
    const { offset, validityOffset } = slotOf(this.ordering.layout, this.leading.firstText.key.field.id);
    const isNull = validityOffset >= 0 && heap.bytes[row + validityOffset] === 0;
    return !isNull && kernels.sort.isPlainKey(row + offset) ? row + offset : 0;
  }

  /** Tries the first key alone, so that the others are computed only for the rows that it leaves. */
  private withinBound(input: Batch): Batch {
    if (!this.boundsFirstWord || input.rowCount === 0) return input;
    const [parts] = this.ordering.words;
    const batch = this.firstKeyParts === parts ? input : this.keepWithinBound(this.firstKeyParts, input);
    const { limit } = this.leading;
    // When rows arrive in the worst order, each batch beats all before it, but its own last rows bound it well.
    if (limit < batch.rowCount) {
      this.lowerBound(kernels.sort.boundByEnds(packWord(parts, batch), batch.rowCount, limit, this.wordBound));
    }
    return batch.rowCount === 0 ? batch : this.keepWithinBound(parts, batch);
  }

  private keepWithinBound(parts: readonly Part[], batch: Batch): Batch {
    const { rowCount, scratch } = batch;
    const list = scratch.allocate(4 * rowCount);
    const count = kernels.sort.listWithin(packWord(parts, batch), rowCount, this.wordBound, list);
    return batch.keep(new Selection(list, count, scratch));
  }

  private lowerBound(bits: bigint): void {
    const word = BigInt.asUintN(64, bits);
    if (word >= this.wordBound) return;
    this.wordBound = word;
    const { cutoff } = this.leading;
    // A key with only one value has no part in the word.
    if (cutoff?.columnId !== this.firstKeyParts[0].field.id) return;
    const value = lastValueWithin(word, this.firstKeyParts);
    if (value !== undefined) narrowCutoff(cutoff, value);
  }

  /** Compares whole keys before any other column is read. */
  private beforeCutoffs(batch: Batch): Batch {
    const { rowCount, scratch } = batch;
    if (!this.cutoffs || rowCount === 0) return batch;
    const { groupSteps, steps } = this.ordering;
    const rows = keyRows(this.ordering, batch);
    const { table, bits } = this.cutoffs;
    const { keepsTies } = this.leading;
    const list = scratch.allocate(4 * rowCount);
    const count = kernels.sort.listBeforeCutoffs(groupSteps, steps, keepsTies, rows, rowCount, table, bits, list);
    return batch.keep(new Selection(list, count, scratch));
  }

  private dropTrailing(): void {
    const { layout, groupSteps, steps } = this.ordering;
    const { limit, keepsTies } = this.leading;
    this.work.reset();
    const rows = this.listRows();
    sortRows(this.ordering, rows, this.rowCount, this.work);
    const rowCount = kernels.sort.keepLeading(groupSteps, steps, limit, keepsTies, rows, this.rowCount);
    const kept = this.moveToNewStore(rows, rowCount);

    const bits = 32 - Math.clz32(4 * Math.ceil(rowCount / limit));
    this.cutoffs = { table: this.store.memory.filled(4 * 2 ** bits, 0), bits };
    kernels.sort.noteCutoffs(groupSteps, limit, kept, rowCount, this.cutoffs.table, bits);
    if (this.boundsFirstWord) {
      const last = this.kept[0].first + (rowCount - 1) * layout.rowBytes;
      this.lowerBound(heap.bytes.readBigUInt64LE(last));
      this.textBound = this.textBoundOf(last);
    }
    this.rowCount = rowCount;
    this.rowCountToSort = Math.max(this.rowCountToSort, (this.boundsFirstWord ? 2 : 4) * rowCount);
    if (rowCount > (this.boundsFirstWord ? LEADING_ROWS_MAX : GROUPED_ROWS_MAX)) {
      this.rowCountToSort = Infinity;
      this.cutoffs = undefined;
    }
  }

  private listRows(): Pointer {
    const blocks = this.finish();
    const rows = this.work.allocate(4 * rowCountOf(blocks));
    let next = rows;
    for (const { first, rowCount } of blocks) {
      kernels.rows.sequence(first, this.ordering.layout.rowBytes, rowCount, next);
      next += 4 * rowCount;
    }
    return rows;
  }

  /** Frees all rows but those listed, and lists them where they now are. */
  private moveToNewStore(rows: Pointer, rowCount: number): Pointer {
    const { layout } = this.ordering;
    const memory = new Scratch(this.store.memory.budget);
    const block = { first: memory.allocate(rowCount * layout.rowBytes), rowCount };
    kernels.sort.copyRows(rows, layout.rowBytes, rowCount, block.first);
    const moved = addressesOf(block, layout, this.work);
    for (const slot of layout.slots.values()) {
      if (slot.field.kind !== "bytes" || slot.field.lasting) continue;
      writeSlot(slot, readSlot(slot, moved, rowCount, this.work), moved, Batch.of(rowCount, this.work, []), memory);
    }
    this.store.memory.release();
    this.store = new RowStore(layout, memory);
    this.kept = [...piecesOf(block, layout, BLOCK_ROWS)];
    return moved;
  }
}
