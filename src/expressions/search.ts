// Finds values in a dictionary by hash.
import { type Dictionary, type Pointer, VALUE_BYTES } from "../columns/vector.ts";
import { kernels } from "../memory/arena.ts";
import { Scratch } from "../memory/scratch.ts";
import type { Extent } from "./masks.ts";

/** A hash table from each value's hash to its code plus one. */
export type SearchableDictionary = Dictionary & Readonly<{ slots: Pointer; slotBits: number }>;

export function makeSearchable(dictionary: Dictionary, lasting: Scratch): SearchableDictionary {
  const { views, count } = dictionary;
  const slotBits = Math.ceil(Math.log2(Math.max(2 * count, 16)));
  const slots = lasting.filled(8 * 2 ** slotBits, 0);
  const work = new Scratch(lasting.budget);
  const [numbers, found, added] = [0, 1, 2].map(() => work.allocate(8 * count));
  kernels.rows.sequence(1, 1, count, numbers);
  const hashes = hashesOf(views, { rowCount: count, scratch: work });
  kernels.aggregate.findHashed(slots, slotBits, 0, hashes, count, 0, numbers, 0, 0, found, added);
  work.release();
  return { ...dictionary, slots, slotBits };
}

/** The i64 code of each view, or for one that the dictionary lacks the code after its last. */
export function findCodes(dictionary: SearchableDictionary, views: Pointer, extent: Extent): Pointer {
  const { rowCount, scratch } = extent;
  const guesses = scratch.allocate(4 * rowCount);
  kernels.join.findHashed(dictionary.slots, dictionary.slotBits, hashesOf(views, extent), rowCount, guesses);
  const codes = scratch.filled(VALUE_BYTES.integer * (rowCount + 1), 0);
  kernels.expression.settleCodes(dictionary.views, dictionary.count, views, guesses, rowCount, codes);
  return codes;
}

function hashesOf(views: Pointer, { rowCount, scratch }: Extent): Pointer {
  const hashes = scratch.allocate(4 * rowCount);
  kernels.hash.hashColumn(VALUE_BYTES.bytes, false, views, 0, rowCount, true, hashes);
  return hashes;
}
