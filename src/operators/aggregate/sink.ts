// Adds rows to one thread's groups.
import type { Pointer, Vector } from "../../columns/vector.ts";
import { Batch, Selection } from "../../expressions/batch.ts";
import { compile } from "../../expressions/compile.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { compileTest } from "../filter.ts";
import { portable, type Sink, type Steps } from "../operator.ts";
import { type DirectIndex, directGrouper } from "./direct.ts";
import { type CallPlan, createAccumulator, GroupRows, type GroupsPlan, type Partial } from "./groups.ts";
import { type HashedIndex, hashedGrouper } from "./hashed.ts";

type SinkPlan = Readonly<{ groups: GroupsPlan; isDirect: boolean }>;

export type PartialGroups = Partial<DirectIndex | HashedIndex>;

export const aggregateSink = portable("aggregate", ({ groups, isDirect }: SinkPlan, thread): Sink<PartialGroups> => {
  const lasting = thread.lasting("aggregation");
  const constants = thread.scratch("aggregation");
  const rows = new GroupRows(groups, lasting);
  const grouper = isDirect ? directGrouper(groups, rows, lasting) : hashedGrouper(groups, rows, thread);
  // Without keys there is one group, even if no row comes.
  const onlyGroup = groups.keys.length === 0 ? heap.words[grouper.find(Batch.of(1, constants, [])) / 4] : 0;
  const updates = groups.calls.map((call) => compileUpdate(call, onlyGroup, constants, lasting));
  let rowsConsumed = 0;

  function add(batch: Batch): undefined {
    let found = onlyGroup === 0 ? grouper.find(batch) : 0;
    const findGroups = () => {
      found ||= grouper.find(batch);
      return found;
    };
    for (const update of updates) update(batch, findGroups);
    rowsConsumed += batch.rowCount;
  }

  function* addAfter(growing: Steps, batch: Batch): Steps {
    yield* growing;
    add(batch);
  }

  return {
    consume(batch) {
      const growing = grouper.makeRoom?.(batch.rowCount);
      return growing ? addAfter(growing, batch) : add(batch);
    },
    finish: () => ({ index: grouper.index(), blocks: rows.blocks, rowsConsumed }),
  };
});

type Update = (batch: Batch, findGroups: () => Pointer) => void;

function compileUpdate(call: CallPlan, onlyGroup: Pointer, constants: Scratch, lasting: Scratch): Update {
  const accumulator = createAccumulator(call.accumulator);
  const inputs = call.inputs.map((input) => compile(input, constants));
  const filter = call.filter && compileTest(call.filter, constants);
  const skipsNulls = inputs.length > 0 && call.accumulator.name !== "collect";
  return (whole, findGroups) => {
    const passed = filter?.(whole);
    const batch = passed ? whole.keep(passed) : whole;
    const { rowCount, scratch } = batch;
    if (rowCount === 0) return;
    const vectors = inputs.map((input) => input(batch));
    if (onlyGroup !== 0 && accumulator.updateOne) {
      accumulator.updateOne(onlyGroup + call.offset, vectors, rowCount);
      return;
    }
    const rows = passed && batch !== whole ? passed.pick(findGroups(), 4) : findGroups();
    const present = skipsNulls ? fewPresent(vectors[0], batch) : undefined;
    if (!present) {
      accumulator.update({ rows, offset: call.offset, rowCount, scratch }, vectors, lasting);
    } else if (present.count > 0) {
      const values = vectors.map((vector, index) => present.gather(vector, call.inputs[index].shape));
      accumulator.update(
        { rows: present.pick(rows, 4), offset: call.offset, rowCount: present.count, scratch },
        values,
        lasting,
      );
    }
  };
}

/** The rows that have a value, when they are so few that listing them is quicker than touching every row's group. */
function fewPresent({ validity }: Vector, { rowCount, scratch }: Batch): Selection | undefined {
  const isSparse = validity !== 0 && 3 * kernels.filter.countSet(validity, rowCount) < rowCount;
  return isSparse ? Selection.where(validity, rowCount, scratch) : undefined;
}
