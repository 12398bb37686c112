// Rows kept in the arena, by joins, groups, sorts, windows and spools. A row never moves, so its address
// identifies it, and a list of u32 addresses stands for any subset or order of rows.
import { boundsOf, contains, INT_BOUNDS } from "../columns/bounds.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../columns/vector.ts";
import { assert } from "../errors/errors.ts";
import { Batch, type Field, type Fields, fieldsFrom, Selection } from "../expressions/batch.ts";
import { type Extent, spelledOut } from "../expressions/masks.ts";
import { kernels } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";
import type { ColumnId } from "../plan/expression.ts";
import { portable, type Source } from "./operator.ts";

/** Where a field is in a row. An integer has 4 bytes if it fits. `validityOffset` is -1 if it is never NULL. */
export type Slot = Readonly<{ field: Field; offset: number; width: number; validityOffset: number }>;

export type RowLayout = Readonly<{ rowBytes: number; slots: ReadonlyMap<ColumnId, Slot> }>;

/** Adjacent rows. */
export type RowBlock = Readonly<{ first: Pointer; rowCount: number }>;

/** The first `headerBytes` of a row are left to the operator. Fields with one id share a slot. */
export function layOut(fields: Iterable<Field>, headerBytes = 0): RowLayout {
  const widestFirst = [...fieldsFrom(fields).values()].sort((left, right) => widthOf(right) - widthOf(left));
  let offset = headerBytes;
  let end = widestFirst.reduce((total, field) => total + widthOf(field), headerBytes);
  const slots = new Map<ColumnId, Slot>();
  for (const field of widestFirst) {
    slots.set(field.id, { field, offset, width: widthOf(field), validityOffset: field.nullable ? end++ : -1 });
    offset += widthOf(field);
  }
  return { rowBytes: Math.max(4, Math.ceil(end / 4) * 4), slots };
}

function widthOf(field: Field): number {
  return field.kind === "integer" && contains(INT_BOUNDS, boundsOf(field)) ? 4 : VALUE_BYTES[field.kind];
}

export function slotOf({ slots }: RowLayout, id: ColumnId): Slot {
  const slot = slots.get(id);
  assert(slot, `column ${id} to be stored`);
  return slot;
}

/** The fields of rows that are kept until the query ends. */
export function storedFields({ slots }: RowLayout): Fields {
  return fieldsFrom(slots.values().map(({ field }) => ({ ...field, lasting: true })));
}

/** Long strings are copied to `room`, unless the field says that they last. Gives the bytes that they take. */
export function writeSlot(slot: Slot, vector: Vector, rows: Pointer, extent: Extent, room: Scratch): number {
  const { rowCount } = extent;
  const copies = slot.field.kind === "bytes" && !slot.field.lasting;
  const outsideBytes = copies ? kernels.rows.outsideBytes(vector.values, rowCount) : 0;
  if (outsideBytes === 0) kernels.rows.writeSlot(slot.width, vector.values, rows, slot.offset, rowCount);
  else kernels.rows.writeOwnedViews(vector.values, rows, slot.offset, rowCount, room.allocate(outsideBytes));
  if (slot.validityOffset >= 0) {
    kernels.rows.writeSlot(1, spelledOut(vector.validity, extent), rows, slot.validityOffset, rowCount);
  }
  return outsideBytes;
}

export function readSlot(slot: Slot, rows: Pointer, rowCount: number, scratch: Scratch): Vector {
  const values = scratch.allocate(VALUE_BYTES[slot.field.kind] * rowCount);
  kernels.rows.readSlot(slot.width, rows, slot.offset, rowCount, values);
  if (slot.validityOffset < 0) return { values, validity: 0 };
  const validity = scratch.allocate(rowCount);
  kernels.rows.readSlot(1, rows, slot.validityOffset, rowCount, validity);
  return { values, validity };
}

