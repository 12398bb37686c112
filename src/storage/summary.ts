// What is known of a column's stored values, in a form that merges across segments and survives as JSON.
import { compareDecimals, parseDecimal } from "../columns/decimal.ts";
import { DistinctSketch } from "./sketch.ts";

export type ColumnSummary = Readonly<{
  name: string;
  /** As `typeText` gives it, with BIG_DECIMAL bare. */
  type: string;
  /** Rows that are not NULL. */
  valueCount: number;
  /** As text, for numbers that are stored as integers. */
  min?: string;
  max?: string;
  /** For decimals, if they are all stored as integers. */
  scale?: number;
  /** If they are all stored with dictionaries. */
  dictionaryEntries?: number;
  sketch: string;
}>;

/** Columns that only one side has are kept as they are. */
export function mergeSummaries(left: readonly ColumnSummary[], right: readonly ColumnSummary[]): ColumnSummary[] {
  const merged = new Map(left.map((summary) => [summary.name, summary]));
  for (const summary of right) {
    const earlier = merged.get(summary.name);
    merged.set(summary.name, earlier ? mergeColumn(earlier, summary) : summary);
  }
  return [...merged.values()];
}

/** Takes out the summaries of rows that were merged in twice. Bounds and sketches are the same either way. */
export function withoutCopies(summaries: readonly ColumnSummary[], copies: readonly ColumnSummary[]): ColumnSummary[] {
  const byName = Map.groupBy(copies, ({ name }) => name);
  const less = (summary: ColumnSummary, copy: ColumnSummary): ColumnSummary => ({
    ...summary,
    valueCount: summary.valueCount - copy.valueCount,
    dictionaryEntries: ifBoth(summary.dictionaryEntries, copy.dictionaryEntries, (all, copied) => all - copied),
  });
  return summaries.map((summary) => (byName.get(summary.name) ?? []).reduce(less, summary));
}

function mergeColumn(left: ColumnSummary, right: ColumnSummary): ColumnSummary {
  const compare = right.type === "FLOAT" || right.type === "DOUBLE" ? compareDoubles : compareExactly;
  const bounds = [left.min, left.max, right.min, right.max].filter((bound) => bound !== undefined).sort(compare);
  return {
    name: right.name,
    type: right.type,
    valueCount: left.valueCount + right.valueCount,
    min: bounds.at(0),
    max: bounds.at(-1),
    scale: ifBoth(left.scale, right.scale, Math.max),
    dictionaryEntries: ifBoth(left.dictionaryEntries, right.dictionaryEntries, (first, second) => first + second),
    sketch: DistinctSketch.fromText(left.sketch).merge(DistinctSketch.fromText(right.sketch)).toText(),
  };
}

function ifBoth(
  left: number | undefined,
  right: number | undefined,
  combine: (left: number, right: number) => number,
): number | undefined {
  return left === undefined || right === undefined ? undefined : combine(left, right);
}

/** NaN is the largest double. */
function compareDoubles(left: string, right: string): number {
  if (left === right) return 0;
  if (left === "NaN" || right === "NaN") return left === "NaN" ? 1 : -1;
  return Number(left) - Number(right);
}

function compareExactly(left: string, right: string): number {
  return compareDecimals(parseDecimal(left), parseDecimal(right));
}
