// Groups by keys that are likely to fill their few places, with each group's states in its place. Finding a group
// then reads nothing, and its keys are not stored. A group exists if its count of rows is not 0 or, with no
// such count, if a byte after its states is set.
import type { Pointer } from "../../columns/vector.ts";
import { Batch } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { type Feed, portable, type Source } from "../operator.ts";
import { Places, placeCountOf } from "./digits.ts";
import { type CallPlan, type Grouper, GroupReader, type GroupsPlan } from "./groups.ts";

export type InlineGroups = Readonly<{ kind: "inline"; lanes: readonly Pointer[] }>;

const PLACES_PER_MORSEL = 2 ** 14;

/** A place's size, and where in it to see that its group exists. */
export function inlineLayoutOf(calls: readonly CallPlan[], stateBytes: number) {
  const counter = calls.find(
    ({ accumulator, inputs, filter }) => accumulator.name === "count" && inputs.length === 0 && !filter,
  );
  if (counter) return { placeBytes: stateBytes, signOffset: counter.offset, hasFlag: false };
  return { placeBytes: stateBytes + 1, signOffset: stateBytes, hasFlag: true };
}

export function inlineGrouper({ keys, calls, stateBytes }: GroupsPlan, memory: Scratch): Grouper<InlineGroups> {
  const { placeBytes, hasFlag } = inlineLayoutOf(calls, stateBytes);
  const places = new Places(keys, placeBytes);
  let start: Pointer = 0;
  return {
    find(batch) {
      start ||= memory.filled(places.laneBytes * places.laneCount, 0);
      const groups = places.find(batch, start);
      if (hasFlag) kernels.rows.setFlags(groups, stateBytes, 0, batch.rowCount);
      return groups;
    },
    finish: () => ({ kind: "inline", lanes: start === 0 ? [] : places.lanesFrom(start) }),
  };
}

/** Merges the threads' groups, a range of places for each morsel. */
export function mergeInline(groups: GroupsPlan, parts: readonly InlineGroups[]): Feed {
  const lanes = parts.flatMap((part) => part.lanes);
  const morselCount = lanes.length === 0 ? 0 : Math.ceil(placeCountOf(groups.keys) / PLACES_PER_MORSEL);
  return { source: mergeSource({ groups, lanes }), morselCount, operators: [] };
}

type MergePlan = Readonly<{ groups: GroupsPlan; lanes: readonly Pointer[] }>;

const mergeSource = portable("inline groups", ({ groups, lanes }: MergePlan, thread): Source => {
  const { keys, stateBytes } = groups;
  const { placeBytes, signOffset, hasFlag } = inlineLayoutOf(groups.calls, stateBytes);
  const places = new Places(keys, placeBytes);
  const [kept, ...others] = lanes;
  const keysOf = (rows: Pointer, rowCount: number, scratch: Scratch) =>
    new Batch(rowCount, scratch, (field, selection) => {
      if (!selection) return places.keyAt(field, rows, kept, { rowCount, scratch });
      return places.keyAt(field, selection.pick(rows, 4), kept, {
        rowCount: selection.count,
        scratch: selection.scratch,
      });
    });
  const reader = new GroupReader(groups, thread.lasting("aggregation"), keysOf);
  const work = thread.scratch("aggregation");
  const output = thread.scratch("aggregation");
  return (morsel) => {
    const first = morsel * PLACES_PER_MORSEL;
    const count = Math.min(PLACES_PER_MORSEL, placeCountOf(keys) - first);
    const list = (lane: Pointer, rows: Pointer) =>
      kernels.aggregate.listExisting(lane + first * placeBytes, placeBytes, signOffset, hasFlag, count, rows);
    work.reset();
    const rows = work.allocate(4 * count);
    const sources = work.allocate(4 * count);
    for (const other of others) {
      const sourceCount = list(other, sources);
      kernels.aggregate.shiftAddresses(sources, kept - other, sourceCount, rows);
      if (hasFlag) kernels.rows.setFlags(rows, stateBytes, 0, sourceCount);
      output.reset();
      reader.merge(rows, sources, sourceCount, output);
    }
    return reader.batches(rows, list(kept, rows), thread.batchRowsMax, output);
  };
});
