// Reads a text file in chunks of whole records, and shares it out among threads.
import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { SoleraError } from "../../errors/errors.ts";
import { SEGMENT_ROWS } from "../../storage/writer.ts";
import { badRow, type Piece, type Source } from "./format.ts";

/** Small enough to stay in the cache while it is read a column at a time. */
const CHUNK_BYTES = 2 ** 18;
const RECORD_BYTES_MAX = 2 ** 26;
/** Less than this is not worth a thread and a segment of its own. */
const PIECE_BYTES_MIN = 2 ** 23;
const BYTE_ORDER_MARK = Buffer.from("\ufeff");

/** Of the whole records at the start of some bytes. */
export type Extent = Readonly<{ byteLength: number; rowCount: number }>;

/** With `isLast`, the end of `bytes` ends a record too. */
export type Measure<Found extends Extent> = (bytes: Buffer, isLast: boolean, firstRow: number) => Found;

export function readBytes(source: Source, start: number, byteLength: number): Buffer {
  const bytes = Buffer.alloc(byteLength);
  return bytes.subarray(0, readInto(bytes, source, start));
}

function readInto(target: Buffer, source: Source, start: number): number {
  const descriptor = openSync(source.path, "r");
  try {
    return readSync(descriptor, target, 0, target.length, start);
  } finally {
    closeSync(descriptor);
  }
}

/** Where the text begins, after any byte order mark. */
export function textStart(source: Source): number {
  return readBytes(source, 0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
}

/** The whole file, in chunks that do not cut a UTF-8 character. */
export function allChunks(source: Source, start = 0): Iterable<Readonly<{ bytes: Buffer; start: number }>> {
  return chunksOf(source, { start, end: source.byteLength, firstRow: 1 }, (bytes, isLast) => {
    const isContinuation = (position: number) => bytes[position] >> 6 === 0b10;
    let byteLength = isLast ? bytes.length : bytes.length - 1;
    while (!isLast && bytes.length - byteLength < 4 && isContinuation(byteLength)) byteLength--;
    return { byteLength, rowCount: 0 };
  });
}

/** The first that is not UTF-8. */
export function firstForeignChunk(source: Source): Buffer | undefined {
  for (const { bytes } of allChunks(source)) {
    if (!isUtf8(bytes)) return bytes;
  }
  return undefined;
}

/** Each chunk's bytes are overwritten by the next. */
export function* chunksOf<Found extends Extent>(
  source: Source,
  piece: Piece,
  measure: Measure<Found>,
): Generator<Readonly<{ bytes: Buffer; start: number; firstRow: number; found: Found }>> {
  let buffer = Buffer.alloc(Math.min(CHUNK_BYTES, piece.end - piece.start));
  let { start, firstRow } = piece;
  while (start < piece.end) {
    const bytes = buffer.subarray(0, piece.end - start);
    if (readInto(bytes, source, start) < bytes.length) {
      throw new SoleraError("badInput", `${source.name} became shorter while it was being read.`);
    }
    const found = measure(bytes, start + bytes.length === piece.end, firstRow);
    if (found.byteLength > 0) {
      yield { bytes: bytes.subarray(0, found.byteLength), start, firstRow, found };
      start += found.byteLength;
      firstRow += found.rowCount;
    } else if (buffer.length < RECORD_BYTES_MAX) {
      buffer = Buffer.alloc(2 * buffer.length);
    } else {
      throw badRow(source, firstRow, "the row is longer than 64 MiB, or has a quote or bracket that is never closed");
    }
  }
}

/** Cuts `whole` between records: into a piece for each segment, and so that every thread has as many. */
export function piecesOf(source: Source, whole: Piece, measure: Measure<Extent>, threadCount: number): Piece[] {
  const byteLength = whole.end - whole.start;
  if (threadsWorth(byteLength, threadCount) === 1) return [whole];
  const chunks: Piece[] = [];
  let rowCount = 0;
  for (const { bytes, start, firstRow, found } of chunksOf(source, whole, measure)) {
    chunks.push({ start, end: start + bytes.length, firstRow });
    rowCount += found.rowCount;
  }
  return joinedPieces(chunks, rowCount, threadsWorth(byteLength, threadCount));
}

export function threadsWorth(byteLength: number, threadCount: number): number {
  return Math.max(1, Math.min(threadCount, Math.floor(byteLength / PIECE_BYTES_MIN)));
}

/** Joins consecutive parts into pieces of about equal row counts. */
export function joinedPieces(parts: readonly Piece[], rowCount: number, threadCount: number): Piece[] {
  if (rowCount === 0) return [...parts];
  const pieceCount = threadCount * Math.ceil(rowCount / SEGMENT_ROWS / threadCount);
  const groups = Map.groupBy(parts, ({ firstRow }) =>
    Math.min(Math.floor(((firstRow - parts[0].firstRow) * pieceCount) / rowCount), pieceCount - 1),
  );
  return [...groups.values()].map((group) => ({ ...group[0], end: group[group.length - 1].end }));
}
