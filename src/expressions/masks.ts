// Masks have a byte of 0 or 1 for each row. As with validity, the mask 0 stands for every row.
import type { Pointer, Vector } from "../columns/vector.ts";
import { kernels } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";

/** Anything with a row count and room for results: usually a batch. */
export type Extent = Readonly<{ rowCount: number; scratch: Scratch }>;

export function both(left: Pointer, right: Pointer, { rowCount, scratch }: Extent): Pointer {
  if (left === 0 || right === 0 || left === right) return left || right;
  const mask = scratch.allocate(rowCount);
  kernels.filter.both(left, right, rowCount, mask);
  return mask;
}

export function either(left: Pointer, right: Pointer, { rowCount, scratch }: Extent): Pointer {
  if (left === 0 || right === 0) return 0;
  const mask = scratch.allocate(rowCount);
  kernels.filter.either(left, right, rowCount, mask);
  return mask;
}

/** `left` and not `right`. Never 0. */
export function except(left: Pointer, right: Pointer, { rowCount, scratch }: Extent): Pointer {
  if (right === 0) return scratch.filled(rowCount, 0);
  const mask = scratch.allocate(rowCount);
  if (left === 0) kernels.filter.invert(right, rowCount, mask);
  else kernels.filter.except(left, right, rowCount, mask);
  return mask;
}

/** A mask with its bytes written out. */
export function spelledOut(mask: Pointer, { rowCount, scratch }: Extent): Pointer {
  return mask || scratch.filled(rowCount, 1);
}

export function whereTrue({ values, validity }: Vector, extent: Extent): Pointer {
  return both(values, validity, extent);
}

export function whereFalse({ values, validity }: Vector, extent: Extent): Pointer {
  return except(validity, values, extent);
}
