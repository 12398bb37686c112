// Adds rows to one thread's groups.
import type { Pointer } from "../../columns/vector.ts";
import { Batch, Selection } from "../../expressions/batch.ts";
import { compile } from "../../expressions/compile.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { compileTest } from "../filter.ts";
import { portable, type Sink, type Steps, type Thread } from "../operator.ts";
import { type DirectGroups, directGrouper } from "./direct.ts";
import { type CallPlan, createAccumulator, type Grouper, type GroupsPlan } from "./groups.ts";
import { HashedGrouper, type HashedGroups } from "./hashed.ts";
import { type InlineGroups, inlineGrouper } from "./inline.ts";
import type { Method } from "./method.ts";

export type GroupsPart = InlineGroups | DirectGroups | HashedGroups;

type SinkPlan = Readonly<{ groups: GroupsPlan; method: Method }>;
type Outcome = Readonly<{ part: GroupsPart; rowsConsumed: number }>;

function grouperFor({ groups, method }: SinkPlan, thread: Thread): Grouper<GroupsPart> {
  switch (method) {
    case "inline":
      return inlineGrouper(groups, thread.lasting("aggregation"));
    case "direct":
      return directGrouper(groups, thread.lasting("aggregation"));
    case "hashed":
      return new HashedGrouper(groups, thread);
  }
}

export const aggregateSink = portable("aggregate", (plan: SinkPlan, thread): Sink<Outcome> => {
  const { groups } = plan;
  const lasting = thread.lasting("aggregation");
  const constants = thread.scratch("aggregation");
  const grouper = grouperFor(plan, thread);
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
    finish: () => ({ part: grouper.finish(), rowsConsumed }),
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
    const { validity } = skipsNulls ? vectors[0] : { validity: 0 };
    const presentCount = validity === 0 ? rowCount : kernels.filter.countSet(validity, rowCount);
    if (validity !== 0 && presentCount === rowCount) vectors[0] = { ...vectors[0], validity: 0 };
    // With few values, listing their rows is quicker than touching every row's group.
    const present = 2 * presentCount < rowCount ? Selection.where(validity, rowCount, scratch) : undefined;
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
