// Turns a table's morsels into batches.
import { type Batch, type Field, Selection } from "../../expressions/batch.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { boundsOfCutoff, type Cutoff } from "../cutoff.ts";
import { currentMeter } from "../meter.ts";
import { portable, type Source } from "../operator.ts";
import type { Rows } from "./segment-columns.ts";
import { SegmentReader, type SegmentsPlan } from "./segment-reader.ts";
import type { Span } from "./spans.ts";

export type ScanPlan = SegmentsPlan &
  Readonly<{ spans: readonly Span[]; blocksPerMorsel: number; cutoff?: Cutoff & Readonly<{ field: Field }> }>;

/** The rows that an index has found in a segment are few, and make one morsel. */
export function morselsIn({ spans, candidates, blocksPerMorsel }: ScanPlan, segmentIndex: number): number {
  const found = candidates?.[segmentIndex];
  const { first, end } = spans[segmentIndex];
  return found ? Math.min(found.count, 1) : Math.ceil((end - first) / blocksPerMorsel);
}

export function morselCountOf(plan: ScanPlan): number {
  return plan.segments.reduce((total, _, index) => total + morselsIn(plan, index), 0);
}

export const scanSource = portable("scan", (plan: ScanPlan, thread): Source => {
  const segmentScratch = thread.scratch("scan");
  const batchScratch = thread.scratch("scan");
  let segmentIndex = 0;
  let firstMorsel = 0;
  let current: SegmentReader | undefined;
  let morselsTaken = 0;
  // Columns tend to rise with the rows, so the last rows give the best cutoff for the greatest values.
  const isBackwards = plan.cutoff?.descending === true;
  const morselCount = isBackwards ? morselCountOf(plan) : 0;

  function readerOf(morsel: number): SegmentReader {
    const before = segmentIndex;
    while (morsel >= firstMorsel + morselsIn(plan, segmentIndex)) firstMorsel += morselsIn(plan, segmentIndex++);
    while (morsel < firstMorsel) firstMorsel -= morselsIn(plan, --segmentIndex);
    // A cutoff moves less and less, so it is read again each time the rows seen have doubled.
    const rereadsCutoff = plan.cutoff && Number.isInteger(Math.log2(morselsTaken++));
    if (!current || segmentIndex !== before || rereadsCutoff) {
      segmentScratch.reset();
      current = new SegmentReader(withCutoff(plan), segmentIndex, segmentScratch);
    }
    return current;
  }

  return function* (turn): Iterable<Batch> {
    const morsel = isBackwards ? morselCount - 1 - turn : turn;
    const reader = readerOf(morsel);
    const found = plan.candidates?.[segmentIndex];
    const span = plan.spans[segmentIndex];
    const first = span.first + (morsel - firstMorsel) * plan.blocksPerMorsel;
    const blocks = { first, end: Math.min(first + plan.blocksPerMorsel, span.end) };
    for (const rows of found ? reader.selector.among(found) : reader.selector.inBlocks(blocks)) {
      currentMeter().add("rowsRead", rows.count);
      // Of even size, so that none is left with just a few rows.
      const batchRows = Math.ceil(rows.count / Math.ceil(rows.count / thread.batchRowsMax));
      for (let start = 0; start < rows.count; start += batchRows) {
        batchScratch.reset();
        yield reader.batchOf(partOf(rows, start, Math.min(batchRows, rows.count - start), batchScratch), batchScratch);
      }
    }
  };
});

function withCutoff(plan: ScanPlan): ScanPlan {
  const bounds = plan.cutoff && boundsOfCutoff(plan.cutoff);
  if (!plan.cutoff || !bounds) return plan;
  return { ...plan, conditions: [{ field: plan.cutoff.field, bounds, negated: false }, ...plan.conditions] };
}

function partOf(rows: Rows, start: number, count: number, scratch: Scratch): Rows {
  if (count === rows.count) return rows;
  const list = rows.list === 0 ? Selection.range(start, count, scratch).rows : rows.list + 4 * start;
  return { first: rows.first, list, count };
}
