// Indexes a join's stored rows by key. The index is chosen after the rows are in, from their real number and range.
import type { Pointer, Vector } from "../../columns/vector.ts";
import { type Batch, type Field, Selection } from "../../expressions/batch.ts";
import type { Extent } from "../../expressions/masks.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { cleared } from "../clearing.ts";
import { hashKeys } from "../hashing.ts";
import { type Execution, type Job, portable, type Steps } from "../operator.ts";
import { batchOfRows } from "../rows.ts";
import type { KeyBitmap } from "../runtime-filter.ts";
import type { Build } from "./build.ts";
import { type KeySet, type KeySets, keySetsOf, matchableRows, wholeKeyOf } from "./key-sets.ts";
import { batchOfPlaces, type PlacedColumns, place, placedColumns } from "./placed.ts";
import { type BlockPlan, eachBlock, isWorthSharing, unitCountOf } from "./stored-blocks.ts";

type Ranked = Readonly<{ bitmap: Required<KeyBitmap>; ranks: Pointer }>;
type DenseIndex = Ranked & Readonly<{ kind: "dense"; heads: Pointer }>;
type PlacedIndex = Ranked & Readonly<{ kind: "placed"; columns: PlacedColumns }>;
/** `screen` is 0, or a Bloom filter that is small enough to stay in the cache when the slots are not. */
type HashedIndex = Readonly<{ kind: "hashed"; slots: Pointer; slotBits: number; screen: Pointer }>;
type Index = DenseIndex | PlacedIndex | HashedIndex;

export type JoinTable = Readonly<{
  build: Build;
  index: Index;
  /** Whether any chain has a second row. */
  hasChains: boolean;
  keySets: KeySets["each"];
}>;

/** How the table will be used. */
export type Probing = Readonly<{
  /** For each key, whether a runtime filter on it could be used. */
  filteredKeys: readonly boolean[];
  rowCount: number;
  /** The build side's fields that are read. */
  payload: readonly Field[];
  /** Whether a probe row has a match, the rows that it matches, or those and which of them have been matched. */
  asks: "any" | "rows" | "flags";
}>;

/** Keys this close together get a place each, present or not, which saves counting bits. */
const PLACES_PER_KEY_MAX = 4;
const PLACES_ALWAYS_ALLOWED = 2 ** 16;
/** Copying the rows into columns, or making a screen, pays from this many probes for each row. */
const PROBES_PER_ROW_MIN = 3;
/** A screen has a u32 for each eight slots. */
const SCREENED_SLOT_BITS = { min: 18, max: 22 };
const SCREEN_TRIAL_ROWS = 128;

export function* indexBuild(build: Build, probing: Probing, execution: Execution): Steps<JoinTable> {
  const memory = execution.lasting("join");
  const { each: keySets, whole } = yield* keySetsOf(build, probing.filteredKeys, probing.rowCount, execution);
  if (whole && probing.asks === "any")
    return { build, index: placedIndex(whole, [], memory), hasChains: false, keySets };

  // With several keys the rows that have a NULL are not counted, and are taken for repeats.
  const repeats =
    whole !== undefined && whole.count < build.rowCount - (build.keys.length === 1 ? build.keys[0].nullCount : 0);
  const isProbedOften = probing.rowCount >= PROBES_PER_ROW_MIN * build.rowCount;
  let index: Index;
  if (!whole) index = yield* hashedIndex(build.rowCount, memory, execution);
  else if (!repeats && isProbedOften && probing.asks === "rows") index = placedIndex(whole, probing.payload, memory);
  else index = yield* denseIndex(whole, memory, execution);

  const linking = { build, isShared: isWorthSharing(whole?.count ?? build.rowCount, execution), index, repeats };
  const chained = yield* execution.run(linkJob(linking), unitCountOf(linking));
  const isFiltered = build.keys.length === 1 && keySets[0] !== undefined;
  if (index.kind === "hashed" && isProbedOften && !isFiltered) index = screened(index, memory);
  return { build, index, hasChains: repeats || chained.includes(true), keySets };
}

/** Lists the chain or the place of each probe row, or 0. A hashed table's chains may hold rows with other keys. */
export function findChains(
  { build, index }: Pick<JoinTable, "build" | "index">,
  keys: readonly Vector[],
  extent: Extent,
): Pointer {
  const { rowCount, scratch } = extent;
  const chains = scratch.allocate(4 * rowCount);
  if (index.kind === "hashed") {
    const hashes = hashOf(build, keys, extent);
    if (isWorthScreening(index, hashes, chains, extent)) findScreened(index, hashes, chains, extent);
    else kernels.join.findHashed(index.slots, index.slotBits, hashes, rowCount, chains);
  } else {
    const { bits, first, bitCount } = index.bitmap;
    const values = wholeKeyOf(build, keys, extent);
    if (index.kind === "placed") kernels.join.findPlaces(bits, index.ranks, first, bitCount, values, rowCount, chains);
    else kernels.join.findDense(bits, index.ranks, index.heads, first, bitCount, values, rowCount, chains);
  }
  const matchable = matchableRows(build, keys, extent);
  if (matchable !== 0) kernels.join.dropChains(chains, matchable, 0, rowCount);
  return chains;
}

