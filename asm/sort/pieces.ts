// Cuts rows into pieces that follow one another in key order. A piece is a list of spans of adjacent rows,
// each a u32 address and a u32 count.
import { get, put } from "../common/vector";
import { copyBytes } from "../common/view";
import { compareRows } from "./steps";

/** A splitter is four u32s: its row, its steps, its ordinal, and the next splitter with a greater first word. */
const SPLITTER_BYTES: usize = 16;
const SPAN_BYTES: usize = 8;

/** Rows with equal keys are told apart by their ordinals, so no key is too common to be split. */
// @inline
function pieceAmongTies(splitters: usize, low: usize, row: usize, ordinal: u32): usize {
  let high = <usize>load<u32>(splitters + low * SPLITTER_BYTES, 12);
  while (low < high) {
    const middle = (low + high) >>> 1;
    const splitter = splitters + middle * SPLITTER_BYTES;
    const order = compareRows(load<u32>(splitter, 4), row, load<u32>(splitter));
    if (order > 0 || (order === 0 && ordinal >= load<u32>(splitter, 8))) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Writes the piece of each of some adjacent rows. `words` has the first word of each splitter,
 * and is padded with the largest word to a power of two, `wordCount`, that exceeds `splitterCount`.
 * `isOneWord` says that the keys have no more to them, and `settled` has a zero u32 for each splitter.
 */
export function findPieces(
  first: usize,
  rowBytes: usize,
  count: usize,
  firstOrdinal: u32,
  splitters: usize,
  splitterCount: usize,
  words: usize,
  wordCount: usize,
  isOneWord: bool,
  settled: usize,
  pieces: usize,
): void {
  // Four searches at once hide each other's waits for memory. The last row stands in for those past the end.
  const last = first + (count - 1) * rowBytes;
  for (let index: usize = 0; index < count; index += 4) {
    const row = first + index * rowBytes;
    const wordA = load<u64>(row);
    const wordB = load<u64>(row + min(rowBytes, last - row));
    const wordC = load<u64>(row + min(rowBytes * 2, last - row));
    const wordD = load<u64>(row + min(rowBytes * 3, last - row));
    const before = words - 8;
    let placeA = before;
    let placeB = before;
    let placeC = before;
    let placeD = before;
    for (let half = wordCount * 4; half >= 8; half >>>= 1) {
      placeA = advance(placeA, half, wordA);
      placeB = advance(placeB, half, wordB);
      placeC = advance(placeC, half, wordC);
      placeD = advance(placeD, half, wordD);
    }
    put<u32>(pieces, index, (placeA - before) >>> 3);
    put<u32>(pieces, index + 1, (placeB - before) >>> 3);
    put<u32>(pieces, index + 2, (placeC - before) >>> 3);
    put<u32>(pieces, index + 3, (placeD - before) >>> 3);
  }
  for (let index: usize = 0; index < count; index++) {
    const row = first + index * rowBytes;
    const piece = <usize>get<u32>(pieces, index);
    if (get<u64>(words, piece) !== load<u64>(row) || piece === splitterCount) continue;
    // When a word settles the key, all of a block's rows with that key can go to the piece of its first.
    const known = get<u32>(settled, piece);
    const found = known !== 0 ? known - 1 : <u32>pieceAmongTies(splitters, piece, row, firstOrdinal + <u32>index);
    if (isOneWord) put<u32>(settled, piece, found + 1);
    put<u32>(pieces, index, found);
  }
}

// @inline
function advance(place: usize, distance: usize, word: u64): usize {
  const further = place + distance;
  return select<usize>(further, place, load<u64>(further) < word);
}

/**
 * Lists adjacent rows by piece, and writes the span that each piece will have once the rows are moved into that
 * order. One piece's span is `spanStride` bytes from the next one's. `counts` has a zero u32 for each piece.
 */
export function listByPiece(
  first: usize,
  rowBytes: usize,
  count: usize,
  pieces: usize,
  pieceCount: usize,
  counts: usize,
  spans: usize,
  spanStride: usize,
  rows: usize,
): void {
  for (let index: usize = 0; index < count; index++) {
    const piece = get<u32>(pieces, index);
    put<u32>(counts, piece, get<u32>(counts, piece) + 1);
  }
  let next: u32 = 0;
  for (let piece: usize = 0; piece < pieceCount; piece++) {
    const pieceRows = get<u32>(counts, piece);
    store<u32>(spans + piece * spanStride, first + next * rowBytes);
    store<u32>(spans + piece * spanStride, pieceRows, 4);
    put<u32>(counts, piece, next);
    next += pieceRows;
  }
  for (let index: usize = 0; index < count; index++) {
    const piece = get<u32>(pieces, index);
    const place = get<u32>(counts, piece);
    put<u32>(counts, piece, place + 1);
    put<u32>(rows, place, first + index * rowBytes);
  }
}

/** Copies the listed rows to lie side by side. */
export function copyRows(rows: usize, rowBytes: usize, count: usize, target: usize): void {
  for (let index: usize = 0; index < count; index++) {
    copyBytes(target + index * rowBytes, get<u32>(rows, index), rowBytes);
  }
}

export function countSpanned(spans: usize, spanCount: usize): u32 {
  let total: u32 = 0;
  for (let span: usize = 0; span < spanCount; span++) total += load<u32>(spans + span * SPAN_BYTES, 4);
  return total;
}

/** Copies the spans' rows to lie side by side. */
export function joinSpans(spans: usize, spanCount: usize, rowBytes: usize, target: usize): void {
  for (let span = spans; span < spans + spanCount * SPAN_BYTES; span += SPAN_BYTES) {
    const byteLength = rowBytes * load<u32>(span, 4);
    copyBytes(target, load<u32>(span), byteLength);
    target += byteLength;
  }
}

/** Fills the spans with copies of the listed rows, and lists those instead. Other threads own the bytes around. */
export function refillSpans(spans: usize, spanCount: usize, rowBytes: usize, rows: usize, copies: usize): void {
  for (let span = spans; span < spans + spanCount * SPAN_BYTES; span += SPAN_BYTES) {
    const end = <usize>load<u32>(span) + rowBytes * load<u32>(span, 4);
    for (let copy = <usize>load<u32>(span); copy < end; copy += rowBytes, rows += 4, copies += 4) {
      if (copy + rowBytes + 16 <= end) copyBytes(copy, load<u32>(rows), rowBytes);
      else memory.copy(copy, load<u32>(rows), rowBytes);
      store<usize>(copies, copy);
    }
  }
}
