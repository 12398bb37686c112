// A set of byte strings, each with a number, held in flat arrays.
import { mix } from "../sketch.ts";
import { resized } from "./arrays.ts";
import { FIRST_CAPACITY } from "./column-buffer.ts";

/** Past this length, one call to copy costs less than a loop. */
const LOOP_COPY_BYTES_MAX = 96;

export class DistinctValues {
  count = 0;
  mayRepeat = false;
  hashes = new Int32Array(FIRST_CAPACITY);
  /** Value n is at `offsets[n]` to `offsets[n + 1]` of `heap`. */
  offsets = new Int32Array(FIRST_CAPACITY + 1);
  heap = new Uint8Array(16 * FIRST_CAPACITY);
  heapView = new DataView(this.heap.buffer);
  /** Open addressing, at most half full. A slot is a hash and a value's number plus one. */
  private slots = new Int32Array(4 * FIRST_CAPACITY);

  get byteLength(): number {
    return this.offsets[this.count] + 8 * this.count + this.slots.byteLength;
  }

  /** The number of the value at `start` to `end` of `source`, which is added if it is new. */
  add(source: DataView, start: number, end: number): number {
    const hash = hashBytes(source, start, end);
    if (this.mayRepeat) return this.push(hash, source, start, end);
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const value = slots[slot + 1] - 1;
      if (slots[slot] === hash && this.equals(value, source, start, end)) return value;
    }
    slots[slot] = hash;
    slots[slot + 1] = this.count + 1;
    return this.push(hash, source, start, end);
  }

  /** From now on, every value is taken for new. */
  allowRepeats(): void {
    this.mayRepeat = true;
    this.slots = new Int32Array();
  }

  /** The byte list of format.ts that holds these values. A negative number stands for an empty one. */
  byteList(values: Int32Array): Readonly<{ byteLength: number; fill(target: Buffer): void }> {
    const { offsets, heapView } = this;
    const ends = new Uint32Array(values.length + 1);
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      ends[index + 1] = ends[index] + (value < 0 ? 0 : offsets[value + 1] - offsets[value]);
    }
    const fill = (target: Buffer) => {
      target.set(new Uint8Array(ends.buffer));
      const content = viewOf(target.subarray(ends.byteLength));
      for (let index = 0; index < values.length; index++) {
        const value = values[index];
        if (value >= 0) copyBytes(heapView, offsets[value], offsets[value + 1], content, ends[index]);
      }
    };
    return { byteLength: ends.byteLength + ends[values.length], fill };
  }

  private push(hash: number, source: DataView, start: number, end: number): number {
    const value = this.count++;
    this.hashes[value] = hash;
    this.offsets[value + 1] = this.offsets[value] + end - start;
    if (this.offsets[value + 1] > this.heap.length) {
      this.heap = resized(this.heap, 2 ** Math.ceil(Math.log2(this.offsets[value + 1])));
      this.heapView = new DataView(this.heap.buffer);
    }
    copyBytes(source, start, end, this.heapView, this.offsets[value]);
    if (this.count === this.hashes.length) this.grow();
    return value;
  }

  private equals(value: number, source: DataView, start: number, end: number): boolean {
    const { heapView } = this;
    const shift = this.offsets[value] - start;
    if (this.offsets[value + 1] !== end + shift) return false;
    let position = start;
    for (; position + 4 <= end; position += 4) {
      if (source.getInt32(position, true) !== heapView.getInt32(position + shift, true)) return false;
    }
    for (; position < end; position++) {
      if (source.getUint8(position) !== heapView.getUint8(position + shift)) return false;
    }
    return true;
  }

  private grow(): void {
    const capacity = 2 * this.count;
    this.hashes = resized(this.hashes, capacity);
    this.offsets = resized(this.offsets, capacity + 1);
    if (this.mayRepeat) return;
    const old = this.slots;
    const slots = new Int32Array(4 * capacity);
    const mask = slots.length - 2;
    // Going by the old slots, not the values, writes the new ones nearly in order.
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Stored sketches and indexes depend on it, so it may not change. */
export function hashBytes(source: DataView, start: number, end: number): number {
  let hash = Math.imul(end - start + 1, 0x27d4eb2f);
  let position = start;
  for (; position + 4 <= end; position += 4) {
    hash = Math.imul(hash ^ source.getInt32(position, true), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  let tail = 0;
  for (; position < end; position++) tail = (tail << 8) | source.getUint8(position);
  return mix(Math.imul(hash, 0x85ebca6b) ^ tail);
}

export function copyBytes(source: DataView, start: number, end: number, target: DataView, targetStart: number): void {
  if (end - start > LOOP_COPY_BYTES_MAX) {
    const bytes = new Uint8Array(source.buffer, source.byteOffset + start, end - start);
    new Uint8Array(target.buffer, target.byteOffset + targetStart, end - start).set(bytes);
    return;
  }
  const shift = targetStart - start;
  let position = start;
  for (; position + 4 <= end; position += 4) target.setInt32(position + shift, source.getInt32(position, true), true);
  for (; position < end; position++) target.setUint8(position + shift, source.getUint8(position));
}
