// Cuts a plan into stages, which are joined by mailboxes.
// With all segments on one server, joins and aggregations need no exchange: threads share their tables.
// What is left to cut at is a subplan with several readers, and the way out to the broker.
import type { ColumnId } from "../plan/expression.ts";
import { inputsOf, type Plan } from "../plan/plan.ts";
import type { Query } from "../plan/query.ts";

export type Stage = Readonly<{
  /** The broker is stage 0, and the stage that feeds it is 1. */
  id: number;
  /** Its `shared` nodes are where it reads other stages. */
  plan: Plan;
  columnIds: ReadonlySet<ColumnId>;
  output: Readonly<{ kind: "broker" } | { kind: "spool"; sharedId: number }>;
}>;

/** Each stage comes after all those that it reads, so the last one feeds the broker. */
export function distribute({ plan, columns }: Query): readonly Stage[] {
  const stages: Stage[] = [];
  const columnsRead = new Map<number, Set<ColumnId>>();

  function cutBelow(node: Plan): void {
    if (node.kind !== "shared") {
      for (const input of inputsOf(node)) cutBelow(input);
      return;
    }
    const { sharedId, input } = node;
    const isFirstUse = !columnsRead.has(sharedId);
    const columnIds = columnsRead.getOrInsert(sharedId, new Set());
    for (const id of node.columnIds) columnIds.add(id);
    if (!isFirstUse) return;
    const id = columnsRead.size + 1;
    cutBelow(input);
    stages.push({ id, plan: input, columnIds, output: { kind: "spool", sharedId } });
  }

  cutBelow(plan);
  return [...stages, { id: 1, plan, columnIds: new Set(columns.map(({ id }) => id)), output: { kind: "broker" } }];
}
