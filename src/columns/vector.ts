// A column of one batch, in an arena, and what is known of a column before any batch is read.
import type { DataType, Kind } from "./types.ts";

/** An address in the current arena, never negative; 0 is none. */
export type Pointer = number;

/**
 * `values` is dense: a byte of 0 or 1 for a boolean, an i64, an f64, or for bytes a 16-byte view
 * (see `asm/common/view.ts`). `validity` is a byte of 0 or 1 for each row, or 0 when no row is NULL.
 * A NULL row's number is arbitrary, but its view or dictionary code is always safe to follow.
 * Kernels may read and write up to 64 bytes past the last row.
 */
export type Vector = Readonly<{ values: Pointer; validity: Pointer }>;

export const VALUE_BYTES: Readonly<Record<Kind, number>> = { boolean: 1, integer: 8, double: 8, bytes: 16 };

/** Inclusive bounds on the integers of rows that are not NULL. */
export type Bounds = Readonly<{ min: bigint; max: bigint }>;

/** Views of distinct values in byte order, and then an empty one. They last as long as the query. */
export type Dictionary = Readonly<{
  views: Pointer;
  count: number;
  /** Byte order is also the order of these values as text. */
  isInTextOrder: boolean;
}>;

/**
 * What holds for every vector of a column. It is settled before a pipeline starts, so operators choose
 * their kernels once. With a `dictionary`, the kind is `integer` and the values are codes into it.
 */
export type Shape = Readonly<{
  type: DataType;
  kind: Kind;
  nullable: boolean;
  bounds?: Bounds;
  dictionary?: Dictionary;
  /** Its views point at bytes that last as long as the query, so keeping them needs no copy. */
  lasting?: boolean;
}>;
