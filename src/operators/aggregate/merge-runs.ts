// Merges the threads' hashed groups, a share of the partitions for each morsel.
import { type Execution, type Feed, type Job, portable, type Source, type Steps } from "../operator.ts";
import { piecesOf, type RowBlock, rowCountOf } from "../rows.ts";
import { GroupReader, type GroupsPlan, unmerged } from "./groups.ts";
import type { HashedGroups } from "./hashed.ts";
import { type Run, RunMerger, runOf, shareBitsFor } from "./runs.ts";

const RUN_ROWS_MAX = 2 ** 16;
/** Fewer rows than this are made into runs sooner than another thread could start. */
const SHARED_ROWS_MIN = 2 ** 14;

export function* mergeHashed(groups: GroupsPlan, parts: readonly HashedGroups[], execution: Execution): Steps<Feed> {
  const tables = parts.map((part) => part.blocks).filter((blocks) => rowCountOf(blocks) > 0);
  const written = parts.flatMap((part) => part.runs);
  if (written.length === 0 && tables.length <= 1) return unmerged(groups, tables.flat());
  const blocks = tables.flat().flatMap((block) => [...piecesOf(block, groups.layout, RUN_ROWS_MAX)]);
  const isShared = rowCountOf(blocks) >= SHARED_ROWS_MIN;
  const units = isShared ? blocks.map((block) => [block]) : [blocks];
  const runs = [...written, ...(yield* execution.run(runJob({ groups, units }), units.length)).flat()];
  const bits = shareBitsFor(rowCountOf(runs));
  return { source: mergeSource({ groups, runs, bits }), morselCount: 2 ** bits, operators: [] };
}

type RunPlan = Readonly<{ groups: GroupsPlan; units: readonly (readonly RowBlock[])[] }>;

const runJob = portable("group runs", ({ groups, units }: RunPlan, thread): Job<Run[]> => {
  const memory = thread.lasting("aggregation");
  const work = thread.scratch("aggregation");
  const runs: Run[] = [];
  return {
    run(unit) {
      for (const block of units[unit]) {
        work.reset();
        runs.push(runOf(groups, [block], memory, work));
      }
      return undefined;
    },
    finish: () => runs,
  };
});

type MergePlan = Readonly<{ groups: GroupsPlan; runs: readonly Run[]; bits: number }>;

const mergeSource = portable("hashed groups", ({ groups, runs, bits }: MergePlan, thread): Source => {
  const reader = new GroupReader(groups, thread.lasting("aggregation"));
  const output = thread.scratch("aggregation");
  const merger = new RunMerger(groups, reader, thread.scratch("aggregation"), output);
  return (index) => {
    const { rows, count } = merger.merge(runs, { bits, index });
    return reader.batches(rows, count, thread.batchRowsMax, output);
  };
});
