// The rows of one side of a join that come out without a partner.
import { type Pointer, VALUE_BYTES } from "../../columns/vector.ts";
import { type Batch, Selection } from "../../expressions/batch.ts";
import { except } from "../../expressions/masks.ts";
import { kernels } from "../../memory/arena.ts";
import type { ColumnId } from "../../plan/expression.ts";
import { portable, type Source } from "../operator.ts";
import { addressesOf, batchOfRows, piecesOf } from "../rows.ts";
import { type Build, MATCHED_OFFSET } from "./build.ts";
import type { Alone } from "./roles.ts";

export type AlonePlan = Readonly<{
  which: Alone;
  /** The other side's columns, which an outer join fills with NULL. */
  absentIds: ReadonlySet<ColumnId>;
  markId?: ColumnId;
}>;

/** `matched` is a mask of the batch's rows. `known` is the validity of a mark. */
export function rowsAlone({ which, absentIds, markId }: AlonePlan, batch: Batch, matched: Pointer, known = 0): Batch {
  if (markId !== undefined) return batch.with([[markId, { values: matched, validity: known }]]);
  const mask = which === "matched" ? matched : except(0, matched, batch);
  const kept = batch.keep(Selection.where(mask, batch.rowCount, batch.scratch));
  return kept.extend(
    (id) => absentIds.has(id),
    (field, selection) => {
      const { count, scratch } = selection ?? { count: kept.rowCount, scratch: kept.scratch };
      return { values: scratch.filled(VALUE_BYTES[field.kind] * count, 0), validity: scratch.filled(count, 0) };
    },
  );
}

/** Reads the build side once every probe row has been seen. */
export const buildRowsSource = portable("join build rows", (plan: AlonePlan & { build: Build }, thread): Source => {
  const { layout, blocks } = plan.build;
  const scratch = thread.scratch("join");
  return function* (morsel) {
    for (const piece of piecesOf(blocks[morsel], layout, thread.batchRowsMax)) {
      scratch.reset();
      const rows = addressesOf(piece, layout, scratch);
      const matched = scratch.allocate(piece.rowCount);
      kernels.rows.readSlot(1, rows, MATCHED_OFFSET, piece.rowCount, matched);
      yield rowsAlone(plan, batchOfRows(layout, rows, piece.rowCount, scratch), matched);
    }
  };
});
