// Drives the kernels of `asm/array`, each of which reads the arrays of a call's first input.

import { isText } from "../../columns/classes.ts";
import { type DataType, type Kind, kindOf, NULL } from "../../columns/types.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { SoleraError } from "../../errors/errors.ts";
import { kernels } from "../../memory/arena.ts";
import type { Call, Expression } from "../../plan/expression.ts";
import { constantOf } from "../declare.ts";
import type { Kernel, KernelBatch } from "../implementation.ts";

type Prepare = (call: Call) => Kernel;

/** How the kernels number the kinds of elements. */
export const KIND_CODES: Readonly<Record<Kind, number>> = { boolean: 0, integer: 1, double: 2, bytes: 3 };
/** Bytes, to all but the kernels that order elements. */
const TEXT_CODE = 4;

/** Which elements `retaining` keeps. */
export const Keep = { distinct: 0, modes: 1, shared: 2, unshared: 3 } as const;

/** Bits that say how an element may stand to a value. */
export const Order = { less: 1, equal: 2, greater: 4 } as const;

/** The leading arguments of a kernel: the kind of element, then views, validity and row count. */
type Arrays = readonly [kind: number, views: Pointer, validity: Pointer, rowCount: number];

export function elementOf({ type }: Pick<Expression, "type">): DataType {
  return type.name === "ARRAY" ? type.element : NULL;
}

export const lengths = total(([, ...arrays], out) => kernels.array.arrayLengths(...arrays, out));

export const presentCounts = total(([, ...arrays], out) => kernels.array.presentCounts(...arrays, out));

export const items = partial((arrays, out, batch) =>
  kernels.array.items(...arrays, batch.input(1).values, out.values, out.validity),
);

/** The index of the first element that stands to input 1 as `orders` allows, and is at most input 2 if there is one. */
export function finding(orders: number): Prepare {
  return total((arrays, out, batch, { inputs }) => {
    const ceilings = inputs.length > 2 ? batch.input(2).values : 0;
    kernels.array.findElements(...arrays, batch.input(1).values, orders, ceilings, out);
  });
}

export function extremes(direction: -1 | 1): Prepare {
  return partial((arrays, out) => kernels.array.extremes(...arrays, direction, out.values, out.validity));
}

export const totals = partial((arrays, out) => {
  if (!kernels.array.arrayTotals(...arrays, out.values, out.validity)) {
    throw new SoleraError("execution", "The sum of an array does not fit in 64 bits. Cast it to DOUBLE ARRAY first.");
  }
});

export function shapes(order: 3 | 4): Prepare {
  return partial(([, ...arrays], out) => kernels.array.shapes(...arrays, order, out.values, out.validity));
}

export const binCounts = total(([, ...arrays], out, batch, { inputs }) => {
  // An array of doubles has a count, and then a validity byte and eight more for each element.
  const room = batch.scratch.allocate(batch.rowCount * (4 + 9 * constantOf<readonly number[]>(inputs[1]).length));
  kernels.array.countInBins(...arrays, batch.input(1).values, room, out);
});

export function atRanks(interpolates: boolean): Prepare {
  return partial((arrays, out, batch) => {
    const keys = batch.scratch.allocate(VALUE_BYTES.integer * longestOf(0, batch));
    kernels.array.numbersAtRanks(...arrays, batch.input(1).values, interpolates, keys, out.values, out.validity);
  });
}

export function retaining(rule: number): Prepare {
  return total((arrays, out, batch, { inputs }) => {
    const space = setSpace(inputs.length - 1, batch);
    kernels.array.retainElements(...arrays, rule, ...space, roomForCopy(batch), out);
  });
}

export const overlaps = total((arrays, out, batch) => kernels.array.overlaps(...arrays, ...setSpace(1, batch), out));

export const flattened = total(([, ...arrays], out, batch) =>
  kernels.array.flatten(...arrays, roomForCopy(batch), out),
);

/** For a kernel that has a result wherever it has its inputs. */
function total(run: (arrays: Arrays, out: Pointer, batch: KernelBatch, call: Call) => void): Prepare {
  return (call) => {
    const element = elementOf(call.inputs[0]);
    const kind = isText(element) ? TEXT_CODE : KIND_CODES[kindOf(element)];
    const valueBytes = VALUE_BYTES[kindOf(call.type)];
    return (batch) => {
      const values = batch.scratch.allocate(valueBytes * batch.rowCount);
      run([kind, batch.input(0).values, batch.validity, batch.rowCount], values, batch, call);
      return { values, validity: batch.validity };
    };
  };
}

/** For a kernel that writes the validity of its result. */
function partial(run: (arrays: Arrays, out: Vector, batch: KernelBatch) => void): Prepare {
  return (call) => (batch) => {
    const validity = batch.scratch.allocate(batch.rowCount);
    const { values } = total((arrays, out) => run(arrays, { values: out, validity }, batch))(call)(batch);
    return { values, validity };
  };
}

function longestOf(index: number, batch: KernelBatch): number {
  return kernels.array.longestArray(batch.input(index).values, batch.validity, batch.rowCount);
}

function roomForCopy(batch: KernelBatch): Pointer {
  return batch.scratch.allocate(kernels.array.totalBytes(batch.input(0).values, batch.validity, batch.rowCount));
}

/** The arrays to tally, a table for them, and a mark for each element of the first input. */
function setSpace(talliedIndex: number, batch: KernelBatch): [others: Pointer, table: Pointer, marks: Pointer] {
  const table = batch.scratch.allocate(kernels.array.tableBytes(longestOf(talliedIndex, batch)));
  return [batch.input(talliedIndex).values, table, batch.scratch.allocate(longestOf(0, batch))];
}
