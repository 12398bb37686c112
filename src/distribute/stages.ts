// Cuts a plan into stages, which are joined by mailboxes, and places their workers on nodes.
import type { ColumnId } from "../plan/expression.ts";
import type { Plan } from "../plan/plan.ts";
import type { PlanningContext, Query } from "../plan/query.ts";
import { mapInputs } from "../plan/rewrite.ts";
import { type Stage, THIS_NODE } from "../plan/stage.ts";
import { cutIntoStages } from "./cut.ts";
import { place } from "./place.ts";
import { NO_INPUT, Placement } from "./placement.ts";
import { isLite } from "./workers.ts";

/** Each stage comes after all those that it reads, so the last one feeds the broker. */
export function distribute(query: Query, context: PlanningContext): readonly Stage[] {
  const { catalog, settings } = context;
  const needsPlacing = catalog.nodes !== undefined || settings.stageParallelism > 1 || isLite(settings);
  if (!needsPlacing) return inOneSlot(query);
  const placement = new Placement(query.plan, context);
  const placed = place(query.plan, true, placement);
  const root = placement.isLite && placed.isLeaf ? placement.gather(placed) : placed;
  const resultIds = query.columns.map(({ id }) => id);
  return cutIntoStages(root, resultIds, placement);
}

/**
 * With all segments in this process, joins and aggregations need no exchange: threads share their tables.
 * What is left to cut at is a subplan with several readers, and the way out to the broker.
 */
function inOneSlot({ plan, columns }: Query): readonly Stage[] {
  const slot = { nodeId: THIS_NODE, index: 0 };
  const stages: Stage[] = [];
  const spools = new Map<number, { id: number; columnIds: ColumnId[] }>();

  function cut(node: Plan): Plan {
    if (node.kind !== "shared") return mapInputs(node, cut);
    let spool = spools.get(node.sharedId);
    if (!spool) {
      spool = { id: spools.size + 2, columnIds: [] };
      spools.set(node.sharedId, spool);
      stages.push({ ...spool, output: { kind: "spool" }, workers: [{ slot, plan: cut(node.input) }] });
    }
    spool.columnIds.push(...node.columnIds.filter((id) => !spool.columnIds.includes(id)));
    return { ...node, sharedId: spool.id, input: NO_INPUT };
  }

  const workers = [{ slot, plan: cut(plan) }];
  return [...stages, { id: 1, columnIds: columns.map(({ id }) => id), output: { kind: "broker" }, workers }];
}
