// Stores a join's build side, and learns what its keys are like.
import { hull, LONG_BOUNDS, sizeOf } from "../../columns/bounds.ts";
import type { Bounds } from "../../columns/vector.ts";
import type { Field } from "../../expressions/batch.ts";
import { heap, kernels } from "../../memory/arena.ts";
import { type Execution, type Pipeline, portable, type Sink, type Steps } from "../operator.ts";
import { drain } from "../pipeline.ts";
import { layOut, type RowBlock, type RowLayout, RowStore, rowCountOf } from "../rows.ts";

/** A build row starts with the address of the next in its chain and then, where needed, whether it has matched. */
export const MATCHED_OFFSET = 4;

export type BuildKey = Readonly<{
  field: Field;
  nullsEqual: boolean;
  /** Of the values that are really there, for an integer key. With none, `min` is above `max`. */
  bounds?: Bounds;
  nullCount: number;
}>;

export type Build = Readonly<{
  layout: RowLayout;
  blocks: readonly RowBlock[];
  rowCount: number;
  keys: readonly BuildKey[];
}>;

export type BuildRequest = Readonly<{
  keys: readonly Pick<BuildKey, "field" | "nullsEqual">[];
  payload: readonly Field[];
  flagsMatches: boolean;
}>;

export function* storeBuild(input: Pipeline, request: BuildRequest, execution: Execution): Steps<Build> {
  const keyFields = request.keys.map((key) => key.field);
  const layout = layOut([...keyFields, ...request.payload], MATCHED_OFFSET + (request.flagsMatches ? 1 : 0));
  const parts = yield* drain(input, buildSink({ layout, keyFields, flagsMatches: request.flagsMatches }), execution);
  const blocks = parts.flatMap((part) => part.blocks);
  const keys = request.keys.map(({ field, nullsEqual }, index): BuildKey => {
    const nullCount = parts.reduce((total, part) => total + part.nullCounts[index], 0);
    const seen = parts.map((part) => part.bounds[index]).filter((bounds) => sizeOf(bounds) > 0);
    const bounds = seen.length > 0 ? hull(seen) : { min: 1n, max: 0n };
    // With no NULL to be equal to, a key is like any other.
    return {
      field,
      nullsEqual: nullsEqual && nullCount > 0,
      nullCount,
      bounds: field.kind === "integer" ? bounds : undefined,
    };
  });
  return { layout, blocks, rowCount: rowCountOf(blocks), keys };
}

type BuildPlan = Readonly<{ layout: RowLayout; keyFields: readonly Field[]; flagsMatches: boolean }>;
type BuildPart = Readonly<{ blocks: readonly RowBlock[]; bounds: readonly Bounds[]; nullCounts: readonly number[] }>;

const buildSink = portable("join build", ({ layout, keyFields, flagsMatches }: BuildPlan, thread): Sink<BuildPart> => {
  const store = new RowStore(layout, thread.lasting("join"));
  const nullCounts = keyFields.map(() => 0);
  const bounds = keyFields.map(() => {
    const pointer = store.memory.allocate(16);
    heap.integers.set([LONG_BOUNDS.max, LONG_BOUNDS.min], pointer / 8);
    return pointer;
  });
  return {
    consume(batch) {
      const { rowCount, scratch } = batch;
      const rows = store.append(batch);
      if (flagsMatches) kernels.rows.writeSlot(1, scratch.filled(rowCount, 0), rows, MATCHED_OFFSET, rowCount);
      for (const [index, field] of keyFields.entries()) {
        const { values, validity } = batch.column(field);
        if (validity !== 0) nullCounts[index] += rowCount - kernels.filter.countSet(validity, rowCount);
        if (field.kind === "integer") kernels.expression.widenBounds(values, validity, rowCount, bounds[index]);
      }
      return undefined;
    },
    finish: () => ({
      blocks: store.blocks,
      bounds: bounds.map((pointer) => ({ min: heap.integers[pointer / 8], max: heap.integers[pointer / 8 + 1] })),
      nullCounts,
    }),
  };
});
