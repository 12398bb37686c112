// Writes the rows of some segments again, as their table now wants them.
import { shapeOf } from "../columns/bounds.ts";
import { SoleraError } from "../errors/errors.ts";
import { blockValues, rowsInBlock } from "../storage/decode.ts";
import { BLOCK_ROWS, type Segment } from "../storage/format.ts";
import { forgetSegments, openSegment } from "../storage/segment.ts";
import type { SegmentWriter, WrittenSegment } from "../storage/writer.ts";
import { finishWriting, labelOf, writerFor } from "./arrangement.ts";
import { Batch, emptyRows } from "./batch.ts";
import type { Target } from "./target.ts";

/** Unless `isForced`, it writes nothing if the segments are as they should be. */
export async function rewrite(
  paths: readonly string[],
  target: Target,
  prefix: string,
  isForced: boolean,
): Promise<WrittenSegment[]> {
  try {
    const segments = paths.map((path) => openSegment(path));
    const isCurrent = (segment: Segment) =>
      segment.arrangement === labelOf(target) && missingTransforms(segment, target).length === 0;
    if (!isForced && segments.every(isCurrent)) return [];
    const writer = writerFor(target, target.folder, prefix);
    for (const segment of segments) await copyRows(segment, target, writer);
    return await finishWriting(writer, target);
  } finally {
    forgetSegments(new Set());
  }
}

/** Those of the columns that were added after the segment was written, with any steps that they need. */
function missingTransforms(segment: Segment, { fields, ingestion }: Target): Target["ingestion"]["transforms"] {
  const missing = ingestion.transforms.filter(({ column }) => !segment.column(column));
  return missing.some(({ column }) => fields.some(({ name }) => name === column)) ? missing : [];
}

async function copyRows(segment: Segment, target: Target, writer: SegmentWriter): Promise<void> {
  const ingestion = { transforms: missingTransforms(segment, target), enrichments: [], continueOnError: false };
  const computing = ingestion.transforms.length > 0 ? await import("./transforms.ts") : undefined;
  const transforms = computing && new computing.Transforms({ ...target, ingestion });
  for (let index = 0; index * BLOCK_ROWS < segment.rowCount; index++) {
    const rowCount = rowsInBlock(index, segment.rowCount);
    const batch = new Batch(emptyRows(rowCount), false);
    for (const { name, type } of target.fields) {
      const column = segment.column(name, shapeOf(type, true));
      batch.columns.set(name, column ? blockValues(column, type, index, rowCount) : new Array(rowCount).fill(null));
    }
    transforms?.apply(batch);
    // A stored row is never dropped: with continueOnError, the value that failed stays NULL.
    const [failure] = target.ingestion.continueOnError ? [] : batch.failures.values();
    if (failure)
      throw new SoleraError("badInput", `The column ${failure.column} cannot be filled: ${failure.problem}.`);
    batch.appendTo(writer, target.fields);
    writer.flushIfFull(target.bufferedBytesMax);
  }
}
