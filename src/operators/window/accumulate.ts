// Lends the aggregate operator's accumulators to windows: a state for each frame, fed with the rows of that frame.
import type { Pointer, Vector } from "../../columns/vector.ts";
import { type Field, Selection } from "../../expressions/batch.ts";
import { heap, kernels } from "../../memory/arena.ts";
import { Scratch } from "../../memory/scratch.ts";
import type { Accumulation } from "../../plan/plan.ts";
import type { Accumulator } from "../accumulators/accumulator.ts";
import { accumulators } from "../accumulators/index.ts";
import type { Frames } from "./frames.ts";
import type { CallPlan } from "./method.ts";

/** The values of a call's inputs at each position. With `previous`, a frame takes each value once. */
export type Inputs = Readonly<{ fields: readonly Field[]; vectors: readonly Vector[]; previous?: Pointer }>;

const PAIRS_AT_A_TIME = 2048;

type Described = Pick<CallPlan, "name" | "inputs" | "expressions"> & Readonly<{ field: Pick<Field, "type"> }>;

export function accumulatorOf({ name, field, inputs, expressions }: Described, mayBeEmpty = true): Accumulator {
  return accumulators[name as Accumulation].create({
    name: name as Accumulation,
    type: field.type,
    expressions,
    inputs,
    mayBeEmpty,
  });
}

/** Adjacent states. They, and all that they point at, are in `memory`. */
export class StateList {
  readonly stateBytes: number;
  readonly first: Pointer;
  private readonly addresses: Pointer;
  private readonly cursor: Pointer;

  constructor(
    private readonly accumulator: Accumulator,
    readonly count: number,
    private readonly memory: Scratch,
  ) {
    this.stateBytes = Math.ceil(accumulator.stateBytes / 8) * 8;
    this.first = memory.filled(this.stateBytes * count, 0);
    this.addresses = this.list(this.first, 1, count);
    this.cursor = memory.allocate(8);
  }

  /** Adds the rows of frame i to state i. */
  add({ spans, frameBytes, count }: Frames, { fields, vectors, previous }: Inputs): void {
    const { cursor } = this;
    heap.words.fill(0, cursor / 4, cursor / 4 + 2);
    const scratch = new Scratch(this.memory.budget);
    for (; ; scratch.reset()) {
      let numbers = scratch.allocate(4 * PAIRS_AT_A_TIME);
      let positions = scratch.allocate(4 * PAIRS_AT_A_TIME);
      let rowCount = kernels.window.listPairs(spans, frameBytes, count, cursor, PAIRS_AT_A_TIME, numbers, positions);
      if (rowCount === 0) break;
      if (previous) {
        const isFirst = scratch.allocate(rowCount);
        kernels.window.markFirstInFrames(previous, spans, frameBytes, numbers, positions, rowCount, isFirst);
        const firsts = Selection.where(isFirst, rowCount, scratch);
        [numbers, positions, rowCount] = [firsts.pick(numbers, 4), firsts.pick(positions, 4), firsts.count];
      }
      const picked = new Selection(positions, rowCount, scratch);
      const inputs = vectors.map((vector, index) => picked.gather(vector, fields[index]));
      const rows = new Selection(numbers, rowCount, scratch).pick(this.addresses, 4);
      this.accumulator.update({ rows, offset: 0, rowCount, scratch }, inputs, this.memory);
    }
    scratch.release();
  }

  /** Adds states 2i and 2i + 1 of another list to state i. */
  addHalves(below: StateList): void {
    for (const first of [below.first, below.first + this.stateBytes]) {
      this.merge(this.addresses, this.list(first, 2, this.count), this.count);
    }
  }

  merge(rows: Pointer, sources: Pointer, rowCount: number): void {
    this.accumulator.merge({ rows, offset: 0, rowCount, scratch: this.memory }, sources, this.memory);
  }

  finish(scratch = this.memory): Vector {
    return this.accumulator.finish({ rows: this.addresses, offset: 0, rowCount: this.count, scratch });
  }

  private list(first: Pointer, step: number, count: number): Pointer {
    const addresses = this.memory.allocate(4 * count);
    kernels.rows.sequence(first, step * this.stateBytes, count, addresses);
    return addresses;
  }
}
