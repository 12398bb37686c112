// The frames of a batch of rows. A call sees only the rows that pass its filter and have a value, so its frames
// count positions among those, and no method has to think of filters or NULLs.
import type { Pointer } from "../../columns/vector.ts";
import { Selection } from "../../expressions/batch.ts";
import type { Extent } from "../../expressions/masks.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Frame, FrameBound } from "../../plan/plan.ts";
import type { OrderKey } from "../sort/keys.ts";
import { columnOf, type Stretch } from "./stretch.ts";

/** `count` frames of `frameBytes` each. See `asm/window/spans.ts`. */
export type Frames = Readonly<{ spans: Pointer; frameBytes: number; count: number }>;

/** Some adjacent rows of a stretch, and room for their results. */
export type Slice = Extent & Readonly<{ first: number }>;

/**
 * The rows of a stretch that a call sees. `rows` lists them, and `before` says for each row of the stretch how many
 * of them precede it. Both are 0 if it sees every row.
 */
export type Sight = Readonly<{ count: number; rows: Pointer; before: Pointer }>;

export const SPAN_BYTES = 8;
/** More rows than a stretch can have, and yet safe to add to a position. */
export const FAR = 2 ** 30;

const CURRENT: FrameBound = { kind: "current" };

type Edge = Readonly<{ unit: Frame["unit"]; bound: FrameBound; isEnd: boolean }>;

export function framesOf(frame: Frame, key: OrderKey | undefined, stretch: Stretch, slice: Slice): Frames {
  const edges = edgesOf(frame);
  const frameBytes = 4 * edges.length;
  const spans = slice.scratch.allocate(frameBytes * slice.rowCount);
  const { partitions, peers } = stretch;
  for (const [index, { unit, bound, isEnd }] of edges.entries()) {
    const rest = [
      ...([partitions.numbers, partitions.starts, slice.first, slice.rowCount] as const),
      ...([spans + 4 * index, frameBytes] as const),
    ] as const;
    if (unit === "range" && "offset" in bound) {
      const { field, descending, nullsFirst } = key as OrderKey;
      const { values, validity } = columnOf(stretch, field);
      const isDouble = field.kind === "double";
      const offset = (bound.kind === "preceding") === descending ? bound.offset : -bound.offset;
      const offsets = [isDouble, isDouble ? 0n : BigInt(offset), Number(offset)] as const;
      kernels.window.edgeByDistance(...offsets, isEnd, descending, nullsFirst, values, validity, ...rest);
    } else if (unit === "rows" || bound.kind === "unbounded") kernels.window.edgeByRows(stepsTo(bound, isEnd), ...rest);
    else kernels.window.edgeByGroups(stepsTo(bound, isEnd), peers.numbers, peers.starts, peers.count, ...rest);
  }
  kernels.window.settleFrames(spans, frameBytes, slice.rowCount);
  return { spans, frameBytes, count: slice.rowCount };
}

function edgesOf({ unit, start, end, exclude }: Frame): Edge[] {
  const edge = (edgeUnit: Frame["unit"], isEnd: boolean, bound = CURRENT): Edge => ({ unit: edgeUnit, bound, isEnd });
  const row = exclude === "currentRow" || exclude === "ties" ? [edge("rows", false), edge("rows", true)] : [];
  const inner = exclude === "group" || exclude === "ties" ? [edge("groups", false), ...row, edge("groups", true)] : row;
  return [edge(unit, false, start), ...inner, edge(unit, true, end)];
}

/** How many rows or groups an edge is from the start of the current one. */
function stepsTo(bound: FrameBound, isEnd: boolean): number {
  if (bound.kind === "unbounded") return isEnd ? FAR : -FAR;
  const distance = "offset" in bound ? Math.min(Number(bound.offset), FAR) : 0;
  return (bound.kind === "preceding" ? -distance : distance) + Number(isEnd);
}

export function needsPeers(frame: Frame): boolean {
  return edgesOf(frame).some(({ unit, bound }) => {
    return unit === "groups" ? bound.kind !== "unbounded" : unit === "range" && bound.kind === "current";
  });
}

export function needsKey({ unit, start, end }: Frame): boolean {
  return unit === "range" && ("offset" in start || "offset" in end);
}

/** Whether each frame is all of its partition up to some row. */
export function isGrowing({ start, exclude }: Frame): boolean {
  return start.kind === "unbounded" && exclude === "noOthers";
}

export function isWhole(frame: Frame): boolean {
  return isGrowing(frame) && frame.end.kind === "unbounded";
}

/** A frame for each partition. */
export function partitionFrames({ partitions: { starts, count } }: Stretch, sight: Sight, scratch: Scratch): Frames {
  const spans = scratch.allocate(SPAN_BYTES * count);
  kernels.window.spansOfRuns(starts, count, spans);
  return inSight({ spans, frameBytes: SPAN_BYTES, count }, sight, scratch);
}

export function inSight(frames: Frames, { before }: Sight, scratch: Scratch): Frames {
  if (before === 0) return frames;
  const edges = new Selection(frames.spans, (frames.count * frames.frameBytes) / 4, scratch);
  return { ...frames, spans: edges.pick(before, 4) };
}

/** A mask of the frames that hold a row. */
export function filledFrames({ spans, frameBytes, count }: Frames, scratch: Scratch): Pointer {
  const mask = scratch.allocate(count);
  kernels.window.markFilledFrames(spans, frameBytes, count, mask);
  return mask;
}
