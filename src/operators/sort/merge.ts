// Merges streams of sorted rows into one, holding a batch of each at a time.
import type { Pointer } from "../../columns/vector.ts";
import type { Batch, Field } from "../../expressions/batch.ts";
import { compile } from "../../expressions/compile.ts";
import type { Formula } from "../../expressions/formula.ts";
import type { Formulas } from "../../expressions/prepare.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { ColumnId } from "../../plan/expression.ts";
import type { SortKey } from "../../plan/plan.ts";
import type { Thread } from "../operator.ts";
import { unplannedId } from "../project.ts";
import { batchOfRows, RowStore } from "../rows.ts";
import { type Ordering, planOrdering, writeKeys } from "./keys.ts";

export type MergePlan = Readonly<{ ordering: Ordering; computed: ReadonlyMap<ColumnId, Formula> }>;

const CURSOR_BYTES = 8;

export function planMerge(
  fields: readonly Field[],
  keys: readonly SortKey[],
  formulas: Formulas,
  memory: Scratch,
): MergePlan {
  // No row outlasts its batch, so no string has to be copied.
  const uncopied = (field: Field): Field => ({ ...field, lasting: true });
  const computed = new Map<ColumnId, Formula>();
  const orderKeys = keys.map(({ expression, ...direction }) => {
    const formula = formulas.of(expression);
    if (formula.kind === "field") return { ...direction, field: uncopied(formula.field) };
    const id = unplannedId();
    computed.set(id, formula);
    return { ...direction, field: uncopied({ ...formula.shape, id }) };
  });
  return { ordering: planOrdering([], orderKeys, fields.map(uncopied), memory), computed };
}

/** The streams' empty batches are passed on, since they may say what to wait for. */
export function* mergeSorted(
  { ordering, computed }: MergePlan,
  streams: readonly Iterable<Batch>[],
  thread: Thread,
): Iterable<Batch> {
  const memory = thread.scratch("sorted merge");
  const scratch = thread.scratch("sorted merge");
  const evaluators = Array.from(computed, ([id, formula]) => [id, compile(formula, memory)] as const);
  const iterators = streams.map((stream) => stream[Symbol.iterator]());
  const cursors = memory.allocate(CURSOR_BYTES * streams.length);
  const queue = memory.allocate(4 * streams.length);

  /** Points the cursor at its stream's next rows, and says whether there were any. */
  function* refill(cursor: Pointer): Generator<Batch, boolean> {
    const iterator = iterators[(cursor - cursors) / CURSOR_BYTES];
    for (let next = iterator.next(); !next.done; next = iterator.next()) {
      const batch: Batch = next.value;
      if (batch.rowCount === 0) {
        yield batch;
        continue;
      }
      const keyed = batch.with(evaluators.map(([id, evaluate]) => [id, evaluate(batch)]));
      const rows = new RowStore(ordering.layout, batch.scratch).append(keyed);
      writeKeys(ordering, keyed, rows);
      heap.words.set([rows, rows + 4 * batch.rowCount], cursor / 4);
      return true;
    }
    return false;
  }

  let size = 0;
  for (const stream of streams.keys()) {
    const cursor = cursors + CURSOR_BYTES * stream;
    if (yield* refill(cursor)) heap.words[queue / 4 + size++] = cursor;
  }
  for (let place = size - 1; place > 0; place--) kernels.sort.siftDown(ordering.steps, queue, size, place);
  while (size > 0) {
    scratch.reset();
    const rows = scratch.allocate(4 * thread.batchRowsMax);
    const rowCount = kernels.sort.mergeRows(ordering.steps, queue, size, thread.batchRowsMax, rows);
    yield batchOfRows(ordering.layout, rows, rowCount, scratch);
    const top = heap.words[queue / 4];
    const isSpent = heap.words[top / 4] === heap.words[top / 4 + 1];
    if (isSpent && !(yield* refill(top))) heap.words[queue / 4] = heap.words[queue / 4 + --size];
  }
}
