// Cuts stored rows into pieces that fit a core's cache and follow one another in key order, so that sorting each
// piece sorts them all and nothing is left to merge. Rows move only within their block, to lie together by piece.
import type { Pointer } from "../../columns/vector.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { type Execution, type Job, portable, type Steps } from "../operator.ts";
import { addressesOf, type RowBlock, rowCountOf } from "../rows.ts";
import { type Ordering, sortRows } from "./keys.ts";
import { skipPrefix } from "./prefix.ts";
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
  yield* execution.run(cutJob({ blocks, ordering, splitters, table, purpose }), blocks.length);
  return [true, ...splitters.startsGroup].map((startsGroup, piece) => {
    const spans = table + SPAN_BYTES * spanCount * piece;
    return { spans, spanCount, rowCount: kernels.sort.countSpanned(spans, spanCount), startsGroup };
  });
}

/** Lists in order copies of the piece's rows. Side by side, they are far quicker to read at random than in spans. */
export function sortPiece({ spans, spanCount, rowCount }: Piece, ordering: Ordering, scratch: Scratch): Pointer {
  const { layout } = ordering;
  const first = scratch.allocate(layout.rowBytes * rowCount);
  kernels.sort.joinSpans(spans, spanCount, layout.rowBytes, first);
  const rows = addressesOf({ first, rowCount }, layout, scratch);
  sortRows(ordering, rows, rowCount, scratch);
  return rows;
}

function pieceOf(blocks: readonly RowBlock[], startsGroup: boolean, memory: Scratch): Piece {
  const spans = memory.allocate(SPAN_BYTES * blocks.length);
  for (const [index, { first, rowCount }] of blocks.entries()) heap.words.set([first, rowCount], spans / 4 + 2 * index);
  return { spans, spanCount: blocks.length, rowCount: rowCountOf(blocks), startsGroup };
}

type Cut = Readonly<{
  blocks: readonly RowBlock[];
  ordering: Ordering;
  splitters: Splitters;
  /** For each piece, a span in each block. */
  table: Pointer;
  purpose: string;
}>;

const cutJob = portable("sort cut", ({ blocks, ordering, splitters, table, purpose }: Cut, thread): Job<void> => {
  const scratch = thread.scratch(purpose);
  const { entries, count, words, wordCount, firstOrdinals, prefix } = splitters;
  const { rowBytes } = ordering.layout;
  return {
    run(unit) {
      const { first, rowCount } = blocks[unit];
      scratch.reset();
      const pieces = scratch.allocate(4 * rowCount);
      skipPrefix(prefix, blocks[unit], rowBytes);
      const among = [entries, count, words, wordCount, ordering.isOneWord, scratch.filled(4 * count, 0)] as const;
      kernels.sort.findPieces(first, rowBytes, rowCount, firstOrdinals[unit], ...among, pieces);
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
