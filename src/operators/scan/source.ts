// Turns a table's blocks into batches. Blocks with few rows left share a batch, so that later steps run less often.
import type { Batch } from "../../expressions/batch.ts";
import { BLOCK_ROWS } from "../../storage/format.ts";
import { currentMeter } from "../meter.ts";
import { portable, type Source } from "../operator.ts";
import type { Piece } from "./blocks.ts";
import { nextBlock } from "./candidates.ts";
import { SegmentReader, type SegmentsPlan } from "./segment-reader.ts";
import type { Span } from "./spans.ts";

export type ScanPlan = SegmentsPlan & Readonly<{ spans: readonly Span[]; blocksPerMorsel: number }>;

const BATCH_ROWS_MIN = BLOCK_ROWS / 4;

/** The rows that an index has found in a segment are few, and make one morsel. */
export function morselsIn({ spans, candidates, blocksPerMorsel }: ScanPlan, segmentIndex: number): number {
  const found = candidates?.[segmentIndex];
  const { first, end } = spans[segmentIndex];
  return found ? Math.min(found.count, 1) : Math.ceil((end - first) / blocksPerMorsel);
}

export const scanSource = portable("scan", (plan: ScanPlan, thread): Source => {
  const segmentScratch = thread.scratch("scan");
  const batchScratch = thread.scratch("scan");
  const work = thread.scratch("scan");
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
    const blockFrom = (first: number) => (found ? nextBlock(found, first) : first);
    const span = plan.spans[segmentIndex];
    let index = blockFrom(span.first + (morsel - firstMorsel) * plan.blocksPerMorsel);
    const end = found ? span.end : Math.min(index + plan.blocksPerMorsel, span.end);
    while (index < end) {
      batchScratch.reset();
      const pieces: Piece[] = [];
      let rowCount = 0;
      while (index < end && rowCount < BATCH_ROWS_MIN) {
        const piece = reader.select(index, batchScratch, work);
        index = blockFrom(index + 1);
        if (piece) pieces.push(piece);
        rowCount += piece?.count ?? 0;
      }
      currentMeter().add("rowsRead", rowCount);
      const batch = rowCount > 0 ? reader.batchOf(pieces, rowCount, batchScratch) : undefined;
      for (let first = 0; batch && first < rowCount; first += thread.batchRowsMax) {
        work.reset();
        yield batch.slice(first, Math.min(thread.batchRowsMax, rowCount - first), work);
      }
    }
  };
});
