// Finds the blocks of each segment that a scan's ranges can meet, before any thread is given a morsel.
// On a column that rises with the rows, such as time, that leaves few morsels, and often just one.
import type { SegmentSnapshot } from "../../catalog/snapshot.ts";
import { boundsOf, intersect, sizeOf } from "../../columns/bounds.ts";
import { kernels } from "../../memory/arena.ts";
import { Scratch } from "../../memory/scratch.ts";
import { BLOCK_ROWS, BlockEntry } from "../../storage/format.ts";
import { openSegment } from "../../storage/segment.ts";
import type { Condition } from "./conditions.ts";
import type { ScanColumn, SegmentsPlan } from "./segment-reader.ts";
import { factorOf, storedRange } from "./stored-range.ts";

/** Blocks from `first` up to `end`. */
export type Span = Readonly<{ first: number; end: number }>;

/** With more, one thread would take longer over this than all of them do over skipping blocks as they scan. */
const SEGMENTS_MAX = 512;

export function spansOf({ segments, columns, conditions, candidates }: SegmentsPlan, { budget }: Scratch): Span[] {
  const narrow = segments.length <= SEGMENTS_MAX ? conditions.filter(isNarrow) : [];
  const work = new Scratch(budget);
  const spans = segments.map((segment, index) => {
    let span = { first: 0, end: Math.ceil(segment.rowCount / BLOCK_ROWS) };
    for (const condition of candidates?.[index] ? [] : narrow) {
      work.reset();
      if (span.first < span.end)
        span = within(span, condition, columns.get(condition.field.id) as ScanColumn, segment, index, work);
    }
    return span;
  });
  work.release();
  return spans;
}

function isNarrow({ field, bounds, negated }: Condition): boolean {
  return (
    field.kind === "integer" && !negated && 2 * sizeOf(intersect(bounds, boundsOf(field))) <= sizeOf(boundsOf(field))
  );
}

function within(
  span: Span,
  { field, bounds }: Condition,
  column: ScanColumn,
  { path, rowCount }: SegmentSnapshot,
  index: number,
  work: Scratch,
): Span {
  const stored = openSegment(path, rowCount).column(column.name, column.stored);
  if (!stored) return span;
  const { encoding } = stored;
  const { min, max } = storedRange(bounds, encoding, factorOf(encoding, field.type), column.codeMaps?.[index] ?? 0);
  const directory = work.copyOf(stored.directory());
  const { size } = BlockEntry;
  const first =
    span.first + kernels.scan.countMissing(directory + size * span.first, size, span.end - span.first, min, max);
  return {
    first,
    end: span.end - kernels.scan.countMissing(directory + size * (span.end - 1), -size, span.end - first, min, max),
  };
}
