// An expression made ready for one pipeline: every step knows its shape, and work that depends only on a
// dictionary is already done. Formulas are plain data, which each thread compiles to kernel calls.
import type { Value } from "../columns/types.ts";
import type { Pointer, Shape, Vector } from "../columns/vector.ts";
import type { Call } from "../plan/expression.ts";
import type { Batch, Field } from "./batch.ts";
import type { SearchableDictionary } from "./search.ts";

export type Formula = FieldFormula | Constant | Lookup | Search | Range | Membership | Operation;

type Step<Kind extends string, Parts> = Readonly<
  {
    kind: Kind;
    shape: Shape;
    /** It is quick and cannot fail, so running it on rows that do not need it beats selecting those that do. */
    light: boolean;
  } & Parts
>;

type FieldFormula = Step<"field", { field: Field }>;

export type Constant = Step<"constant", { value: Value }>;

/** Reads `table` at a dictionary code. A NULL row reads entry `nullCode` if there is one, and else is NULL. */
export type Lookup = Step<
  "lookup",
  {
    input: Formula;
    table: Vector;
    nullCode?: number;
    /** For an input of plain integers: the one that the table begins with. */
    span?: Readonly<{ first: bigint; entryCount: number }>;
    /** The table's integers are unsigned, and this narrow. */
    entryBytes?: number;
  }
>;

/** A value's code in `dictionary`, or the code after its last. */
export type Search = Step<"search", { input: Formula; dictionary: SearchableDictionary }>;

/** Whether an integer, a code or the ordered bits of a double lie from `min` to `max`. */
export type Range = Step<"range", { input: Formula; min: bigint; max: bigint; negated: boolean }>;

/** Whether a value is among `members`, which `slots` hashes. With `listsNull`, it is NULL instead of false. */
export type Membership = Step<
  "membership",
  { input: Formula; members: Pointer; memberCount: number; slots: Pointer; slotBits: number; listsNull: boolean }
>;

/** `call` is kept for its name and its literal inputs. */
export type Operation = Step<"operation", { call: Call; inputs: readonly Formula[] }>;

/** A compiled formula. Nothing may write to the vector that it returns. */
export type Evaluator = (batch: Batch) => Vector;

export function fieldFormula(field: Field): Formula {
  return { kind: "field", shape: field, light: true, field };
}

/** The values themselves, where `formula` gives dictionary codes. */
export function decoded(formula: Formula): Formula {
  const { type, nullable, dictionary } = formula.shape;
  if (!dictionary) return formula;
  const shape: Shape = { type, kind: "bytes", nullable, lasting: true };
  return {
    kind: "lookup",
    shape,
    light: formula.light,
    input: formula,
    table: { values: dictionary.views, validity: 0 },
  };
}
