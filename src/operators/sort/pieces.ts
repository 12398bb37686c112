// Cuts stored rows into pieces that fit a core's cache and follow one another in key order, so that sorting each
// piece sorts them all and nothing is left to merge. Rows move only within their block, to lie together by piece.
import type { Pointer } from "../../columns/vector.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { type Execution, type Job, portable, type Steps } from "../operator.ts";
import { type RowBlock, rowCountOf } from "../rows.ts";
import { type Ordering, sortRows } from "./keys.ts";
import { chooseSplitters, type Splitters } from "./splitters.ts";

export type Piece = Readonly<{
  /** See `asm/sort/pieces.ts`. */
  spans: Pointer;
  spanCount: number;
  rowCount: number;
  /** No group has rows both in this piece and in an earlier one. */
  startsGroup: boolean;
}>;

const SPAN_BYTES = 8;
const BATCHES_PER_PIECE = 4;
const PIECE_COUNT_MAX = 1024;

/** Some pieces may be empty. */
export function* cutIntoPieces(
  blocks: readonly RowBlock[],
  ordering: Ordering,
  purpose: string,
  execution: Execution,
): Steps<Piece[]> {
  const memory = execution.lasting(purpose);
  const pieceRows = BATCHES_PER_PIECE * execution.settings.batchRowsMax;
  const piecesWanted = Math.min(Math.ceil(rowCountOf(blocks) / pieceRows), PIECE_COUNT_MAX);
  if (piecesWanted <= 1) return [pieceOf(blocks, true, memory)];
  if (ordering.words.length === 0) return blocks.map((block, index) => pieceOf([block], index === 0, memory));

  const splitters = chooseSplitters(blocks, ordering, piecesWanted, memory);
  const spanCount = blocks.length;
  const table = memory.allocate(SPAN_BYTES * spanCount * (splitters.count + 1));
  const { rowBytes } = ordering.layout;
  yield* execution.run(cutJob({ blocks, rowBytes, splitters, table, purpose }), blocks.length);
  return [true, ...splitters.startsGroup].map((startsGroup, piece) => {
    const spans = table + SPAN_BYTES * spanCount * piece;
    return { spans, spanCount, rowCount: kernels.sort.countSpanned(spans, spanCount), startsGroup };
  });
}

/** Lists the piece's rows in order at `rows`. */
export function sortPiece(piece: Piece, ordering: Ordering, rows: Pointer, scratch: Scratch): void {
  kernels.sort.listSpanned(piece.spans, piece.spanCount, ordering.layout.rowBytes, rows);
  sortRows(ordering, rows, piece.rowCount, scratch);
}

function pieceOf(blocks: readonly RowBlock[], startsGroup: boolean, memory: Scratch): Piece {
  const spans = memory.allocate(SPAN_BYTES * blocks.length);
  for (const [index, { first, rowCount }] of blocks.entries()) heap.words.set([first, rowCount], spans / 4 + 2 * index);
  return { spans, spanCount: blocks.length, rowCount: rowCountOf(blocks), startsGroup };
}

type Cut = Readonly<{
  blocks: readonly RowBlock[];
  rowBytes: number;
  splitters: Splitters;
  /** For each piece, a span in each block. */
  table: Pointer;
  purpose: string;
}>;

const cutJob = portable("sort cut", ({ blocks, rowBytes, splitters, table, purpose }: Cut, thread): Job<void> => {
  const scratch = thread.scratch(purpose);
  const { entries, count, words, wordCount, firstOrdinals } = splitters;
  return {
    run(unit) {
      const { first, rowCount } = blocks[unit];
      scratch.reset();
      const pieces = scratch.allocate(4 * rowCount);
      kernels.sort.findPieces(first, rowBytes, rowCount, firstOrdinals[unit], entries, count, words, wordCount, pieces);
      const rows = scratch.allocate(4 * rowCount);
      const counts = scratch.filled(4 * (count + 1), 0);
      const spans = table + SPAN_BYTES * unit;
      const stride = SPAN_BYTES * blocks.length;
      kernels.sort.listByPiece(first, rowBytes, rowCount, pieces, count + 1, counts, spans, stride, rows);
      const copy = scratch.allocate(rowBytes * rowCount);
      kernels.sort.copyRows(rows, rowBytes, rowCount, copy);
      heap.bytes.copyWithin(first, copy, copy + rowBytes * rowCount);
    },
    finish() {},
  };
});
