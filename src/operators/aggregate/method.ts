// How an aggregation finds each row's group.
import type { Field } from "../../expressions/batch.ts";
import type { RuntimeFilter } from "../runtime-filter.ts";
import { placeCountOf } from "./digits.ts";

/** By an array of the groups' states, an array of their addresses, or a hash table. */
export type Method = "inline" | "direct" | "hashed";

const ARRAY_BYTES_ALWAYS_ALLOWED = 2 ** 14;
const CACHED_BYTES = 2 ** 20;
const ARRAY_BYTES_MAX = 2 ** 27;
/** Clearing and merging this much of an array costs about what the array saves on a row. */
const INLINE_BYTES_PER_ROW = 4;
const DIRECT_BYTES_PER_ROW = 8;

type Expected = Readonly<{ rowCount: number; groupCount: number }>;

/** The optimizer's estimates know nothing of a join above that has left only a few of a key's values. */
export function afterFilters(expected: Expected, keys: readonly Field[], filters: readonly RuntimeFilter[]): Expected {
  const shares = filters.flatMap(({ columnId, keyCount }) => {
    const key = keys.find(({ id }) => id === columnId);
    return key ? [keyCount / Math.max(placeCountOf([key]), 1)] : [];
  });
  const share = Math.min(1, ...shares);
  return { rowCount: share * expected.rowCount, groupCount: share * expected.groupCount };
}

/**
 * Every thread has its own array, which it has to clear and merge, and which may take a quarter of its share of the
 * budget. `inlineBytes` is infinite for states that cannot be inline.
 */
export function chooseMethod(
  keys: readonly Field[],
  inlineBytes: number,
  expected: Expected,
  threadBytesMax: number,
): Method {
  const placeCount = placeCountOf(keys);
  const affordable = Math.min(threadBytesMax / 4, ARRAY_BYTES_MAX);
  const fits = (placeBytes: number, bytesPerRow: number) =>
    placeBytes * placeCount <=
    Math.max(Math.min(bytesPerRow * expected.rowCount, affordable), ARRAY_BYTES_ALWAYS_ALLOWED);
  // Outside the cache, empty places between the groups would make for more misses than an array of addresses does.
  const isCompact =
    inlineBytes * placeCount <= Math.max(CACHED_BYTES, 4 * placeCount + 2 * inlineBytes * expected.groupCount);
  if (keys.length > 0 && isCompact && fits(inlineBytes, INLINE_BYTES_PER_ROW)) return "inline";
  return fits(4, DIRECT_BYTES_PER_ROW) ? "direct" : "hashed";
}
