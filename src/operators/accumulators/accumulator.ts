// One aggregate's state, which lies at an offset in each group's row and starts as zeros.
import type { DataType } from "../../columns/types.ts";
import type { Pointer, Shape, Vector } from "../../columns/vector.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Expression } from "../../plan/expression.ts";
import type { Accumulation, AggregateCall } from "../../plan/plan.ts";

/** Plain data, from which every thread makes the same accumulator. */
export type AccumulatorPlan = Readonly<{
  name: Accumulation;
  type: DataType;
  step?: AggregateCall["step"];
  /** For literal inputs. */
  expressions: readonly Expression[];
  /** Inputs are dictionary codes only where `AccumulatorKind.takesCodes` says so. */
  inputs: readonly Shape[];
  /** A state may get no rows at all: there is a filter, or there are no group keys. */
  mayBeEmpty: boolean;
}>;

export type AccumulatorKind = Readonly<{
  takesCodes?: boolean;
  create(plan: AccumulatorPlan): Accumulator;
}>;

/** `rows` lists `rowCount` u32 addresses, with repeats, and each state is `offset` bytes into its row. */
export type States = Readonly<{
  rows: Pointer;
  offset: number;
  rowCount: number;
  /** For this call's work and results. */
  scratch: Scratch;
}>;

export type Accumulator = Readonly<{
  stateBytes: number;
  /** A state points at no other memory, and can be merged into an empty one, or into one twice in a call. */
  isSelfContained?: boolean;
  /** Of the result, when no group has more than `rowCount` rows. */
  shape(rowCount: number): Shape;
  /** Adds row i of the inputs to state i. What states point at goes in `lasting`. */
  update(states: States, inputs: readonly Vector[], lasting: Scratch): void;
  /** A quicker `update` for when every row goes to the one state at `state`. */
  updateOne?(state: Pointer, inputs: readonly Vector[], rowCount: number): void;
  /** Adds the state of row `sources[i]` to state i. The source is not used again. */
  merge(states: States, sources: Pointer, lasting: Scratch): void;
  /** May be called more than once for a state, and leaves it as it is. */
  finish(states: States): Vector;
}>;
