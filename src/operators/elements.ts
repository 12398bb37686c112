// Walks the elements of a batch of arrays, a bounded number at a time.
import type { Kind } from "../columns/types.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../columns/vector.ts";
import { Selection } from "../expressions/batch.ts";
import type { Extent } from "../expressions/masks.ts";
import { KIND_CODES } from "../functions/collections/kernels.ts";
import { kernels } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";

export type Arrays = Readonly<{ vector: Vector; elementKind: Kind }>;

export type Elements = Readonly<{
  /** The row that each element came from. */
  rows: Selection;
  /** An i64 from 1, or 0 for a row that is kept although it has no element. */
  positions: Pointer;
  /** The elements of each array, padded with NULL to the longest in the row. */
  columns: readonly Vector[];
}>;

export type Walk = Readonly<{
  countMax: number;
  keepsEmpty: boolean;
  /** Gives the memory for the next part. */
  nextScratch(): Scratch;
}>;

export function* elementsOf(arrays: readonly Arrays[], { rowCount, scratch }: Extent, walk: Walk): Iterable<Elements> {
  const lengths = scratch.filled(4 * rowCount, 0);
  for (const { vector } of arrays) kernels.array.raiseLengths(vector.values, vector.validity, rowCount, lengths);
  const cursor = scratch.filled(8, 0);
  const nextElements = arrays.map(() => 0);
  const { countMax, keepsEmpty } = walk;
  for (let count = countMax; count === countMax; ) {
    const room = walk.nextScratch();
    const rows = room.allocate(4 * countMax);
    const positions = room.allocate(VALUE_BYTES.integer * countMax);
    count = kernels.array.listPositions(lengths, rowCount, keepsEmpty, cursor, countMax, rows, positions);
    const columns = arrays.map(({ vector, elementKind }, index) => {
      const column = { values: room.allocate(VALUE_BYTES[elementKind] * count), validity: room.allocate(count) };
      const source = [KIND_CODES[elementKind], vector.values, vector.validity, rows, positions, count] as const;
      nextElements[index] = kernels.array.expandElements(
        ...source,
        nextElements[index],
        column.values,
        column.validity,
      );
      return column;
    });
    if (count > 0) yield { rows: new Selection(rows, count, room), positions, columns };
  }
}
