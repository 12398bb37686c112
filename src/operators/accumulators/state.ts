// What the basic accumulators share: reading a part of each state, and knowing whether a state has seen a value.
import type { Pointer } from "../../columns/vector.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { AccumulatorPlan, States } from "./accumulator.ts";

/** The `width` bytes that are `skip` bytes into each state, as a vector's values. */
export function readStates({ rows, offset, rowCount, scratch }: States, width: number, skip = 0): Pointer {
  const values = scratch.allocate(width * rowCount);
  kernels.rows.readSlot(width, rows, offset + skip, rowCount, values);
  return values;
}

/** A byte after the rest of a state that says whether it has seen a value. A state that always has needs none. */
export class Presence {
  readonly byteLength: number;

  constructor(
    plan: AccumulatorPlan,
    private readonly skip: number,
    isNeeded = true,
  ) {
    this.byteLength = isNeeded && (plan.mayBeEmpty || plan.inputs[0].nullable) ? 1 : 0;
  }

  note({ rows, offset, rowCount }: States, validity: Pointer): void {
    if (this.byteLength > 0) kernels.rows.setFlags(rows, offset + this.skip, validity, rowCount);
  }

  noteOne(state: Pointer, validity: Pointer, rowCount: number): void {
    if (this.byteLength === 0) return;
    if (validity === 0 || kernels.filter.countSet(validity, rowCount) > 0) heap.bytes[state + this.skip] = 1;
  }

  /** The validity of the states' results. */
  read(states: States): Pointer {
    return this.byteLength > 0 ? readStates(states, 1, this.skip) : 0;
  }
}
