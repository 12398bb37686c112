// Turns a table's blocks into batches. Blocks with few rows left share a batch, so that later steps run less often.
import type { SegmentSnapshot } from "../../catalog/snapshot.ts";
import type { Batch } from "../../expressions/batch.ts";
import { BLOCK_ROWS } from "../../storage/format.ts";
import { currentMeter } from "../meter.ts";
import { portable, type Source } from "../operator.ts";
import type { Piece } from "./blocks.ts";
import { SegmentReader, type SegmentsPlan } from "./segment-reader.ts";

export type ScanPlan = SegmentsPlan & Readonly<{ blocksPerMorsel: number }>;

const BATCH_ROWS_MIN = BLOCK_ROWS / 4;

export function morselsIn({ rowCount }: SegmentSnapshot, blocksPerMorsel: number): number {
  return Math.ceil(rowCount / (BLOCK_ROWS * blocksPerMorsel));
}

export const scanSource = portable("scan", (plan: ScanPlan, thread): Source => {
  const segmentScratch = thread.scratch("scan");
  const batchScratch = thread.scratch("scan");
  const work = thread.scratch("scan");
  let segmentIndex = 0;
  let firstMorsel = 0;
  let current: SegmentReader | undefined;

  function readerOf(morsel: number): SegmentReader {
    while (morsel >= firstMorsel + morselsIn(plan.segments[segmentIndex], plan.blocksPerMorsel)) {
      firstMorsel += morselsIn(plan.segments[segmentIndex++], plan.blocksPerMorsel);
      current = undefined;
      segmentScratch.reset();
    }
    current ??= new SegmentReader(plan, segmentIndex, segmentScratch);
    return current;
  }

  return function* (morsel): Iterable<Batch> {
    const reader = readerOf(morsel);
    let index = (morsel - firstMorsel) * plan.blocksPerMorsel;
    const end = Math.min(index + plan.blocksPerMorsel, Math.ceil(plan.segments[segmentIndex].rowCount / BLOCK_ROWS));
    while (index < end) {
      batchScratch.reset();
      const pieces: Piece[] = [];
      let rowCount = 0;
      while (index < end && rowCount < BATCH_ROWS_MIN) {
        const piece = reader.select(index++, batchScratch, work);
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
