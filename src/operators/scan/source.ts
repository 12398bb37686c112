// Turns a table's morsels into batches.
import { type Batch, Selection } from "../../expressions/batch.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { currentMeter } from "../meter.ts";
import { portable, type Source } from "../operator.ts";
import type { Rows } from "./segment-columns.ts";
import { SegmentReader, type SegmentsPlan } from "./segment-reader.ts";
import type { Span } from "./spans.ts";

export type ScanPlan = SegmentsPlan & Readonly<{ spans: readonly Span[]; blocksPerMorsel: number }>;

/** The rows that an index has found in a segment are few, and make one morsel. */
export function morselsIn({ spans, candidates, blocksPerMorsel }: ScanPlan, segmentIndex: number): number {
  const found = candidates?.[segmentIndex];
  const { first, end } = spans[segmentIndex];
  return found ? Math.min(found.count, 1) : Math.ceil((end - first) / blocksPerMorsel);
}

export const scanSource = portable("scan", (plan: ScanPlan, thread): Source => {
  const segmentScratch = thread.scratch("scan");
  const batchScratch = thread.scratch("scan");
  let segmentIndex = 0;
  let firstMorsel = 0;
  let current: SegmentReader | undefined;

  function readerOf(morsel: number): SegmentReader {
    while (morsel >= firstMorsel + morselsIn(plan, segmentIndex)) {
      firstMorsel += morselsIn(plan, segmentIndex++);
      current = undefined;
      segmentScratch.reset();
    }
    current ??= new SegmentReader(plan, segmentIndex, segmentScratch);
    return current;
  }

  return function* (morsel): Iterable<Batch> {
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

function partOf(rows: Rows, start: number, count: number, scratch: Scratch): Rows {
  if (count === rows.count) return rows;
  const list = rows.list === 0 ? Selection.range(start, count, scratch).rows : rows.list + 4 * start;
  return { first: rows.first, list, count };
}
