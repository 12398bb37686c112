// Runtime filters on their way from the receivers of an exchange to its senders.
import { hull, sizeOf } from "../../columns/bounds.ts";
import type { KeyFilter } from "../../mailbox/protocol.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { bitmapBytes, type KeyBitmap, type RuntimeFilter } from "../runtime-filter.ts";

/** Past this, sending a bitmap to every sender would cost more than the rows that it saves. */
const BIT_COUNT_MAX = 2 ** 26;

/** One filter for each column: the one that passes the fewest keys. */
export function exportFilters(filters: readonly RuntimeFilter[]): KeyFilter[] {
  const fewestLast = filters
    .filter(({ dictionary }) => !dictionary)
    .toSorted((left, right) => right.keyCount - left.keyCount);
  return Array.from(new Map(fewestLast.map((filter) => [filter.columnId, filter])).values(), (filter) => {
    const { bitmap } = filter;
    if (!bitmap || bitmap.bitCount > BIT_COUNT_MAX) return { ...filter, bitmap: undefined };
    const bits = new Uint8Array(heap.bytes.subarray(bitmap.bits, bitmap.bits + bitmapBytes(bitmap.bitCount)));
    return { ...filter, bitmap: { ...bitmap, bits } };
  });
}

/** Filters that pass whatever any receiver could match. */
export function uniteFilters(byReceiver: readonly (readonly KeyFilter[])[], lasting: Scratch): RuntimeFilter[] {
  return [...Map.groupBy(byReceiver.flat(), (filter) => filter.columnId)].flatMap(([columnId, all]) => {
    if (all.length < byReceiver.length) return [];
    const wanting = all.filter(({ keyCount }) => keyCount > 0);
    const parts = wanting.length > 0 ? wanting : [all[0]];
    const ranges = parts.flatMap(({ bounds }) => bounds ?? []);
    const bounds = ranges.length < parts.length ? undefined : ranges.length === 1 ? ranges[0] : hull(ranges);
    const keyCount = parts.reduce((total, part) => total + part.keyCount, 0);
    return [{ columnId, bounds, keyCount, bitmap: uniteBitmaps(parts, lasting) }];
  });
}

function uniteBitmaps(parts: readonly KeyFilter[], lasting: Scratch): KeyBitmap | undefined {
  const bitmaps = parts.flatMap(({ bitmap }) =>
    bitmap?.bits.length === bitmapBytes(bitmap?.bitCount ?? 0) ? bitmap : [],
  );
  const ranges = bitmaps.flatMap(({ first, bitCount }) =>
    first === undefined ? [] : { min: first, max: first + BigInt(bitCount) - 1n },
  );
  const isHashed = ranges.length === 0;
  if (bitmaps.length < parts.length || (!isHashed && ranges.length < parts.length)) return undefined;
  const first = isHashed ? undefined : hull(ranges).min;
  const bitCount = isHashed ? Math.min(...bitmaps.map((bitmap) => bitmap.bitCount)) : sizeOf(hull(ranges));
  if (bitCount > BIT_COUNT_MAX) return undefined;
  const bits = lasting.filled(bitmapBytes(bitCount), 0);
  for (const bitmap of bitmaps) {
    // Hash bitmaps of unlike sizes meet at the smallest, by dropping low bits of the position.
    const shift = isHashed ? Math.log2(bitmap.bitCount / bitCount) : 0;
    const offset = Number((bitmap.first ?? 0n) - (first ?? 0n));
    kernels.exchange.addBits(lasting.copyOf(bitmap.bits), bitmap.bits.length / 4, shift, offset, bits, bitCount);
  }
  return { bits, bitCount, first };
}
