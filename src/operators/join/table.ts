// Indexes a join's stored rows by key, and makes the bitmaps that become runtime filters.
// It is sized after the rows are in, from their real number and range.

import { sizeOf } from "../../columns/bounds.ts";
import type { Pointer, Vector } from "../../columns/vector.ts";
import type { Batch } from "../../expressions/batch.ts";
import { both, type Extent } from "../../expressions/masks.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { cleared, STRETCH_BYTES } from "../clearing.ts";
import { bitPositions, hashKeys } from "../hashing.ts";
import { type Execution, type Job, portable, type Steps, type Thread } from "../operator.ts";
import { addressesOf, batchOfRows } from "../rows.ts";
import { bitmapBytes, type KeyBitmap } from "../runtime-filter.ts";
import type { Build, BuildKey } from "./build.ts";

type DenseIndex = Readonly<{ kind: "dense"; bitmap: Required<KeyBitmap>; ranks: Pointer; heads: Pointer }>;
type HashedIndex = Readonly<{ kind: "hashed"; slots: Pointer; slotBits: number }>;

/** The distinct values of one key, or of their hashes. */
export type KeySet = Readonly<{ bitmap: KeyBitmap; ranks: Pointer; count: number }>;

export type JoinTable = Readonly<{
  build: Build;
  index: DenseIndex | HashedIndex;
  /** Whether any chain has a second row. */
  hasChains: boolean;
  keySets: readonly (KeySet | undefined)[];
}>;

/**
 * A table with fewer entries than this is written by one thread. It fits in a core's cache, where two writers
 * would take each line from one another at ten times the cost of the write.
 */
const SHARED_ENTRIES_MIN = 2 ** 18;
const BITMAP_BITS_MAX = 2 ** 30;
const HASH_BITS_PER_KEY = 16;
/** Keys this close together get a place each, present or not, which saves counting bits. */
const PLACES_PER_KEY_MAX = 4;
const PLACES_ALWAYS_ALLOWED = 2 ** 16;

/** `filteredKeys` says for each key whether a runtime filter on it could be used. */
export function* indexBuild(
  build: Build,
  filteredKeys: readonly boolean[],
  probeRows: number,
  execution: Execution,
): Steps<JoinTable> {
  const memory = execution.lasting("join");
  const isWorthSharing = (entryCount: number) => entryCount >= SHARED_ENTRIES_MIN && execution.threadCount > 1;

  const bitmaps: (KeyBitmap | undefined)[] = [];
  for (const [index, key] of build.keys.entries()) {
    const chosen = chooseBitmap(key, filteredKeys[index], build, probeRows);
    bitmaps.push(chosen && { ...chosen, bits: yield* cleared(bitmapBytes(chosen.bitCount), memory, execution) });
  }
  const marking = { build, isShared: isWorthSharing(build.rowCount), bitmaps };
  if (bitmaps.some(Boolean)) yield* execution.run(bitmapJob(marking), unitCountOf(marking));
  const keySets: (KeySet | undefined)[] = [];
  for (const bitmap of bitmaps) keySets.push(bitmap && (yield* rank(bitmap, memory)));

  const dense = build.keys.length === 1 && keySets[0]?.bitmap.first !== undefined ? keySets[0] : undefined;
  const index = dense
    ? yield* denseIndex(dense, memory, execution)
    : yield* hashedIndex(build.rowCount, memory, execution);
  const repeats = dense !== undefined && dense.count < build.rowCount - build.keys[0].nullCount;
  const linking = { build, isShared: isWorthSharing(dense?.count ?? build.rowCount), index, repeats };
  const chained = yield* execution.run(linkJob(linking), unitCountOf(linking));
  return { build, index, hasChains: repeats || chained.includes(true), keySets };
}

/** Lists the chain of each probe row, or 0. A hashed table's chains may hold rows with other keys. */
export function findChains({ build, index }: JoinTable, keys: readonly Vector[], extent: Extent): Pointer {
  const { rowCount, scratch } = extent;
  const chains = scratch.allocate(4 * rowCount);
  if (index.kind === "dense") {
    const { bits, first, bitCount } = index.bitmap;
    kernels.join.findDense(bits, index.ranks, index.heads, first, bitCount, keys[0].values, rowCount, chains);
  } else {
    kernels.join.findHashed(index.slots, index.slotBits, hashOf(build, keys, extent), rowCount, chains);
  }
  const matchable = matchableRows(build, keys, extent);
  if (matchable !== 0) kernels.join.dropChains(chains, matchable, 0, rowCount);
  return chains;
}