/** Which rows hold the same keys as the vectors do, with NULL equal to NULL. The mask is 0 if all do. */
export function matchSlots(slots: readonly Slot[], keys: readonly Vector[], rows: Pointer, extent: Extent): Pointer {
  const { rowCount, scratch } = extent;
  const matches = scratch.filled(rowCount, 1);
  let misses = 0;
  for (const [index, { field, width, offset, validityOffset }] of slots.entries()) {
    const { values, validity } = keys[index];
    const isDouble = field.kind === "double";
    misses += kernels.rows.matchSlot(
      width,
      isDouble,
      values,
      validity,
      rows,
      offset,
      validityOffset,
      rowCount,
      matches,
    );
  }
  return misses > 0 ? matches : 0;
}

/** A batch that reads its columns from the listed rows. */
export function batchOfRows(layout: RowLayout, rows: Pointer, rowCount: number, scratch: Scratch): Batch {
  const addresses = new Selection(rows, rowCount, scratch);
  return new Batch(rowCount, scratch, (field, selection) => {
    const picked = selection ? selection.through(addresses) : addresses;
    return readSlot(slotOf(layout, field.id), picked.rows, picked.count, picked.scratch);
  });
}

/** Lists the addresses of adjacent rows. */
export function addressesOf({ first, rowCount }: RowBlock, { rowBytes }: RowLayout, scratch: Scratch): Pointer {
  const rows = scratch.allocate(4 * rowCount);
  kernels.rows.sequence(first, rowBytes, rowCount, rows);
  return rows;
}

export function rowCountOf(blocks: readonly RowBlock[]): number {
  return blocks.reduce((total, block) => total + block.rowCount, 0);
}

/** Cuts a block into pieces of at most `rowsMax` rows. */
export function* piecesOf(block: RowBlock, { rowBytes }: RowLayout, rowsMax: number): Iterable<RowBlock> {
  for (let row = 0; row < block.rowCount; row += rowsMax) {
    yield { first: block.first + row * rowBytes, rowCount: Math.min(rowsMax, block.rowCount - row) };
  }
}

/** Reads stored rows, a block for each morsel. */
export const rowSource = portable(
  "rows",
  ({ layout, blocks }: { layout: RowLayout; blocks: readonly RowBlock[] }, thread): Source => {
    const scratch = thread.scratch("stored rows");
    return function* (morsel) {
      for (const piece of piecesOf(blocks[morsel], layout, thread.batchRowsMax)) {
        scratch.reset();
        yield batchOfRows(layout, addressesOf(piece, layout, scratch), piece.rowCount, scratch);
      }
    };
  },
);

const BLOCK_ROWS_MIN = 256;
const BLOCK_ROWS_MAX = 16_384;

/** One thread's growing set of rows. */
export class RowStore {
  readonly blocks: { first: Pointer; rowCount: number }[] = [];
  private capacity = 0;

  constructor(
    readonly layout: RowLayout,
    readonly memory: Scratch,
  ) {}

  /** Stores every field of the layout, and lists the new rows in the batch's scratch. Headers are not written. */
  append(batch: Batch): Pointer {
    const rows = this.addRows(batch.rowCount, batch.scratch);
    for (const slot of this.layout.slots.values()) writeSlot(slot, batch.column(slot.field), rows, batch, this.memory);
    return rows;
  }

  /** Lists `rowCount` new rows, whose bytes are not set. */
  addRows(rowCount: number, scratch: Scratch): Pointer {
    const { rowBytes } = this.layout;
    const rows = scratch.allocate(4 * rowCount);
    for (let added = 0; added < rowCount; ) {
      const block = this.blockWithRoom(rowCount - added);
      const count = Math.min(rowCount - added, this.capacity - block.rowCount);
      kernels.rows.sequence(block.first + block.rowCount * rowBytes, rowBytes, count, rows + 4 * added);
      block.rowCount += count;
      added += count;
    }
    return rows;
  }

  private blockWithRoom(rowsWanted: number): { first: Pointer; rowCount: number } {
    const last = this.blocks.at(-1);
    if (last && last.rowCount < this.capacity) return last;
    this.capacity = Math.min(Math.max(BLOCK_ROWS_MIN, 2 * this.capacity, rowsWanted), BLOCK_ROWS_MAX);
    const block = { first: this.memory.allocate(this.capacity * this.layout.rowBytes), rowCount: 0 };
    this.blocks.push(block);
    return block;
  }
}
