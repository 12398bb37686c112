// Makes dictionaries from vectors of bytes.
import { type Dictionary, type Pointer, VALUE_BYTES } from "../columns/vector.ts";
import { heap, kernels } from "../memory/arena.ts";
import { Scratch } from "../memory/scratch.ts";

/** A dictionary of `count` views, and the i64 code of each. It points at the same bytes as they do. */
export function encode(views: Pointer, count: number, lasting: Scratch): { dictionary: Dictionary; codes: Pointer } {
  const work = new Scratch(lasting.budget);
  const distinct = work.allocate(VALUE_BYTES.bytes * count);
  const codes = lasting.filled(VALUE_BYTES.integer * (count + 1), 0);
  const size = kernels.expression.makeDictionary(views, count, work.allocate(12 * count), distinct, codes);
  const kept = lasting.filled(VALUE_BYTES.bytes * (size + 1), 0);
  heap.bytes.copyWithin(kept, distinct, distinct + VALUE_BYTES.bytes * size);
  work.release();
  const isInTextOrder = kernels.string.reorderedBytes(size, kept, 0) === 0;
  return { dictionary: { views: kept, count: size, isInTextOrder }, codes };
}

/** About how many comparisons `encode` makes. It merges the runs that are already in order. */
export function comparisonsToEncode(views: Pointer, count: number): number {
  return count * Math.log2(1 + kernels.expression.countRuns(views, count));
}

/** Points `count` views at copies of their bytes in `lasting`. */
export function takeOwnership(views: Pointer, count: number, work: Scratch, lasting: Scratch): void {
  const addresses = work.allocate(4 * count);
  kernels.rows.sequence(views, VALUE_BYTES.bytes, count, addresses);
  kernels.rows.writeOwnedViews(views, addresses, 0, count, lasting.allocate(kernels.rows.outsideBytes(views, count)));
}

/** Numbers values as they first come, and keeps one copy of each. */
export class DistinctValues {
  readonly views: Pointer;
  count = 0;
  private slots: Pointer = 0;
  private slotBits = 0;

  /** `work` must last while values are added. */
  constructor(
    countMax: number,
    private readonly work: Scratch,
    private readonly lasting: Scratch,
  ) {
    this.views = lasting.allocate(VALUE_BYTES.bytes * countMax);
  }

  /** Writes each value's i64 number to `numbers`. */
  add(values: Pointer, count: number, numbers: Pointer, scratch: Scratch): void {
    this.makeRoom(this.count + count);
    const known = this.count;
    const table = [this.slots, this.slotBits, this.views, known] as const;
    this.count = kernels.expression.numberViews(values, count, ...table, scratch.allocate(8 * count), numbers);
    takeOwnership(this.views + VALUE_BYTES.bytes * known, this.count - known, scratch, this.lasting);
  }

  private makeRoom(count: number): void {
    if (2 * count <= 2 ** this.slotBits) return;
    const bits = Math.ceil(Math.log2(4 * count));
    const slots = this.work.filled(8 * 2 ** bits, 0);
    if (this.slots) kernels.expression.moveSlots(this.slots, this.slotBits, slots, bits);
    this.slots = slots;
    this.slotBits = bits;
  }
}
