// Merges a column's segment dictionaries into one, so that the rest of a query sees one sorted set of codes.
// A merged dictionary stays in the arena while the table keeps its segments and there is room.

import type { ColumnSnapshot, SegmentSnapshot, TableSnapshot } from "../../catalog/snapshot.ts";
import { shapeOf } from "../../columns/bounds.ts";
import { type Dictionary, type Pointer, VALUE_BYTES } from "../../columns/vector.ts";
import { assert } from "../../errors/errors.ts";
import { encode, takeOwnership } from "../../expressions/dictionary.ts";
import { makeSearchable, type SearchableDictionary } from "../../expressions/search.ts";
import { heap, kernels, pages } from "../../memory/arena.ts";
import { openBudget } from "../../memory/budget.ts";
import { nodeMemory } from "../../memory/node-memory.ts";
import type { Owner, PageTable } from "../../memory/pages.ts";
import { Scratch } from "../../memory/scratch.ts";
import type { StoredColumn } from "../../storage/format.ts";
import { openSegment } from "../../storage/segment.ts";
import type { Execution } from "../operator.ts";

/** `codeMaps` gives, for each segment, the merged i64 code of each of its own. It is 0 where they are the same. */
export type MergedDictionary = Readonly<{ dictionary: Dictionary; codeMaps: readonly Pointer[] }>;

/** Past these, merging would hold up the first query for too long, and the column is scanned as plain values. */
const ENTRIES_MAX = 2 ** 22;
const STORED_BYTES_MAX = 2 ** 27;
const CACHE_BYTES_MAX = 2 ** 28;

type Entry = {
  key: string;
  dictionary: Dictionary;
  codeMaps: ReadonlyMap<string, Pointer>;
  owner: Owner;
  users: number;
  /** Where its memory comes from. */
  lasting: Scratch;
  searchable?: SearchableDictionary;
};

/** For each arena, with the least recently used first. */
const caches = new WeakMap<PageTable, Set<Entry>>();

export function mergedDictionary(
  table: TableSnapshot,
  column: ColumnSnapshot,
  execution: Execution,
): MergedDictionary | undefined {
  if ((column.statistics.dictionaryEntries ?? Number.POSITIVE_INFINITY) > ENTRIES_MAX) return undefined;
  const cache = caches.getOrInsertComputed(pages, () => new Set());
  const key = `${table.name.length} ${table.name}${column.name}`;
  // Merging all that the node holds serves every query, whichever of those segments it is routed to.
  const held = execution.held.tables.get(table.name)?.segments ?? [];
  const kept = cache.values().find((known) => known.key === key && covers(known, table.segments, held));
  if (kept?.users === 0) pages.setIdle(kept.owner, false);
  const entry = kept ?? load(key, [...new Set([...held, ...table.segments].map(({ path }) => path))], column, cache);
  if (!entry) return undefined;
  entry.users++;
  execution.onEnd(() => release(entry, cache));
  cache.delete(entry);
  cache.add(entry);
  return { dictionary: entry.dictionary, codeMaps: table.segments.map(({ path }) => entry.codeMaps.get(path) ?? 0) };
}

/** For a dictionary that `mergedDictionary` has given to a query that is still running. */
export function searchable({ views }: Dictionary): SearchableDictionary {
  const entry = caches
    .get(pages)
    ?.values()
    .find(({ dictionary }) => dictionary.views === views);
  assert(entry, "a dictionary that is in use to be kept");
  entry.searchable ??= makeSearchable(entry.dictionary, entry.lasting);
  return entry.searchable;
}

/** An entry for many more segments than are left would keep values that are long gone. */
function covers({ codeMaps }: Entry, needed: readonly SegmentSnapshot[], held: readonly SegmentSnapshot[]): boolean {
  return codeMaps.size <= 2 * Math.max(needed.length, held.length) && needed.every(({ path }) => codeMaps.has(path));
}

function load(
  key: string,
  paths: readonly string[],
  { name, type }: ColumnSnapshot,
  cache: Set<Entry>,
): Entry | undefined {
  const columns = paths.map((path) => openSegment(path).column(name, shapeOf(type, true)));
  if (columns.some((column) => column && column.encoding.kind !== "dictionary")) return undefined;
  const storedBytes = columns.reduce((total, column) => total + (column?.dictionary().length ?? 0), 0);
  if (storedBytes > STORED_BYTES_MAX) return undefined;
  evict(cache, key);
  const budget = openBudget(pages, Number.POSITIVE_INFINITY).for("dictionary");
  try {
    const lasting = new Scratch(budget);
    const merged = merge(columns, lasting);
    const codeMaps = new Map(paths.map((path, index) => [path, merged.codeMaps[index]]));
    return { key, dictionary: merged.dictionary, codeMaps, owner: budget.owner, users: 0, lasting };
  } catch (error) {
    pages.closeOwner(budget.owner);
    throw error;
  }
}

function release(entry: Entry, cache: Set<Entry>): void {
  if (--entry.users > 0) return;
  pages.setIdle(entry.owner, true);
  // An evicted owner is refused all memory, so its dictionary could never be made searchable.
  if (nodeMemory?.isEvicted(pages, entry.owner)) drop(entry, cache);
  if (nodeMemory?.keepsTooMuch) evict(cache);
}

function evict(cache: Set<Entry>, outdatedKey?: string): void {
  let bytesHeld = cache.values().reduce((total, { owner }) => total + pages.bytesHeldBy(owner), 0);
  for (const entry of cache) {
    const hasRoom = bytesHeld <= CACHE_BYTES_MAX && !nodeMemory?.keepsTooMuch;
    if (entry.users > 0 || (hasRoom && entry.key !== outdatedKey)) continue;
    bytesHeld -= pages.bytesHeldBy(entry.owner);
    drop(entry, cache);
  }
}

function drop(idle: Entry, cache: Set<Entry>): void {
  pages.setIdle(idle.owner, false);
  pages.closeOwner(idle.owner);
  cache.delete(idle);
}

function merge(columns: readonly (StoredColumn | undefined)[], lasting: Scratch): MergedDictionary {
  const counts = columns.map((column) => (column?.encoding.kind === "dictionary" ? column.encoding.count : 0));
  const total = counts.reduce((sum, count) => sum + count, 0);
  const work = new Scratch(lasting.budget);
  const views = work.allocate(VALUE_BYTES.bytes * total);
  const starts: number[] = [];
  let start = 0;
  for (const [index, column] of columns.entries()) {
    const target = views + VALUE_BYTES.bytes * start;
    if (column) kernels.scan.decodeViews(work.copyOf(column.dictionary()), counts[index], 0, counts[index], target);
    starts.push(start);
    start += counts[index];
  }
  const { dictionary, codes } = encode(views, total, lasting);
  // Each distinct value is copied once, so that the segments' own lists can go.
  takeOwnership(dictionary.views, dictionary.count, work, lasting);
  work.release();
  const codeMaps = counts.map((count, index) => {
    const codeMap = codes + VALUE_BYTES.integer * starts[index];
    const keepsCodes = count === 0 || heap.integers[codeMap / 8 + count - 1] === BigInt(count - 1);
    return keepsCodes ? 0 : codeMap;
  });
  return { dictionary, codeMaps };
}