function chooseBitmap(
  { bounds, nullsEqual }: BuildKey,
  isFiltered: boolean,
  { keys, rowCount }: Build,
  probeRows: number,
): Omit<KeyBitmap, "bits"> | undefined {
  if (nullsEqual) return undefined;
  // Clearing and counting a word costs about as much as probing for a row.
  const affordableBits = Math.min(32 * (1024 + 8 * rowCount + probeRows / 4), BITMAP_BITS_MAX);
  const helpsFilter = isFiltered && 4 * rowCount < probeRows;
  if (bounds && sizeOf(bounds) <= affordableBits && (keys.length === 1 || helpsFilter)) {
    return { bitCount: sizeOf(bounds), first: bounds.min };
  }
  if (!helpsFilter) return undefined;
  return { bitCount: Math.min(2 ** Math.ceil(Math.log2(HASH_BITS_PER_KEY * (rowCount + 256))), BITMAP_BITS_MAX) };
}

function* rank(bitmap: KeyBitmap, memory: Scratch): Steps<KeySet> {
  const byteLength = bitmapBytes(bitmap.bitCount);
  const ranks = memory.allocate(byteLength);
  let count = 0;
  for (let offset = 0; offset < byteLength; offset += STRETCH_BYTES) {
    if (offset > 0) yield;
    const wordCount = Math.min(STRETCH_BYTES, byteLength - offset) / 4;
    count = kernels.join.rankBits(bitmap.bits + offset, wordCount, ranks + offset, count);
  }
  return { bitmap, ranks, count };
}

function* denseIndex({ bitmap, ranks, count }: KeySet, memory: Scratch, execution: Execution): Steps<DenseIndex> {
  const placesEach = bitmap.bitCount <= Math.max(PLACES_PER_KEY_MAX * count, PLACES_ALWAYS_ALLOWED);
  const heads = yield* cleared(4 * ((placesEach ? bitmap.bitCount : count) + 1), memory, execution);
  return { kind: "dense", bitmap: bitmap as Required<KeyBitmap>, ranks: placesEach ? 0 : ranks, heads };
}

function* hashedIndex(rowCount: number, memory: Scratch, execution: Execution): Steps<HashedIndex> {
  // A small table can afford to be sparse, which spares most collisions.
  const slotBits = Math.ceil(Math.log2(Math.max(2 * rowCount, Math.min(8 * rowCount, 2 ** 15), 16)));
  return { kind: "hashed", slots: yield* cleared(8 * 2 ** slotBits, memory, execution), slotBits };
}

function hashOf({ keys }: Build, vectors: readonly Vector[], extent: Extent): Pointer {
  const shapes = keys.map((key) => key.field);
  return hashKeys(shapes, vectors, extent);
}

/** The mask of rows that have no NULL in a key where NULL matches nothing. */
function matchableRows({ keys }: Build, vectors: readonly Vector[], extent: Extent): Pointer {
  return keys.reduce((mask, key, index) => (key.nullsEqual ? mask : both(mask, vectors[index].validity, extent)), 0);
}

type BlockPlan = Readonly<{ build: Build; isShared: boolean }>;

function unitCountOf({ build, isShared }: BlockPlan): number {
  return isShared ? build.blocks.length : 1;
}

/** Visits the stored rows: a block for each unit when threads share the work, else all in one unit. */
function eachBlock({ build, isShared }: BlockPlan, thread: Thread, visit: (batch: Batch, rows: Pointer) => void) {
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

type BitmapPlan = BlockPlan & Readonly<{ bitmaps: readonly (KeyBitmap | undefined)[] }>;

const bitmapJob = portable("join bitmaps", (plan: BitmapPlan, thread): Job<void> => {
  const run = eachBlock(plan, thread, (batch) => {
    for (const [index, bitmap] of plan.bitmaps.entries()) {
      if (!bitmap) continue;
      const { field } = plan.build.keys[index];
      const key = batch.column(field);
      const positions = bitPositions(bitmap, field, key, batch);
      kernels.join.setBits(bitmap.bits, bitmap.first ?? 0n, positions, key.validity, batch.rowCount, plan.isShared);
    }
  });
  return { run, finish: () => undefined };
});

type LinkPlan = BlockPlan & Readonly<{ index: DenseIndex | HashedIndex; repeats: boolean }>;

const linkJob = portable("join links", (plan: LinkPlan, thread): Job<boolean> => {
  const { build, index, isShared } = plan;
  let chained = false;
  const run = eachBlock(plan, thread, (batch, rows) => {
    const { rowCount, scratch } = batch;
    const keys = build.keys.map(({ field }) => batch.column(field));
    const matchable = matchableRows(build, keys, batch);
    if (index.kind === "dense") {
      const { bits, first } = index.bitmap;
      const mayRace = isShared && plan.repeats;
      kernels.join.linkDense(bits, index.ranks, index.heads, first, keys[0].values, matchable, rows, rowCount, mayRace);
      return;
    }
    const hashes = hashOf(build, keys, batch);
    const sink = scratch.allocate(4 * rowCount);
    if (kernels.join.linkHashed(index.slots, index.slotBits, hashes, matchable, rows, rowCount, isShared, sink)) {
      chained = true;
    }
  });
  return { run, finish: () => chained };
});
