// What a join has learned of its build side's keys, on its way down to the scans of its other side.
import { kindOf } from "../columns/types.ts";
import type { Bounds, Dictionary, Pointer } from "../columns/vector.ts";
import type { ColumnId, Expression } from "../plan/expression.ts";
import type { Output } from "../plan/plan.ts";

/** Passes every row whose column could match, and perhaps some more. A NULL cannot match. */
export type RuntimeFilter = Readonly<{
  columnId: ColumnId;
  /** It is on this dictionary's codes, and applies only to a column that has the same. */
  dictionary?: Dictionary;
  /** For integers, codes, and the ordered bits of doubles. */
  bounds?: Bounds;
  bitmap?: KeyBitmap;
  /** How many distinct keys pass, at most. */
  keyCount: number;
}>;

/** A bit for each integer from `first`, or without `first` for the top bits of each hash. One clear bit follows. */
export type KeyBitmap = Readonly<{ bits: Pointer; bitCount: number; first?: bigint }>;

export function bitmapBytes(bitCount: number): number {
  return 4 * (Math.floor(bitCount / 32) + 1);
}

const USELESS_PASS_RATE = 0.7;
const TURNS_RESTED = 16;

/** A step that only saves work, such as a runtime filter, rests for a while if it drops few rows. */
export class Usefulness {
  private turnsLeft = 0;

  /** To be asked once for each batch. */
  isResting(): boolean {
    return this.turnsLeft-- > 0;
  }

  note(rowsPassed: number, rowsTested: number): void {
    if (rowsPassed > USELESS_PASS_RATE * rowsTested) this.turnsLeft = TURNS_RESTED;
  }
}

/** The filters that still apply below a node, which computes `outputs` from its input. */
export function filtersThrough(filters: readonly RuntimeFilter[], outputs: readonly Output[]): RuntimeFilter[] {
  return filters.flatMap((filter) => {
    const output = outputs.find(({ column }) => column.id === filter.columnId);
    const columnId = output && sourceColumn(output.expression);
    return columnId === undefined ? [] : [{ ...filter, columnId }];
  });
}

/** The column whose values an expression passes on unchanged, if there is one. */
export function sourceColumn(expression: Expression): ColumnId | undefined {
  if (expression.kind === "column") return expression.id;
  if (expression.kind === "literal" || expression.name !== "convert") return undefined;
  const [input] = expression.inputs;
  return kindOf(input.type) === "integer" && kindOf(expression.type) === "integer" ? sourceColumn(input) : undefined;
}
