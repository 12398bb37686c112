// Which rows of a stretch a call sees, and their values.
import type { Pointer, Vector } from "../../columns/vector.ts";
import { Batch, type Field, Selection } from "../../expressions/batch.ts";
import { both, whereTrue } from "../../expressions/masks.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { keyRows, type Ordering, planOrdering, sortRows } from "../sort/keys.ts";
import { partitionFrames, type Sight } from "./frames.ts";
import { columnOf, type Stretch } from "./stretch.ts";

/** A row is seen if it passes `filter`, has a value in `present`, and is its partition's first with its `distinct`. */
export type SightPlan = Readonly<{ filter?: Field; present?: Field; distinct?: readonly Field[] }>;

/** See `asm/window/distinct.ts`. */
export type Links = Readonly<{ previous: Pointer; next: Pointer }>;

export function sightOf({ filter, present, distinct }: SightPlan, stretch: Stretch, scratch: Scratch): Sight {
  const extent = { rowCount: stretch.rowCount, scratch };
  const passing = filter ? whereTrue(columnOf(stretch, filter), extent) : 0;
  const mask = both(passing, present ? columnOf(stretch, present).validity : 0, extent);
  const sight = sightWhere(mask, stretch, scratch);
  if (!distinct) return sight;

  const { previous } = linkEquals(distinct, stretch, sight, scratch);
  const partitions = partitionFrames(stretch, sight, scratch);
  const isFirst = scratch.allocate(sight.count);
  kernels.window.markFirstInPartitions(previous, partitions.spans, partitions.count, isFirst);
  if (sight.rows === 0) return sightWhere(isFirst, stretch, scratch);
  const narrowed = scratch.filled(stretch.rowCount, 0);
  kernels.rows.scatterRows(1, isFirst, sight.rows, sight.count, narrowed);
  return sightWhere(narrowed, stretch, scratch);
}

function sightWhere(mask: Pointer, { rowCount }: Stretch, scratch: Scratch): Sight {
  if (mask === 0 || kernels.filter.countSet(mask, rowCount) === rowCount)
    return { count: rowCount, rows: 0, before: 0 };
  const before = scratch.allocate(4 * (rowCount + 1));
  kernels.window.countBefore(mask, rowCount, before);
  const { rows, count } = Selection.where(mask, rowCount, scratch);
  // Position 0 stands in for a row that is not found, so it has to be a row even if none is seen.
  if (count === 0) heap.words[rows / 4] = 0;
  return { count, rows, before };
}

/** A column's values in the rows that are seen. */
export function seenValues(field: Field, stretch: Stretch, { rows, count }: Sight, scratch: Scratch): Vector {
  const column = columnOf(stretch, field);
  return rows === 0 ? column : new Selection(rows, count, scratch).gather(column, field);
}

export function seenBatch(fields: readonly Field[], stretch: Stretch, sight: Sight, scratch: Scratch): Batch {
  const vectors = fields.map((field) => [field.id, seenValues(field, stretch, sight, scratch)] as const);
  return Batch.of(sight.count, scratch, vectors);
}

export function linkEquals(fields: readonly Field[], stretch: Stretch, sight: Sight, scratch: Scratch): Links {
  const sorted = sortSeen(planOrdering(fields, [], [], scratch), fields, stretch, sight, scratch);
  const links = { previous: scratch.allocate(4 * sight.count), next: scratch.allocate(4 * sight.count) };
  kernels.window.linkEquals(...sorted, links.previous, links.next);
  return links;
}

/** The keys of the rows that are seen, in order and with a mark where they change, as kernels take them. */
export function sortSeen(
  ordering: Ordering,
  fields: readonly Field[],
  stretch: Stretch,
  sight: Sight,
  scratch: Scratch,
) {
  const { count } = sight;
  const rows = keyRows(ordering, seenBatch(fields, stretch, sight, scratch));
  const first = heap.words[rows / 4];
  sortRows(ordering, rows, count, scratch);
  const changes = scratch.allocate(count);
  kernels.sort.markChanges(ordering.steps, rows, count, changes);
  return [rows, changes, count, first, ordering.layout.rowBytes] as const;
}
