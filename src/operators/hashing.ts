// Hashes of keys, for tables and partitions within one query.
import { type Pointer, type Shape, VALUE_BYTES, type Vector } from "../columns/vector.ts";
import type { Extent } from "../expressions/masks.ts";
import { kernels } from "../memory/arena.ts";
import type { KeyBitmap } from "./runtime-filter.ts";

/** A u32 for each row, best mixed in its top bits. Needs at least one key. Dictionary codes hash as integers. */
export function hashKeys(shapes: readonly Shape[], keys: readonly Vector[], { rowCount, scratch }: Extent): Pointer {
  const hashes = scratch.allocate(4 * rowCount);
  for (const [index, { kind }] of shapes.entries()) {
    const { values, validity } = keys[index];
    kernels.hash.hashColumn(VALUE_BYTES[kind], kind === "double", values, validity, rowCount, index === 0, hashes);
  }
  return hashes;
}

/** The i64 of each key that, less the bitmap's `first`, is its bit. */
export function bitPositions(bitmap: KeyBitmap, shape: Shape, key: Vector, extent: Extent): Pointer {
  if (bitmap.first !== undefined) return key.values;
  const positions = extent.scratch.allocate(VALUE_BYTES.integer * extent.rowCount);
  kernels.hash.topBits(hashKeys([shape], [key], extent), extent.rowCount, Math.log2(bitmap.bitCount), positions);
  return positions;
}
