// Lists a regular expression's matches in a batch of texts, in the form that `asm/string/matches.ts` describes.
import type { RE2JS } from "re2js";
import { type Pointer, VALUE_BYTES } from "../../columns/vector.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { extentOfView } from "../../memory/values.ts";
import { bytesOfWords, type Rows } from "../loops.ts";
import { tableOf } from "./table.ts";

/** To go past one match, the first of `groups` must be 0. */
export type Search = Readonly<{ regex: RE2JS; groups: readonly number[]; passedCount?: number; countMax?: number }>;

export type Matches = Readonly<{ counts: Pointer; slots: Pointer }>;

/** On less text than this, RE2 has finished before an automaton could be built. */
export const AUTOMATON_BYTES_MIN = 2048;
const ALL_MATCHES = 2 ** 31 - 1;
const MATCHES_PER_ROW_KEPT_MAX = 32;
const NOTE_BYTES = 8;
const GROUP_BYTES = 8;

/** The texts are the first input. `constants` lasts as long as the function that this gives. */
export function matchLister(search: Search, constants: Scratch): (rows: Rows) => Matches {
  const { regex, groups, passedCount = 0, countMax = ALL_MATCHES } = search;
  let table: Pointer | undefined;
  let bytesSeen = 0;
  let matchesPerRow = 1;
  return (rows) => {
    const { count, validity, scratch } = rows;
    const texts = rows.input(0);
    const longest = kernels.string.longestText(count, texts);
    bytesSeen += count * (longest + 1);
    if (table === undefined && bytesSeen >= AUTOMATON_BYTES_MIN) {
      const bytes = tableOf(regex, groups);
      table = bytes ? constants.copyOf(bytes) : 0;
    }
    if (!table) return listByLibrary({ regex, groups, passedCount, countMax }, rows);

    const counts = scratch.allocate(VALUE_BYTES.integer * count);
    const trail = scratch.allocate(groups.length > 0 ? NOTE_BYTES * longest : 0);
    for (; ; matchesPerRow *= 2) {
      const byteLength = GROUP_BYTES * groups.length * (matchesPerRow * count + 1);
      const slots = scratch.allocate(byteLength);
      const limits = [passedCount, countMax, trail, slots, slots + byteLength] as const;
      if (kernels.string.listMatches(count, counts, texts, validity, table, ...limits)) {
        // One long text must not make every later batch ask for as much.
        matchesPerRow = Math.min(matchesPerRow, MATCHES_PER_ROW_KEPT_MAX);
        return { counts, slots };
      }
    }
  };
}

function listByLibrary({ regex, groups, passedCount, countMax }: Required<Search>, rows: Rows): Matches {
  const counts = rows.scratch.filled(VALUE_BYTES.integer * rows.count, 0);
  const texts = rows.input(0);
  const slots: number[] = [];
  for (let row = 0; row < rows.count; row++) {
    if (rows.validity !== 0 && heap.bytes[rows.validity + row] === 0) continue;
    const [start, end] = extentOfView(texts + VALUE_BYTES.bytes * row);
    const matcher = regex.matcher(heap.bytes.subarray(start, end));
    const addressOf = (offset: number) => (offset < 0 ? 0 : start + offset);
    let count = -passedCount;
    while (count < countMax && matcher.find()) {
      if (++count <= 0) continue;
      for (const group of groups) slots.push(addressOf(matcher.start(group)), addressOf(matcher.end(group)));
    }
    heap.integers[counts / 8 + row] = BigInt(Math.max(count, 0));
  }
  return { counts, slots: rows.scratch.copyOf(bytesOfWords(slots)) };
}
