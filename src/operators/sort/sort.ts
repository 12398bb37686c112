// ORDER BY: stores the rows, cuts them into ranges of keys, and sorts each range as its morsel is taken.
import { fieldOf } from "../../expressions/batch.ts";
import { isVolatile } from "../../expressions/core.ts";
import { columnsRead, type Expression } from "../../plan/expression.ts";
import type { Sort } from "../../plan/plan.ts";
import { type Cutoff, createCutoff } from "../cutoff.ts";
import {
  abandoned,
  alsoReading,
  type Demand,
  type Execution,
  formulasFor,
  type Pipeline,
  portable,
  type Source,
  type Steps,
} from "../operator.ts";
import { withFields } from "../project.ts";
import { batchOfRows, storedFields } from "../rows.ts";
import { type FirstText, gatherRows } from "./gather.ts";
import { type Ordering, type OrderKey, planOrdering } from "./keys.ts";
import { cutIntoPieces, type Piece, sortPiece } from "./pieces.ts";

const PURPOSE = "sort";

/** A piece, and which of its sorted rows the offset and limit leave. */
type Morsel = Readonly<{ piece: Piece; start: number; end: number }>;

export function* openSort(plan: Sort, demand: Demand, execution: Execution): Steps<Pipeline> {
  const expressions = plan.keys.map((key) => key.expression);
  // Dropping rows early would change which rows an offset or a limit counts.
  const filters = plan.offset === 0 && plan.limit === undefined ? demand.filters : [];
  const cutoff = cutoffOf(plan, execution);
  const input = yield* execution.open(plan.input, {
    columns: alsoReading(demand.columns, expressions),
    filters,
    cutoff,
  });
  const formulas = formulasFor(input, execution);
  const { pipeline, fields } = withFields(
    input,
    expressions.map((expression) => formulas.of(expression)),
    expressions.some(isVolatile),
  );
  const keys = plan.keys.map(({ descending, nullsFirst }, index) => ({ field: fields[index], descending, nullsFirst }));
  const stored = Array.from(demand.columns, (id) => fieldOf(input.fields, id));
  const ordering = planOrdering([], keys, stored, execution.lasting(PURPOSE));

  const end = plan.offset + (plan.limit ?? Infinity);
  // A scan that applies the cutoff drops NULLs, and compares the column as it is.
  const isCut =
    cutoff &&
    fields[0].id === cutoff.columnId &&
    fields[0].kind !== "bytes" &&
    !(fields[0].nullable && keys[0].nullsFirst);
  const leading = {
    limit: end,
    keepsTies: false,
    cutoff: isCut ? cutoff : undefined,
    firstText: firstTextOf(expressions[0], keys[0], input),
  };
  const gathering = { ordering, purpose: PURPOSE, leading };
  const blocks = yield* gatherRows(plan.limit === 0 ? abandoned(pipeline) : pipeline, gathering, execution);
  const morsels = morselsWithin(yield* cutIntoPieces(blocks, ordering, PURPOSE, execution), plan.offset, end);
  return {
    fields: storedFields(ordering.layout),
    feeds: [{ source: sortedSource({ ordering, morsels }), morselCount: morsels.length, operators: [] }],
    estimatedRows: morsels.reduce((total, morsel) => total + morsel.end - morsel.start, 0),
    ordered: true,
  };
}

function cutoffOf({ keys: [first], limit }: Sort, execution: Execution): Cutoff | undefined {
  const [columnId, ...others] = limit === undefined || !first ? [] : columnsRead(first.expression);
  if (columnId === undefined || others.length > 0) return undefined;
  return createCutoff(columnId, first.descending, execution.lasting(PURPOSE));
}

function firstTextOf(expression: Expression | undefined, key: OrderKey, { fields }: Pipeline): FirstText | undefined {
  const source = expression?.kind === "call" && expression.name === "textKey" ? expression.inputs[0] : expression;
  const text = source?.kind === "column" ? fieldOf(fields, source.id) : undefined;
  return text?.kind === "bytes" && key.field.kind === "bytes" ? { key, text } : undefined;
}

function morselsWithin(pieces: readonly Piece[], start: number, end: number): Morsel[] {
  const morsels: Morsel[] = [];
  let position = 0;
  for (const piece of pieces) {
    const morsel = { piece, start: Math.max(start - position, 0), end: Math.min(end - position, piece.rowCount) };
    if (morsel.start < morsel.end) morsels.push(morsel);
    position += piece.rowCount;
  }
  return morsels;
}

const sortedSource = portable(
  "sort",
  ({ ordering, morsels }: { ordering: Ordering; morsels: readonly Morsel[] }, thread): Source => {
    const work = thread.scratch(PURPOSE);
    const scratch = thread.scratch(PURPOSE);
    return function* (morsel) {
      const { piece, start, end } = morsels[morsel];
      work.reset();
      const rows = sortPiece(piece, ordering, work);
      for (let row = start; row < end; row += thread.batchRowsMax) {
        scratch.reset();
        yield batchOfRows(ordering.layout, rows + 4 * row, Math.min(thread.batchRowsMax, end - row), scratch);
      }
    };
  },
);
