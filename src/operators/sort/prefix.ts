// URLs, paths and generated names mostly start alike, which leaves their first word with nothing to tell them apart.
// Once a sample shows such a prefix, the word is packed again with the bytes that come after it.
import type { Pointer } from "../../columns/vector.ts";
import { kernels } from "../../memory/arena.ts";
import { type RowBlock, slotOf } from "../rows.ts";
import type { Ordering } from "./keys.ts";

/** As `packPastPrefix` takes it. */
export type Prefix = Readonly<{ offset: number; view: Pointer; length: number; flip: bigint; right: number }>;

/** A shorter prefix leaves enough of the word. */
const LENGTH_MIN = 4;

/** The prefix of the first string key of two rows, if the first word has a part of that key. */
export function prefixBetween(low: Pointer, high: Pointer, { layout, prefixPart }: Ordering): Prefix | undefined {
  if (!prefixPart) return undefined;
  const { field, flip, right } = prefixPart;
  const { offset } = slotOf(layout, field.id);
  const length = kernels.sort.commonPrefixLength(low + offset, high + offset);
  return length < LENGTH_MIN ? undefined : { offset, view: low + offset, length, flip, right };
}

export function skipPrefix(prefix: Prefix | undefined, { first, rowCount }: RowBlock, rowBytes: number): void {
  if (!prefix) return;
  const { offset, view, length, flip, right } = prefix;
  kernels.sort.packPastPrefix(first, rowBytes, rowCount, offset, view, length, flip, right);
}
