// A stretch is some whole partitions in sorted order: the unit over which window functions are computed.
// It is one piece of the sort, unless a partition is too big for a piece.
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { type Field, Selection } from "../../expressions/batch.ts";
import type { Extent } from "../../expressions/masks.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { ColumnId } from "../../plan/expression.ts";
import { slotOf } from "../rows.ts";
import type { Ordering } from "../sort/keys.ts";
import { type Piece, sortPiece } from "../sort/pieces.ts";

/** What the calls need of every stretch. */
export type Needs = Readonly<{ ordering: Ordering; columns: readonly Field[]; peers: boolean }>;

/** A stretch while its pieces are being sorted into it. The changes are masks of the rows that start a run. */
export type Arrangement = Readonly<{
  rowCount: number;
  rows: Pointer;
  columns: ReadonlyMap<ColumnId, Vector>;
  partitionChanges: Pointer;
  peerChanges: Pointer;
}>;

/** See `asm/window/runs.ts`. */
export type Runs = Readonly<{ numbers: Pointer; starts: Pointer; count: number }>;

export type Stretch = Pick<Arrangement, "rowCount" | "rows" | "columns"> & Readonly<{ partitions: Runs; peers: Runs }>;

/** A piece, and the position in its stretch of its first row. */
export type PlacedPiece = Readonly<{ piece: Piece; first: number }>;

const NO_RUNS: Runs = { numbers: 0, starts: 0, count: 0 };

export function allocateArrangement(needs: Needs, rowCount: number, memory: Scratch): Arrangement {
  const vectorFor = ({ kind, nullable }: Field): Vector => ({
    values: memory.allocate(VALUE_BYTES[kind] * rowCount),
    validity: nullable ? memory.allocate(rowCount) : 0,
  });
  return {
    rowCount,
    rows: memory.allocate(4 * rowCount),
    columns: new Map(needs.columns.map((field) => [field.id, vectorFor(field)])),
    partitionChanges: memory.allocate(rowCount),
    peerChanges: needs.peers ? memory.allocate(rowCount) : 0,
  };
}

/** Sorts a piece, and takes from its rows all that the calls need while they are in cache. Lists copies in `scratch`. */
export function arrange({ piece, first }: PlacedPiece, into: Arrangement, needs: Needs, scratch: Scratch): Pointer {
  const { ordering } = needs;
  const { rowCount } = piece;
  const rows = sortPiece(piece, ordering, scratch);
  kernels.sort.markChanges(ordering.groupSteps, rows, rowCount, into.partitionChanges + first);
  if (needs.peers) kernels.sort.markChanges(ordering.steps, rows, rowCount, into.peerChanges + first);
  for (const field of needs.columns) {
    const { width, offset, validityOffset } = slotOf(ordering.layout, field.id);
    const { values, validity } = columnOf(into, field);
    kernels.rows.readSlot(width, rows, offset, rowCount, values + VALUE_BYTES[field.kind] * first);
    if (validity !== 0) kernels.rows.readSlot(1, rows, validityOffset, rowCount, validity + first);
  }
  return rows;
}

/** Once every piece is in place. */
export function joinPieces(
  pieces: readonly PlacedPiece[],
  { partitionChanges, peerChanges, ...arranged }: Arrangement,
  { ordering, peers }: Needs,
  scratch: Scratch,
): Stretch {
  const runsBy = (steps: Pointer, changes: Pointer) => {
    for (const { first } of pieces.slice(1)) {
      const index = arranged.rows / 4 + first;
      heap.bytes[changes + first] = Number(kernels.sort.rowsDiffer(steps, heap.words[index - 1], heap.words[index]));
    }
    return runsOf(changes, { rowCount: arranged.rowCount, scratch });
  };
  return {
    ...arranged,
    partitions: runsBy(ordering.groupSteps, partitionChanges),
    peers: peers ? runsBy(ordering.steps, peerChanges) : NO_RUNS,
  };
}

export function runsOf(changes: Pointer, { rowCount, scratch }: Extent): Runs {
  const numbers = scratch.allocate(4 * rowCount);
  kernels.window.numberRuns(changes, rowCount, numbers);
  const count = heap.words[numbers / 4 + rowCount - 1] + 1;
  const starts = scratch.allocate(4 * (count + 1));
  kernels.filter.listSet(changes, rowCount, 0, starts);
  heap.words[starts / 4 + count] = rowCount;
  return { numbers, starts, count };
}

/** Picks for each of some rows the result of its run. */
export function byRun({ numbers }: Runs, first: number, { rowCount, scratch }: Extent): Selection {
  return new Selection(numbers + 4 * first, rowCount, scratch);
}

export function columnOf({ columns }: Pick<Stretch, "columns">, field: Field): Vector {
  return columns.get(field.id) as Vector;
}
