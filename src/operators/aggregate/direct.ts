// Groups by keys that have few possible values between them, with an array of group addresses in place of a hash table.
import type { Pointer } from "../../columns/vector.ts";
import { Selection } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { type Feed, portable, type Source } from "../operator.ts";
import type { RowBlock } from "../rows.ts";
import { Places, placeCountOf } from "./digits.ts";
import { type Grouper, GroupReader, GroupRows, type GroupsPlan, unmerged } from "./groups.ts";

export type DirectGroups = Readonly<{ kind: "direct"; lanes: readonly Pointer[]; blocks: readonly RowBlock[] }>;

/** What a state that holds other memory counts as. */
const LARGE_STATE_BYTES = 64;
const PLACES_PER_MORSEL = 2 ** 15;

export function directGrouper(plan: GroupsPlan, memory: Scratch): Grouper<DirectGroups> {
  const rows = new GroupRows(plan, memory);
  const places = new Places(plan.keys, 4, plan.isSelfContained ? plan.layout.rowBytes : LARGE_STATE_BYTES);
  const placeCount = placeCountOf(plan.keys) * places.laneCount;
  let start: Pointer = 0;
  return {
    find(batch) {
      const { rowCount, scratch } = batch;
      start ||= memory.filled(4 * placeCount, 0);
      const groups = places.find(batch, start);
      const added = scratch.allocate(4 * rowCount);
      const room = rows.room(Math.min(rowCount, placeCount));
      const addedCount = kernels.aggregate.findDirect(groups, rowCount, room, plan.layout.rowBytes, added);
      rows.take(new Selection(added, addedCount, scratch), groups, batch, 0);
      return groups;
    },
    finish: () => ({ kind: "direct", lanes: start === 0 ? [] : places.lanesFrom(start), blocks: rows.blocks }),
  };
}

/** Merges the threads' groups, a range of places for each morsel. */
export function mergeDirect(groups: GroupsPlan, parts: readonly DirectGroups[]): Feed {
  const lanes = parts.flatMap((part) => part.lanes);
  if (lanes.length <= 1)
    return unmerged(
      groups,
      parts.flatMap((part) => part.blocks),
    );
  const morselCount = Math.ceil(placeCountOf(groups.keys) / PLACES_PER_MORSEL);
  return { source: mergeSource({ groups, lanes }), morselCount, operators: [] };
}

type MergePlan = Readonly<{ groups: GroupsPlan; lanes: readonly Pointer[] }>;

const mergeSource = portable("direct groups", ({ groups, lanes }: MergePlan, thread): Source => {
  const reader = new GroupReader(groups, thread.lasting("aggregation"));
  const work = thread.scratch("aggregation");
  const output = thread.scratch("aggregation");
  const placeCount = placeCountOf(groups.keys);
  return (morsel) => {
    const first = morsel * PLACES_PER_MORSEL;
    const count = Math.min(PLACES_PER_MORSEL, placeCount - first);
    const [kept, ...others] = lanes.map((places) => places + 4 * first);
    work.reset();
    const rows = work.allocate(4 * count);
    const sources = work.allocate(4 * count);
    for (const other of others) {
      output.reset();
      reader.merge(rows, sources, kernels.aggregate.meetPlaces(kept, other, count, rows, sources), output);
    }
    return reader.batches(rows, kernels.aggregate.listPlaces(kept, count, rows), thread.batchRowsMax, output);
  };
});
