// Functions that make arrays list all the rows' elements in one vector, which is then cut into arrays here.
import { type DataType, INT, kindOf } from "../../columns/types.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { repeated } from "../../memory/values.ts";
import type { Call } from "../../plan/expression.ts";
import type { Kernel } from "../implementation.ts";
import { elementOf, KIND_CODES } from "./kernels.ts";

/** `counts` has an i64 for each row, and they add up to `total`. */
export type Elements = Readonly<{ counts: Pointer; total: number; vector: Vector }>;

export type Extent = Readonly<{ rowCount: number; scratch: Scratch }>;

const ELEMENTS_PER_ROW_GUESSED = 8;

/** Gives the views of the arrays. */
export function assembled(
  element: DataType,
  { counts, total, vector }: Elements,
  { rowCount, scratch }: Extent,
): Pointer {
  const kind = kindOf(element);
  const contentBytes = kind === "bytes" ? kernels.array.totalBytes(vector.values, vector.validity, total) : 0;
  const room = scratch.allocate(4 * rowCount + 9 * total + contentBytes);
  const views = scratch.allocate(VALUE_BYTES.bytes * rowCount);
  kernels.array.assembleArrays(KIND_CODES[kind], rowCount, counts, vector.values, vector.validity, room, views);
  kernels.string.finishViews(rowCount, views, room);
  return views;
}

/** Undoes `assembled`. `rows` has the u32 row of each element. */
export function flattened(
  element: DataType,
  arrays: Vector,
  { rowCount, scratch }: Extent,
): Elements & { rows: Pointer } {
  const kind = kindOf(element);
  const source = [arrays.values, arrays.validity] as const;
  const [counts, lengths] = [scratch.allocate(VALUE_BYTES.integer * rowCount), scratch.filled(4 * rowCount, 0)];
  const total = kernels.array.arrayLengths(...source, rowCount, counts);
  kernels.array.raiseLengths(...source, rowCount, lengths);
  const [rows, positions] = [scratch.allocate(4 * total), scratch.allocate(VALUE_BYTES.integer * total)];
  kernels.array.listPositions(lengths, rowCount, false, scratch.filled(8, 0), total, rows, positions);
  const vector = { values: scratch.allocate(VALUE_BYTES[kind] * total), validity: scratch.allocate(total) };
  kernels.array.expandElements(KIND_CODES[kind], ...source, rows, positions, total, 0, vector.values, vector.validity);
  return { counts, total, vector, rows };
}

/**
 * For a kernel that lists views of elements, and gives how many there are even if that is more than its `capacity`.
 * It is then run again.
 */
export function listViews(
  { rowCount, scratch }: Extent,
  list: (counts: Pointer, views: Pointer, capacity: number) => number,
): Elements {
  const counts = scratch.allocate(VALUE_BYTES.integer * rowCount);
  for (let capacity = ELEMENTS_PER_ROW_GUESSED * rowCount; ; ) {
    const values = scratch.allocate(VALUE_BYTES.bytes * capacity);
    const total = list(counts, values, capacity);
    if (total <= capacity) return { counts, total, vector: { values, validity: 0 } };
    capacity = total;
  }
}

/** The kernel of `ARRAY[a, b]`. */
export function ofInputs(call: Call): Kernel {
  const element = elementOf(call);
  const width = VALUE_BYTES[kindOf(element)];
  const { length } = call.inputs;
  return (batch) => {
    const { rowCount, scratch } = batch;
    const total = length * rowCount;
    const vector = { values: scratch.allocate(width * total), validity: scratch.filled(total, 1) };
    for (let index = 0; index < length; index++) {
      const { values, validity } = batch.input(index);
      kernels.array.spread(width, values, rowCount, length, vector.values + width * index);
      if (validity !== 0) kernels.array.spread(1, validity, rowCount, length, vector.validity + index);
    }
    const counts = repeated(INT, length, rowCount, scratch).values;
    return { values: assembled(element, { counts, total, vector }, batch), validity: 0 };
  };
}
