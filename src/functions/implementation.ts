// What the executor needs from a function. It handles NULL inputs, dictionaries and constants for all of them.
import type { DataType, Value } from "../columns/types.ts";
import type { Bounds, Pointer, Shape, Vector } from "../columns/vector.ts";
import type { Scratch } from "../memory/scratch.ts";
import type { Call, ColumnId, Expression } from "../plan/expression.ts";

export type Implementation = (RowImplementation | KernelImplementation) &
  Readonly<{
    /** It is given NULL inputs. Otherwise a row with one is NULL, and the function does not see it. */
    handlesNulls?: boolean;
    /** Equal inputs may give different results, so it is neither folded nor shared. */
    volatile?: boolean;
    /** The range of an integer result, where it is known. Tight bounds let groups and sorts index arrays. */
    bounds?: (inputs: readonly Shape[]) => Bounds | undefined;
  }>;

/** Runs for each row, or for each distinct value when its only column has a dictionary. */
export type RowImplementation = Readonly<{ evaluate: (...inputs: Value[]) => Value }>;

export type KernelImplementation = Readonly<{
  /** Called once on each thread that runs the call. `constants` lasts as long as the kernel is used. */
  prepare: (call: Call, constants: Scratch, compileOver: CompileOver) => Kernel;
  /** The kernel can give NULL for inputs that are not. Implied by `handlesNulls`. */
  makesNulls?: boolean;
}>;

/** The executor's own compiler, for a function that applies an expression to the elements of arrays. */
export type CompileOver = (
  expression: Expression,
  types: readonly DataType[],
  constants: Scratch,
) => (column: (id: ColumnId) => Vector, rowCount: number, scratch: Scratch) => Vector;

export type Kernel = (batch: KernelBatch) => Vector;

export type KernelBatch = Readonly<{
  rowCount: number;
  /** The values of one input, never as dictionary codes. An input that is not asked for costs nothing. */
  input(index: number): Vector;
  /** Rows with no NULL input, or 0 for all. A kernel must not fail on the others, and usually returns this as it is. */
  validity: Pointer;
  /** For the result. */
  scratch: Scratch;
}>;
