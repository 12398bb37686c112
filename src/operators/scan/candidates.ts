// Asks each segment's indexes for the rows that can pass a scan's conditions, before any block is read.
import { orderedBits } from "../../columns/bounds.ts";
import { toBytes } from "../../columns/codec.ts";
import { kindOf } from "../../columns/types.ts";
import type { Bounds, Pointer } from "../../columns/vector.ts";
import { heap } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Column, Expression } from "../../plan/expression.ts";
import { comparisonOf } from "../../plan/indexes.ts";
import type { Indexes } from "../../storage/format.ts";
import { candidateRows, KEYS_MAX, type Lookup } from "../../storage/indexes/lookup.ts";
import { openSegment } from "../../storage/segment.ts";
import type { Condition } from "./conditions.ts";
import type { SegmentsPlan } from "./segment-reader.ts";
import { factorOf, storedRange } from "./stored-range.ts";

/** Ascending u32 row numbers of one segment. The scan's tests still run on them. */
export type Candidates = Readonly<{ rows: Pointer; count: number }>;

/** A `Lookup` before it is restated for one segment. */
type Ask = Readonly<{ column: Pick<Column, "id" | "type"> }> &
  (Readonly<{ ranges: readonly Bounds[] }> | Readonly<{ texts: readonly Uint8Array[] }>);

/** An entry for each segment, which is nothing where it must be scanned. `otherTerms` have no `Condition`. */
export function findCandidates(
  { segments, columns, conditions }: SegmentsPlan,
  otherTerms: readonly Expression[],
  indexes: Indexes,
  lasting: Scratch,
): (Candidates | undefined)[] | undefined {
  if (indexes.size === 0) return undefined;
  const asks = [
    ...conditions.flatMap((condition): Ask[] => {
      const { field, negated } = condition;
      const isIndexed = indexes.has(columns.get(field.id)?.name ?? "");
      return isIndexed && !negated ? [{ column: field, ranges: rangesOf(condition) }] : [];
    }),
    ...otherTerms.flatMap((term) => askOf(term) ?? []),
  ].flatMap((ask) => {
    const scanned = columns.get(ask.column.id);
    const kinds = scanned && indexes.get(scanned.name);
    return kinds ? [{ ask, kinds, ...scanned }] : [];
  });
  if (asks.length === 0) return undefined;

  return segments.map(({ path, rowCount }, index) => {
    const segment = openSegment(path, rowCount);
    const lookups = asks.map(({ ask, name, kinds, codeMaps, stored }): Lookup => {
      if ("texts" in ask) return { column: name, kinds, texts: ask.texts };
      const encoding = segment.column(name, stored)?.encoding ?? { kind: "integers" };
      const factor = factorOf(encoding, ask.column.type);
      const ranges = ask.ranges.map((range) => storedRange(range, encoding, factor, codeMaps?.[index] ?? 0));
      return { column: name, kinds, ranges };
    });
    const rows = candidateRows(segment, lookups);
    return rows && { rows: lasting.copyOf(new Uint8Array(rows.buffer)), count: rows.length };
  });
}

/** For the equalities that the blocks cannot test: on text with no merged dictionary, and lists of doubles. */
function askOf(term: Expression): Ask | undefined {
  const comparison = comparisonOf(term);
  if (!comparison?.isEquality || comparison.values.length > KEYS_MAX) return undefined;
  const { column } = comparison;
  const values = comparison.values.filter((value) => value !== null);
  if (kindOf(column.type) === "double")
    return { column, ranges: pointsAt(values.map((value) => orderedBits(Number(value)))) };
  const isText = ["STRING", "JSON", "BYTES"].includes(column.type.name);
  return isText ? { column, texts: values.map((value) => toBytes(column.type, value)) } : undefined;
}

function pointsAt(keys: Iterable<bigint>): Bounds[] {
  return Array.from(new Set(keys), (key) => ({ min: key, max: key }));
}

/** One range for each value of a short list, or else the one around them all. */
function rangesOf({ bounds, set, members }: Condition): Bounds[] {
  const listed = members && heap.integers.subarray(members.values / 8, members.values / 8 + members.count);
  const keys = listed ?? (set && keysIn(set));
  return keys && keys.length <= KEYS_MAX ? pointsAt(keys) : [bounds];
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
