// Bitmaps of a build side's keys. They become runtime filters, and the index of keys that lie close together.
import { sizeOf } from "../../columns/bounds.ts";
import { type Bounds, type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import type { Batch } from "../../expressions/batch.ts";
import { both, type Extent } from "../../expressions/masks.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { cleared, STRETCH_BYTES } from "../clearing.ts";
import { bitPositions } from "../hashing.ts";
import { type Execution, type Job, portable, type Steps } from "../operator.ts";
import { bitmapBytes, type KeyBitmap } from "../runtime-filter.ts";
import type { Build, BuildKey } from "./build.ts";
import { type BlockPlan, eachBlock, isWorthSharing, unitCountOf } from "./stored-blocks.ts";

/** The distinct values of a key, or of their hashes. */
export type KeySet = Readonly<{ bitmap: KeyBitmap; ranks: Pointer; count: number }>;

/** `whole` is the set of `wholeKeyOf`, if that is a small enough integer. */
export type KeySets = Readonly<{ each: readonly (KeySet | undefined)[]; whole: KeySet | undefined }>;

const BITMAP_BITS_MAX = 2 ** 30;
const HASH_BITS_PER_KEY = 16;
/** A bitmap of hashes that stays in the nearest cache can afford more bits, which let fewer strangers through. */
const NEAR_BITS_MAX = 2 ** 18;
/** Several keys take a step more to probe than one, which only a bitmap that is well filled or small repays. */
const COMBINED_BITS_PER_ROW = 32;
const COMBINED_BITS_ALWAYS_ALLOWED = 2 ** 20;

/** `filteredKeys` says for each key whether a runtime filter on it could be used. */
export function* keySetsOf(
  build: Build,
  filteredKeys: readonly boolean[],
  probeRows: number,
  execution: Execution,
): Steps<KeySets> {
  const memory = execution.lasting("join");
  const chosen = build.keys.map((key, index) => chooseBitmap(key, filteredKeys[index], build, probeRows));
  const bitmaps: (KeyBitmap | undefined)[] = [];
  for (const bitmap of [...chosen, combinedBitmap(build)]) {
    bitmaps.push(bitmap && { ...bitmap, bits: yield* cleared(bitmapBytes(bitmap.bitCount), memory, execution) });
  }
  const marking = { build, isShared: isWorthSharing(build.rowCount, execution), bitmaps };
  if (bitmaps.some(Boolean)) yield* execution.run(bitmapJob(marking), unitCountOf(marking));
  const each: (KeySet | undefined)[] = [];
  for (const bitmap of bitmaps) each.push(bitmap && (yield* rank(bitmap, memory)));
  const combined = each.pop();
  return { each, whole: each.length === 1 && each[0]?.bitmap.first !== undefined ? each[0] : combined };
}

/** The one key's integers, or several as the digits of one number, which is negative if any is out of its range. */
export function wholeKeyOf({ keys }: Build, vectors: readonly Vector[], { rowCount, scratch }: Extent): Pointer {
  if (keys.length === 1) return vectors[0].values;
  const whole = scratch.filled(VALUE_BYTES.integer * rowCount, 0);
  for (const [index, key] of keys.entries()) {
    const bounds = key.bounds as Bounds;
    kernels.join.appendDigit(vectors[index].values, bounds.min, sizeOf(bounds), rowCount, whole);
  }
  return whole;
}

/** The mask of rows that have no NULL in a key where NULL matches nothing. */
export function matchableRows({ keys }: Build, vectors: readonly Vector[], extent: Extent): Pointer {
  return keys.reduce((mask, key, index) => (key.nullsEqual ? mask : both(mask, vectors[index].validity, extent)), 0);
}

function combinedBitmap({ keys, rowCount }: Build): Omit<KeyBitmap, "bits"> | undefined {
  if (keys.length < 2 || keys.some(({ bounds, nullsEqual }) => !bounds || nullsEqual)) return undefined;
  const sizes = keys.map(({ bounds }) => sizeOf(bounds as Bounds));
  const bitCount = sizes.reduce((product, size) => product * size);
  const bitsMax = Math.min(Math.max(COMBINED_BITS_PER_ROW * rowCount, COMBINED_BITS_ALWAYS_ALLOWED), BITMAP_BITS_MAX);
  return bitCount > 0 && bitCount <= bitsMax ? { bitCount, first: 0n } : undefined;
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
  const wanted = HASH_BITS_PER_KEY * (rowCount + 256);
  const bitCount = Math.max(wanted, Math.min(4 * wanted, NEAR_BITS_MAX));
  return { bitCount: Math.min(2 ** Math.ceil(Math.log2(bitCount)), BITMAP_BITS_MAX) };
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

/** A bitmap for each key, and then one for them all. */
type BitmapPlan = BlockPlan & Readonly<{ bitmaps: readonly (KeyBitmap | undefined)[] }>;

const bitmapJob = portable("join bitmaps", (plan: BitmapPlan, thread): Job<void> => {
  const { build, bitmaps, isShared } = plan;
  function bitsOf(bitmap: KeyBitmap, key: BuildKey | undefined, batch: Batch): Vector {
    if (key) {
      const vector = batch.column(key.field);
      return { values: bitPositions(bitmap, key.field, vector, batch), validity: vector.validity };
    }
    const vectors = build.keys.map(({ field }) => batch.column(field));
    return { values: wholeKeyOf(build, vectors, batch), validity: matchableRows(build, vectors, batch) };
  }
  const run = eachBlock(plan, thread, (batch) => {
    for (const [index, bitmap] of bitmaps.entries()) {
      if (!bitmap) continue;
      const { values, validity } = bitsOf(bitmap, build.keys[index], batch);
      kernels.join.setBits(bitmap.bits, bitmap.first ?? 0n, values, validity, batch.rowCount, isShared);
    }
  });
  return { run, finish: () => undefined };
});
