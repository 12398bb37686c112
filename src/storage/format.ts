// The layout of a segment's columns, shared by the writer, the reader and the scan kernels.
// All numbers are little-endian.
import type { Shape } from "../columns/vector.ts";

export const FORMAT_VERSION = 1;

/** Every block of a column but the last has this many rows. */
export const BLOCK_ROWS = 8192;

/**
 * A column's directory has one entry for each block.
 *
 * A block starts with validity bits (row 0 in the lowest bit, 1 for a value, padded to 16 bytes) if its
 * `nullCount` is not 0. An integer block goes on with an unsigned number of `width` bytes for each row, and
 * the row's integer is `min + step * number`, wrapping at 64 bits. A NULL row holds 0; with width 0 every row does.
 * A block of only NULLs has `min` and `max` 0. A bytes block goes on with a byte list, in which a NULL row is empty.
 *
 * A byte list of n values is n + 1 u32 offsets, the first 0, and then the bytes that they count into.
 */
export const BlockEntry = {
  /** i64 */
  min: 0,
  /** i64 */
  max: 8,
  /** i64, at least 1 */
  step: 16,
  /** u32: 0, 1, 2, 4 or 8 */
  width: 24,
  /** u32 */
  nullCount: 28,
  /** u32, from the start of the file */
  offset: 32,
  /** u32 */
  byteLength: 36,
  /** u32, CRC-32 of the block */
  checksum: 40,
  size: 48,
} as const;

/**
 * What a column's blocks mean. Each integer encoding keeps the order of the values, so one kernel tests a range
 * on any of them, and a block's `min` and `max` always prune.
 */
export type Encoding =
  /** INT, LONG, TIMESTAMP, and BOOLEAN as 0 and 1. */
  | Readonly<{ kind: "integers" }>
  /** FLOAT (widened) and DOUBLE, when `integer / 10 ** scale` gives back each value's exact bits; |integer| < 2^51. */
  | Readonly<{ kind: "scaledDoubles"; scale: number }>
  /** Other doubles: their bits, with all but the sign flipped where the sign is set. Every NaN is 0x7ff8 << 48. */
  | Readonly<{ kind: "doubles" }>
  /** BIG_DECIMAL in units of 10^-scale, of at most 18 digits. */
  | Readonly<{ kind: "decimals"; scale: number }>
  /** Codes into a byte list of `count` distinct values in byte order. */
  | Readonly<{ kind: "dictionary"; count: number }>
  /** Bytes blocks. */
  | Readonly<{ kind: "bytes" }>;

/** Whatever these return has passed its checksum and `soundness.ts`, and must not be written to. */
export interface Blocks {
  directory(): Uint8Array;
  block(index: number): Uint8Array;
}

export interface StoredColumn extends Blocks {
  readonly encoding: Encoding;
  readonly indexes: Readonly<{ order?: OrderIndex; bloom?: () => Uint8Array }>;
  dictionary(): Uint8Array;
}

/**
 * Pinot's inverted, range and sorted indexes are all this one. A row's key is its integer or, in a bytes block, the
 * hash of its value. `keys` has those of the `count` rows that are not NULL, in order, and `rows` has their numbers,
 * both as integer blocks. A sorted column is its own `keys`, with its NULLs last, and needs no `rows`.
 */
export type OrderIndex = Readonly<{ count: number; keys: Blocks; rows?: Blocks }>;

export type IndexKind = "sorted" | "inverted" | "range" | "bloom";

/** By column. At most one is `sorted`. */
export type Indexes = ReadonlyMap<string, readonly IndexKind[]>;

export interface Segment {
  readonly rowCount: number;
  /** The indexes and partitioning that it was written for, as text that is only ever compared. */
  readonly arrangement?: string;
  /**
   * Nothing for a column that was added to the table later: all its rows are NULL.
   * Whoever reads its values gives the `shape` that the catalog has for them, which they are held to.
   */
  column(name: string, shape?: Shape): StoredColumn | undefined;
}