/** The build side's columns, for a list of what `findChains` and the chains give. */
export function batchOfMatches({ build, index }: JoinTable, matches: Pointer, count: number, scratch: Scratch): Batch {
  if (index.kind === "placed") return batchOfPlaces(index.columns, matches, count, scratch);
  return batchOfRows(build.layout, matches, count, scratch);
}

/** A row that passes the screen pays for it and for the table, so most of a batch's first rows must fail it. */
function isWorthScreening(
  { slotBits, screen }: HashedIndex,
  hashes: Pointer,
  chains: Pointer,
  extent: Extent,
): boolean {
  if (screen === 0) return false;
  const count = Math.min(extent.rowCount, SCREEN_TRIAL_ROWS);
  const passing = extent.scratch.allocate(4 * count);
  const passingCount = kernels.join.listScreened(screen, slotBits, hashes, count, passing, chains);
  return 2 * passingCount < count;
}

function findScreened(
  { slots, slotBits, screen }: HashedIndex,
  hashes: Pointer,
  chains: Pointer,
  extent: Extent,
): void {
  const { rowCount, scratch } = extent;
  const listed = scratch.allocate(4 * rowCount);
  const passed = new Selection(
    listed,
    kernels.join.listScreened(screen, slotBits, hashes, rowCount, listed, chains),
    scratch,
  );
  const found = scratch.allocate(4 * passed.count);
  kernels.join.findHashed(slots, slotBits, passed.pick(hashes, 4), passed.count, found);
  kernels.rows.scatterRows(4, found, listed, passed.count, chains);
}

function placedIndex({ bitmap, ranks, count }: KeySet, payload: readonly Field[], memory: Scratch): PlacedIndex {
  const columns = placedColumns(payload, count, memory);
  return {
    kind: "placed",
    bitmap: bitmap as Required<KeyBitmap>,
    ranks: count === bitmap.bitCount ? 0 : ranks,
    columns,
  };
}

function* denseIndex({ bitmap, ranks, count }: KeySet, memory: Scratch, execution: Execution): Steps<DenseIndex> {
  const placesEach = bitmap.bitCount <= Math.max(PLACES_PER_KEY_MAX * count, PLACES_ALWAYS_ALLOWED);
  const heads = yield* cleared(4 * ((placesEach ? bitmap.bitCount : count) + 1), memory, execution);
  return { kind: "dense", bitmap: bitmap as Required<KeyBitmap>, ranks: placesEach ? 0 : ranks, heads };
}

function* hashedIndex(rowCount: number, memory: Scratch, execution: Execution): Steps<HashedIndex> {
  // A small table can afford to be sparse, which spares most collisions.
  const slotBits = Math.ceil(Math.log2(Math.max(2 * rowCount, Math.min(8 * rowCount, 2 ** 15), 16)));
  return { kind: "hashed", slots: yield* cleared(8 * 2 ** slotBits, memory, execution), slotBits, screen: 0 };
}

function screened(index: HashedIndex, memory: Scratch): HashedIndex {
  const { slots, slotBits } = index;
  if (slotBits < SCREENED_SLOT_BITS.min || slotBits > SCREENED_SLOT_BITS.max) return index;
  const screen = memory.filled(2 ** slotBits / 2, 0);
  kernels.join.fillScreen(slots, slotBits, screen);
  return { ...index, screen };
}

function hashOf({ keys }: Build, vectors: readonly Vector[], extent: Extent): Pointer {
  const shapes = keys.map((key) => key.field);
  return hashKeys(shapes, vectors, extent);
}

type LinkPlan = BlockPlan & Readonly<{ index: Index; repeats: boolean }>;

const linkJob = portable("join links", (plan: LinkPlan, thread): Job<boolean> => {
  const { build, index, isShared } = plan;
  let chained = false;
  const run = eachBlock(plan, thread, (batch, rows) => {
    const { rowCount, scratch } = batch;
    const keys = build.keys.map(({ field }) => batch.column(field));
    // A row with a NULL key goes to place 0, which nothing reads.
    if (index.kind === "placed") return place(index.columns, batch, findChains(plan, keys, batch));
    const matchable = matchableRows(build, keys, batch);
    if (index.kind === "dense") {
      const { bits, first } = index.bitmap;
      const mayRace = isShared && plan.repeats;
      const values = wholeKeyOf(build, keys, batch);
      return kernels.join.linkDense(bits, index.ranks, index.heads, first, values, matchable, rows, rowCount, mayRace);
    }
    const hashes = hashOf(build, keys, batch);
    const sink = scratch.allocate(4 * rowCount);
    if (kernels.join.linkHashed(index.slots, index.slotBits, hashes, matchable, rows, rowCount, isShared, sink)) {
      chained = true;
    }
  });
  return { run, finish: () => chained };
});
