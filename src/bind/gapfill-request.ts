// Reads and checks the arguments of GAPFILL.

import { type DataType, LONG } from "../columns/types.ts";
import type { Expression } from "../plan/expression.ts";
import { long, textLiteral } from "../plan/expression.ts";
import { GAPFILL_BUCKETS_MAX } from "../sql/limits.ts";
import type { CallTerm, Term } from "../sql/syntax.ts";
import { type Binder, invalid } from "./binder.ts";
import { NameIndex } from "./names.ts";
import type { Field, Scope } from "./scope.ts";

/** Positions are those of the select list. */
export type GapfillRequest = Readonly<{
  timePosition: number;
  seriesPositions: readonly number[];
  /** The columns that repeat their previous value. */
  repeatedPositions: readonly number[];
  startMs: number;
  endMs: number;
  bucketMs: number;
  postBucketMs?: number;
  toMilliseconds(time: Expression): Expression;
  fromMilliseconds(milliseconds: Expression, type: DataType): Expression;
}>;

const EPOCH_FORMAT = "1:MILLISECONDS:EPOCH";
const EXACT = "1:MILLISECONDS";

export function readGapfill(
  gapfill: CallTerm,
  fields: readonly Field[],
  timePosition: number,
  { binder }: Scope,
): GapfillRequest {
  const [, formatTerm, startTerm, endTerm, bucketTerm, ...options] = gapfill.inputs;
  const format = textOf(formatTerm);
  const convert = (time: Expression, from: string, to: string, granularity: string) => {
    return binder.apply("dateTimeConvert", [time, ...[from, to, granularity].map(textLiteral)]);
  };
  const bucketMs = lengthOf(bucketTerm, binder);
  const [startMs, endMs] = [startTerm, endTerm].map((term) => {
    return Number(binder.constantOf(convert(textLiteral(textOf(term)), format, EPOCH_FORMAT, textOf(bucketTerm))));
  });
  const bucketCount = (endMs - startMs) / bucketMs;
  if (bucketCount < 0) throw invalid("GAPFILL cannot end before it starts.", endTerm.span);
  if (bucketCount > GAPFILL_BUCKETS_MAX) {
    throw invalid(`GAPFILL may have at most ${GAPFILL_BUCKETS_MAX} buckets, not ${bucketCount}.`, bucketTerm.span);
  }
  const postBucketMs = options[0].kind === "string" ? lengthOf(options[0], binder) : undefined;
  const columns = readColumns(options.slice(postBucketMs ? 1 : 0), fields, binder);
  if (columns.seriesPositions.length === 0) throw invalid("GAPFILL needs a TIMESERIESON with a column.", gapfill.span);
  return {
    ...columns,
    timePosition,
    startMs,
    endMs,
    bucketMs,
    postBucketMs,
    toMilliseconds: (time) => binder.cast(convert(time, format, EPOCH_FORMAT, EXACT), LONG),
    fromMilliseconds: (milliseconds, type) => binder.cast(convert(milliseconds, EPOCH_FORMAT, format, EXACT), type),
  };
}

function readColumns(
  options: readonly Term[],
  fields: readonly Field[],
  binder: Binder,
): Pick<GapfillRequest, "seriesPositions" | "repeatedPositions"> {
  const selected = new NameIndex(fields, binder.ignoresCase);
  const positionOf = (term: Term) => {
    const [field] = term.kind === "name" ? selected.find(term.parts[term.parts.length - 1].text) : [];
    if (!field) throw invalid("FILL and TIMESERIESON take the names of selected columns.", term.span);
    return fields.indexOf(field);
  };
  const seriesPositions = new Set<number>();
  const repeatedPositions: number[] = [];
  for (const option of options) {
    if (option.kind === "call" && option.key === "timeserieson") {
      for (const column of option.inputs) seriesPositions.add(positionOf(column));
    } else if (option.kind === "call" && option.key === "fill" && option.inputs.length === 2) {
      const position = positionOf(option.inputs[0]);
      const mode = textOf(option.inputs[1]).toUpperCase();
      if (mode === "FILL_PREVIOUS_VALUE") repeatedPositions.push(position);
      else if (mode !== "FILL_DEFAULT_VALUE")
        throw invalid("FILL takes FILL_PREVIOUS_VALUE or FILL_DEFAULT_VALUE.", option.span);
    } else {
      throw invalid("Expected FILL(column, 'mode') or TIMESERIESON(columns).", option.span);
    }
  }
  return { seriesPositions: [...seriesPositions], repeatedPositions };
}

/** The milliseconds in a granularity such as '30:MINUTES'. */
function lengthOf(term: Term, binder: Binder): number {
  const [, size, unit] = /^(\d{1,15}):(\w+)$/.exec(textOf(term)) ?? [];
  const inputs = unit && [long(Number(size)), textLiteral(unit), textLiteral("MILLISECONDS")];
  const length = inputs ? Number(binder.constantOf(binder.apply("timeConvert", inputs))) : 0;
  if (length < 1) throw invalid("A bucket is written as '30:MINUTES', and lasts at least a millisecond.", term.span);
  return length;
}

function textOf(term: Term): string {
  if (term.kind !== "string" && term.kind !== "number")
    throw invalid("This argument of GAPFILL must be a literal.", term.span);
  return term.text;
}
