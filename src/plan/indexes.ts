// Which of a table's indexes a query may use, and which of its conditions ask for them.

import type { TableSnapshot } from "../catalog/snapshot.ts";
import type { Value } from "../columns/types.ts";
import type { Settings } from "../settings/settings.ts";
import type { Indexes } from "../storage/format.ts";
import { isOrdering } from "./comparisons.ts";
import type { ColumnReference, Expression } from "./expression.ts";

export type Comparison = Readonly<{ column: ColumnReference; values: readonly Value[]; isEquality: boolean }>;

const EQUALITIES = ["equals", "in"];

export function usableIndexes({ indexes }: TableSnapshot, { skippedIndexes }: Settings): Indexes {
  if (!indexes || skippedIndexes === "all") return new Map();
  if (skippedIndexes.size === 0) return indexes;
  const usable = [...indexes].map(([column, kinds]) => {
    return [column, kinds.filter((kind) => !skippedIndexes.get(column)?.includes(kind))] as const;
  });
  return new Map(usable.filter(([, kinds]) => kinds.length > 0));
}

/** Nothing unless `term` compares one column with constants. */
export function comparisonOf(term: Expression): Comparison | undefined {
  if (term.kind !== "call" || !(EQUALITIES.includes(term.name) || isOrdering(term.name))) return undefined;
  const [column, constant] = term.inputs[0].kind === "literal" ? term.inputs.toReversed() : term.inputs;
  if (column.kind !== "column" || constant.kind !== "literal" || constant.value === null) return undefined;
  const values = term.name === "in" ? (constant.value as readonly Value[]) : [constant.value];
  return { column, values, isEquality: EQUALITIES.includes(term.name) };
}
