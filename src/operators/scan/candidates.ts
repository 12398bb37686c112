// Asks each segment's indexes for the rows that can pass a scan's conditions, before any block is read.
import { toBytes } from "../../columns/codec.ts";
import type { Bounds, Pointer } from "../../columns/vector.ts";
import { heap } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Expression } from "../../plan/expression.ts";
import { comparisonOf } from "../../plan/indexes.ts";
import { BLOCK_ROWS, type Indexes } from "../../storage/format.ts";
import { candidateRows, countWhile, KEYS_MAX, type Lookup } from "../../storage/indexes/lookup.ts";
import { openSegment } from "../../storage/segment.ts";
import type { Block, Piece } from "./blocks.ts";
import { factorOf } from "./column-reader.ts";
import type { Condition } from "./conditions.ts";
import type { SegmentsPlan } from "./segment-reader.ts";
import { storedRange } from "./stored-range.ts";

/** Ascending u32 row numbers of one segment. The scan's tests still run on them. */
export type Candidates = Readonly<{ rows: Pointer; count: number }>;

/** An entry for each segment, which is nothing where it must be scanned. `otherTerms` have no `Condition`. */
export function findCandidates(
  { segments, columns, conditions }: SegmentsPlan,
  otherTerms: readonly Expression[],
  indexes: Indexes,
  lasting: Scratch,
): (Candidates | undefined)[] | undefined {
  if (indexes.size === 0) return undefined;
  const onIntegers = conditions.flatMap((condition) => {
    const column = columns.get(condition.field.id);
    const kinds = column && indexes.get(column.name);
    return kinds && !condition.negated
      ? [{ ...column, kinds, field: condition.field, ranges: rangesOf(condition) }]
      : [];
  });
  const onTexts = otherTerms.flatMap((term): Lookup[] => {
    const comparison = comparisonOf(term);
    if (!comparison?.isEquality) return [];
    const { id, type } = comparison.column;
    const name = columns.get(id)?.name ?? "";
    const kinds = indexes.get(name);
    if (!kinds || !["STRING", "JSON", "BYTES"].includes(type.name)) return [];
    const texts = comparison.values.flatMap((value) => (value === null ? [] : [toBytes(type, value)]));
    return [{ column: name, kinds, texts }];
  });
  if (onIntegers.length + onTexts.length === 0) return undefined;

  return segments.map(({ path }, index) => {
    const segment = openSegment(path);
    const lookups = onIntegers.map(({ name, kinds, field, ranges, codeMaps }): Lookup => {
      const encoding = segment.column(name)?.encoding ?? { kind: "integers" };
      const stored = (range: Bounds) => storedRange(range, encoding, factorOf(encoding, field), codeMaps?.[index] ?? 0);
      return { column: name, kinds, ranges: ranges.map(stored) };
    });
    const rows = candidateRows(segment, [...lookups, ...onTexts]);
    return rows && { rows: lasting.copyOf(new Uint8Array(rows.buffer)), count: rows.length };
  });
}

/** One range for each value of a short list, or else the one around them all. */
function rangesOf({ bounds, set, members }: Condition): Bounds[] {
  let keys: readonly bigint[] | undefined;
  if (members && members.count <= KEYS_MAX) {
    keys = [...new Set(heap.integers.subarray(members.values / 8, members.values / 8 + members.count))];
  } else if (set && !members) {
    keys = keysIn(set);
  }
  return keys?.map((key) => ({ min: key, max: key })) ?? [bounds];
}

/** Nothing if they are too many. */
function keysIn({ bits, bitCount, first }: NonNullable<Condition["set"]>): bigint[] | undefined {
  const words = heap.words.subarray(bits / 4, bits / 4 + Math.ceil(bitCount / 32));
  const keys: bigint[] = [];
  for (let index = 0; index < words.length; index++) {
    for (let word = words[index]; word !== 0; word &= word - 1) {
      if (keys.push(first + BigInt(32 * index + 31 - Math.clz32(word & -word))) > KEYS_MAX) return undefined;
    }
  }
  return keys;
}

/** The first block from `index` on that has a candidate, or infinity. */
export function nextBlock(candidates: Candidates, index: number): number {
  const position = countBefore(candidates, index);
  if (position === candidates.count) return Number.POSITIVE_INFINITY;
  return Math.floor(heap.words[candidates.rows / 4 + position] / BLOCK_ROWS);
}

export function candidatesIn(candidates: Candidates, block: Block, scratch: Scratch): Piece {
  const first = countBefore(candidates, block.index);
  const count = countBefore(candidates, block.index + 1) - first;
  const rows = scratch.allocate(4 * count);
  const { words } = heap;
  for (let row = 0; row < count; row++) words[rows / 4 + row] = words[candidates.rows / 4 + first + row] % BLOCK_ROWS;
  return { block, rows, count };
}

function countBefore({ rows, count }: Candidates, blockIndex: number): number {
  return countWhile(count, (position) => heap.words[rows / 4 + position] < blockIndex * BLOCK_ROWS);
}
