// The build side of a join on unique, close keys, as columns that are as narrow as their values allow. They are
// a small part of the rows' size, so they stay in the cache, and a probe reads only those that are used.
import { boundsOf, sizeOf } from "../../columns/bounds.ts";
import { type Pointer, VALUE_BYTES } from "../../columns/vector.ts";
import { Batch, type Field, Selection } from "../../expressions/batch.ts";
import { spelledOut } from "../../expressions/masks.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { ColumnId } from "../../plan/expression.ts";

/** With `first`, integers are stored less that. `validity` is 0 if the field is never NULL. */
type PlacedColumn = Readonly<{ field: Field; width: number; first?: bigint; values: Pointer; validity: Pointer }>;

export type PlacedColumns = ReadonlyMap<ColumnId, PlacedColumn>;

export function placedColumns(fields: readonly Field[], placeCount: number, memory: Scratch): PlacedColumns {
  return new Map(
    fields.map((field) => {
      // A NULL's dictionary code has to stay safe to follow, so codes are stored as they are.
      const bounds = field.dictionary ? { min: 0n, max: BigInt(field.dictionary.count) } : boundsOf(field);
      const narrow = field.kind === "integer" ? [1, 2, 4].find((width) => sizeOf(bounds) <= 256 ** width) : undefined;
      const width = narrow ?? VALUE_BYTES[field.kind];
      const values = memory.allocate(width * (placeCount + 1));
      const validity = field.nullable ? memory.allocate(placeCount + 1) : 0;
      return [field.id, { field, width, first: narrow ? bounds.min : undefined, values, validity }];
    }),
  );
}

/** Copies each row of a batch of stored rows to its place. */
export function place(columns: PlacedColumns, batch: Batch, places: Pointer): void {
  const { rowCount } = batch;
  for (const { field, width, first, values, validity } of columns.values()) {
    const vector = batch.column(field);
    if (first === undefined) kernels.rows.scatterRows(width, vector.values, places, rowCount, values);
    else kernels.join.writeNarrow(width, vector.values, first, places, rowCount, values);
    if (validity !== 0) kernels.rows.scatterRows(1, spelledOut(vector.validity, batch), places, rowCount, validity);
  }
}

/** A batch that reads its columns from the listed places. */
export function batchOfPlaces(columns: PlacedColumns, places: Pointer, rowCount: number, scratch: Scratch): Batch {
  const all = new Selection(places, rowCount, scratch);
  return new Batch(rowCount, scratch, ({ id }, selection) => {
    const picked = selection ? selection.through(all) : all;
    const { width, first, ...stored } = columns.get(id) as PlacedColumn;
    const validity = stored.validity && picked.pick(stored.validity, 1);
    if (first === undefined) return { values: picked.pick(stored.values, width), validity };
    const values = picked.scratch.allocate(VALUE_BYTES.integer * picked.count);
    kernels.join.readNarrow(width, stored.values, first, picked.rows, picked.count, values);
    return { values, validity };
  });
}
