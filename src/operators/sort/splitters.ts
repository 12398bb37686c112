// Chooses from a sample the rows at which to cut. A cut falls between groups, unless a group is too big for a piece.
import type { Pointer } from "../../columns/vector.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { addressesOf, type RowBlock, rowCountOf } from "../rows.ts";
import { type Ordering, sortRows, WORD_MAX } from "./keys.ts";
import { type Prefix, prefixBetween, skipPrefix } from "./prefix.ts";

/** As `findPieces` takes them. A row's ordinal is its number when the blocks are taken in order. */
export type Splitters = Readonly<{
  entries: Pointer;
  count: number;
  words: Pointer;
  wordCount: number;
  startsGroup: readonly boolean[];
  /** Of each block's first row. */
  firstOrdinals: readonly number[];
  /** The splitters have skipped it, and so must the rows that are compared with them. */
  prefix: Prefix | undefined;
}>;

type Sample = Readonly<{ row: Pointer; ordinal: number }>;
type Splitter = Sample & Readonly<{ startsGroup: boolean }>;

const SAMPLES_PER_PIECE = 16;
const ODD_SHARE = 1 / 8;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export function chooseSplitters(
  blocks: readonly RowBlock[],
  ordering: Ordering,
  piecesWanted: number,
  memory: Scratch,
): Splitters {
  const firstOrdinals = [0];
  for (const [index, block] of blocks.entries()) firstOrdinals.push(firstOrdinals[index] + block.rowCount);
  const samples = sortedSamples(blocks, firstOrdinals, ordering, SAMPLES_PER_PIECE * piecesWanted, memory);
  // A few odd strings at either end should not hide what the others share.
  const odd = Math.floor(samples.length * ODD_SHARE);
  const prefix = prefixBetween(samples[odd].row, samples[samples.length - 1 - odd].row, ordering);
  const splitters = splittersAmong(samples, ordering);
  for (const { row } of splitters) skipPrefix(prefix, { first: row, rowCount: 1 }, ordering.layout.rowBytes);
  return { ...writeSplitters(splitters, ordering, memory), firstOrdinals, prefix };
}

/** Copies of rows, since the rows themselves are about to move. */
function sortedSamples(
  blocks: readonly RowBlock[],
  firstOrdinals: readonly number[],
  ordering: Ordering,
  count: number,
  memory: Scratch,
): Sample[] {
  const { rowBytes } = ordering.layout;
  const spacing = rowCountOf(blocks) / count;
  // Uneven steps keep the sample from falling in with a period of the data.
  const ordinals = Array.from({ length: count }, (_, index) => {
    return Math.floor((index + ((index * GOLDEN_RATIO) % 1)) * spacing);
  });
  const originals = memory.allocate(4 * count);
  let block = 0;
  for (const [index, ordinal] of ordinals.entries()) {
    while (ordinal >= firstOrdinals[block + 1]) block++;
    heap.words[originals / 4 + index] = blocks[block].first + (ordinal - firstOrdinals[block]) * rowBytes;
  }
  const first = memory.allocate(count * rowBytes);
  kernels.sort.copyRows(originals, rowBytes, count, first);
  const rows = addressesOf({ first, rowCount: count }, ordering.layout, memory);
  sortRows(ordering, rows, count, memory);
  return ordinals.map((_, index) => {
    const row = heap.words[rows / 4 + index];
    return { row, ordinal: ordinals[(row - first) / rowBytes] };
  });
}

function splittersAmong(samples: readonly Sample[], { groupSteps }: Ordering): Splitter[] {
  const splitters: Splitter[] = [];
  let pieceStart = 0;
  for (let start = 0, end = 1; start < samples.length; start = end++) {
    while (end < samples.length && !kernels.sort.rowsDiffer(groupSteps, samples[start].row, samples[end].row)) end++;
    if (start > 0 && end - pieceStart > SAMPLES_PER_PIECE) {
      splitters.push({ row: samples[start].row, ordinal: 0, startsGroup: true });
      pieceStart = start;
    }
    // A group that is cut costs more to work on, so one that is a little too big stays whole.
    if (end - start < 2 * SAMPLES_PER_PIECE) continue;
    for (let index = start + SAMPLES_PER_PIECE; index < end; index += SAMPLES_PER_PIECE) {
      splitters.push({ ...samples[index], startsGroup: false });
    }
  }
  return splitters;
}

function writeSplitters(
  splitters: readonly Splitter[],
  { steps, groupSteps, groupMask }: Ordering,
  memory: Scratch,
): Omit<Splitters, "firstOrdinals" | "prefix"> {
  const count = splitters.length;
  const wordCount = 2 ** (32 - Math.clz32(count));
  const words = memory.filled(8 * wordCount, 0xff);
  const entries = memory.allocate(16 * count);
  let nextGreater = count;
  for (let index = count - 1; index >= 0; index--) {
    const { row, ordinal, startsGroup } = splitters[index];
    heap.integers[words / 8 + index] = heap.bytes.readBigUInt64LE(row) & (startsGroup ? groupMask : WORD_MAX);
    if (heap.integers[words / 8 + index] !== heap.integers[words / 8 + index + 1]) nextGreater = index + 1;
    heap.words.set([row, startsGroup ? groupSteps : steps, ordinal, nextGreater], entries / 4 + 4 * index);
  }
  return { entries, count, words, wordCount, startsGroup: splitters.map((splitter) => splitter.startsGroup) };
}
