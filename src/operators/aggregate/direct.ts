// Groups by keys that have few possible values between them, with an array in place of a hash table.
import { boundsOf, sizeOf } from "../../columns/bounds.ts";
import { type Pointer, VALUE_BYTES } from "../../columns/vector.ts";
import { type Field, Selection } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { type Feed, portable, type Source } from "../operator.ts";
import { type Grouper, GroupReader, type GroupRows, type GroupsPlan } from "./groups.ts";

/** Arrays of `placeCount` group addresses. */
export type DirectIndex = Readonly<{ kind: "direct"; lanes: readonly Pointer[] }>;

/**
 * With very few groups, each update would wait for the one before to the same state. So neighbouring rows
 * update separate copies of their groups, which are merged as those of separate threads are.
 */
const LANE_COUNT = 4;
const LANE_PLACES_MAX = 256;
const PLACES_PER_MORSEL = 2 ** 15;

/** How many combinations of values the keys can have. */
export function placeCountOf(keys: readonly Field[]): number {
  return keys.reduce((product, key) => product * digitCountOf(key), 1);
}

function digitCountOf(key: Field): number {
  if (key.kind === "double" || key.kind === "bytes") return Number.POSITIVE_INFINITY;
  return (key.kind === "boolean" ? 2 : sizeOf(boundsOf(key))) + Number(key.nullable);
}

export function directGrouper({ keys, layout }: GroupsPlan, rows: GroupRows, memory: Scratch): Grouper<DirectIndex> {
  const placeCount = placeCountOf(keys);
  const laneCount = keys.length > 0 && placeCount <= LANE_PLACES_MAX ? LANE_COUNT : 1;
  const places = memory.filled(4 * placeCount * laneCount, 0);
  const digits = keys.map((key, index) => ({
    key,
    first: BigInt.asIntN(64, (key.kind === "boolean" ? 0n : boundsOf(key).min) - BigInt(key.nullable)),
    weight: placeCountOf(keys.slice(index + 1)),
  }));
  return {
    find(batch) {
      const { rowCount, scratch } = batch;
      const positions = scratch.allocate(4 * rowCount);
      kernels.aggregate.startPositions(laneCount, placeCount, rowCount, positions);
      for (const { key, first, weight } of digits) {
        const { values, validity } = batch.column(key);
        kernels.aggregate.addDigit(
          VALUE_BYTES[key.kind],
          values,
          key.nullable ? validity : 0,
          first,
          weight,
          rowCount,
          positions,
        );
      }
      const groups = scratch.allocate(4 * rowCount);
      const added = scratch.allocate(4 * rowCount);
      const room = rows.room(Math.min(rowCount, placeCount * laneCount));
      const addedCount = kernels.aggregate.findDirect(
        places,
        positions,
        rowCount,
        room,
        layout.rowBytes,
        groups,
        added,
      );
      rows.take(new Selection(added, addedCount, scratch), groups, batch);
      return groups;
    },
    index: () => ({
      kind: "direct",
      lanes: Array.from({ length: laneCount }, (_, lane) => places + 4 * placeCount * lane),
    }),
  };
}

/** Merges the threads' groups, a range of places for each morsel. */
export function mergeDirect(groups: GroupsPlan, indexes: readonly DirectIndex[]): Feed {
  const source = mergeSource({ groups, lanes: indexes.flatMap((index) => index.lanes) });
  return { source, morselCount: Math.ceil(placeCountOf(groups.keys) / PLACES_PER_MORSEL), operators: [] };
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
