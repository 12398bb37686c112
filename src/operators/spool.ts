// A spool keeps all of a stage's rows, so that several readers can each take them at their own pace.
import { fieldOf } from "../expressions/batch.ts";
import { fieldFormula } from "../expressions/formula.ts";
import type { ColumnId } from "../plan/expression.ts";
import type { Shared } from "../plan/plan.ts";
import { withFilter } from "./filter.ts";
import { type Demand, type Execution, type Pipeline, portable, type Sink, type Steps } from "./operator.ts";
import { drain } from "./pipeline.ts";
import { withColumns } from "./project.ts";
import { layOut, type RowBlock, type RowLayout, RowStore, rowCountOf, rowSource, storedFields } from "./rows.ts";
import type { RuntimeFilter } from "./runtime-filter.ts";

export type Spool = Readonly<{ layout: RowLayout; blocks: readonly RowBlock[] }>;

export function* fillSpool(input: Pipeline, columnIds: Iterable<ColumnId>, execution: Execution): Steps<Spool> {
  const layout = layOut(Array.from(columnIds, (id) => fieldOf(input.fields, id)));
  const parts = yield* drain(input, spoolSink(layout), execution);
  return { layout, blocks: parts.flat() };
}

export function readSpool(plan: Shared, spool: Spool, demand: Demand): Pipeline {
  const feed = { source: rowSource(spool), morselCount: spool.blocks.length, operators: [] };
  const rows = { fields: storedFields(spool.layout), feeds: [feed], estimatedRows: rowCountOf(spool.blocks) };
  return renamedTo(plan, withFilter(rows, filtersBelow(plan, demand), []));
}

/** A reader's filters, on the columns of the stage that it reads. */
export function filtersBelow(plan: Shared, { filters }: Demand): RuntimeFilter[] {
  return filters.flatMap((filter) => {
    const position = plan.columns.findIndex(({ id }) => id === filter.columnId);
    return position < 0 ? [] : [{ ...filter, columnId: plan.columnIds[position] }];
  });
}

/** Another stage's rows, under the reader's column ids. */
export function renamedTo(plan: Shared, rows: Pipeline): Pipeline {
  const renamed = plan.columns.flatMap(({ id }, position) =>
    id === plan.columnIds[position]
      ? []
      : { id, formula: fieldFormula(fieldOf(rows.fields, plan.columnIds[position])) },
  );
  return withColumns(rows, renamed);
}

const spoolSink = portable("spool", (layout: RowLayout, thread): Sink<readonly RowBlock[]> => {
  const store = new RowStore(layout, thread.lasting("common table expression"));
  return {
    consume(batch) {
      store.append(batch);
      return undefined;
    },
    finish: () => store.blocks,
  };
});
