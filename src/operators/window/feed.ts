// Shares a window's work among threads. A piece of whole partitions is a morsel, which one thread sorts, prepares and
// reads while it is in cache. A partition of several pieces is sorted and prepared ahead, and then read piece by piece.
import { Batch } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import { type Execution, type Feed, type Job, portable, type Source, type Steps } from "../operator.ts";
import type { Piece } from "../sort/pieces.ts";
import { type Prepared, PURPOSE, prepare, Results, type WindowPlan } from "./compute.ts";
import { type Arrangement, allocateArrangement, arrange, joinPieces, type PlacedPiece } from "./stretch.ts";

/** `long` is the index of the piece's stretch among those of several pieces. */
type Morsel = PlacedPiece & Readonly<{ long?: number }>;

type LongStretch = Readonly<{ pieces: readonly PlacedPiece[]; arrangement: Arrangement }>;
type Ahead = Readonly<{ window: WindowPlan; stretches: readonly LongStretch[] }>;

export function* feedOf(window: WindowPlan, pieces: readonly Piece[], execution: Execution): Steps<Feed> {
  const all = stretchesOf(pieces);
  const stretches = all
    .filter((placed) => placed.length > 1)
    .map((placed) => {
      const rowCount = placed.reduce((total, { piece }) => total + piece.rowCount, 0);
      return { pieces: placed, arrangement: allocateArrangement(window.needs, rowCount, execution.lasting(PURPOSE)) };
    });
  const ofLong = stretches.flatMap((stretch, long) => stretch.pieces.map((placed) => ({ ...placed, long })));
  const prepared: Prepared[] = [];
  if (stretches.length > 0) {
    yield* execution.run(arrangeJob({ window, stretches }), ofLong.length);
    const results = yield* execution.run(prepareJob({ window, stretches }), stretches.length);
    for (const [long, result] of results.flat()) prepared[long] = result;
  }
  const morsels = [...all.filter((placed) => placed.length === 1).flat(), ...ofLong];
  return { source: windowSource({ window, morsels, prepared }), morselCount: morsels.length, operators: [] };
}

function stretchesOf(pieces: readonly Piece[]): PlacedPiece[][] {
  const stretches: PlacedPiece[][] = [];
  let first = 0;
  for (const piece of pieces) {
    if (piece.startsGroup) {
      stretches.push([]);
      first = 0;
    }
    if (piece.rowCount > 0) stretches[stretches.length - 1].push({ piece, first });
    first += piece.rowCount;
  }
  return stretches;
}

const arrangeJob = portable("window arrange", ({ window, stretches }: Ahead, thread): Job<void> => {
  const scratch = thread.scratch(PURPOSE);
  const units = stretches.flatMap(({ pieces, arrangement }) => pieces.map((placed) => ({ placed, arrangement })));
  return {
    run(unit) {
      scratch.reset();
      const { placed, arrangement } = units[unit];
      const sorted = arrange(placed, arrangement, window.needs, scratch);
      const { rowBytes } = window.needs.ordering.layout;
      const { spans, spanCount } = placed.piece;
      kernels.sort.refillSpans(spans, spanCount, rowBytes, sorted, arrangement.rows + 4 * placed.first);
    },
    finish() {},
  };
});

const prepareJob = portable("window prepare", ({ window, stretches }: Ahead, thread): Job<[number, Prepared][]> => {
  const memory = thread.lasting(PURPOSE);
  const results: [number, Prepared][] = [];
  return {
    *run(unit) {
      const { pieces, arrangement } = stretches[unit];
      results.push([unit, yield* prepare(window, joinPieces(pieces, arrangement, window.needs, memory), memory)]);
    },
    finish: () => results,
  };
});

type SourcePlan = Readonly<{ window: WindowPlan; morsels: readonly Morsel[]; prepared: readonly Prepared[] }>;

const windowSource = portable("window", ({ window, morsels, prepared }: SourcePlan, thread): Source => {
  const memory = thread.scratch(PURPOSE);
  const scratch = thread.scratch(PURPOSE);
  let results: Results | undefined;

  function* prepareShort(placed: PlacedPiece): Generator<Batch, Prepared> {
    const arrangement = allocateArrangement(window.needs, placed.piece.rowCount, memory);
    const rows = arrange(placed, arrangement, window.needs, memory);
    const steps = prepare(window, joinPieces([placed], { ...arrangement, rows }, window.needs, memory), memory);
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      yield Batch.of(0, scratch, []);
    }
  }

  return function* (index) {
    const morsel = morsels[index];
    const ready = morsel.long === undefined ? undefined : prepared[morsel.long];
    if (!results || results.prepared !== ready) {
      memory.reset();
      results = new Results(window, ready ?? (yield* prepareShort(morsel)), memory);
    }
    yield* results.batches(morsel.first, morsel.first + morsel.piece.rowCount, thread.batchRowsMax, scratch);
  };
});
