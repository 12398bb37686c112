// Turns placed fragments into stages, from the root down, so that each sends only the columns that are read above it.
import { type ColumnId, columnsRead, type Expression } from "../plan/expression.ts";
import type { Plan, Shared } from "../plan/plan.ts";
import { expressionsOf, mapInputs, rewriteUp } from "../plan/rewrite.ts";
import type { Distribution, Slot, Stage, StageOutput } from "../plan/stage.ts";
import type { Fragment } from "./fragment.ts";
import { noteOnTableHints } from "./hints.ts";
import type { Placement } from "./placement.ts";
import type { Segments } from "./pruning.ts";

type Ids = ReadonlySet<ColumnId>;

/** What the readers of a cut have asked of it. */
type Request = Readonly<{ stageId: number; receiverStageId: number; columnIds: Set<ColumnId> }>;

const sentLists = new WeakMap<Segments, Segments>();

export function cutIntoStages(root: Fragment, resultIds: readonly ColumnId[], placement: Placement): Stage[] {
  const { cuts } = placement;
  const requests = new Map<number, Request>();

  function stageOf(id: number, { plan, slots }: Fragment, columnIds: readonly ColumnId[], output: StageOutput): Stage {
    const routingKeys = output.kind === "exchange" ? expressionsIn(output.distribution) : [];
    const narrow = narrowed(plan, including(columnIds, routingKeys), (use, needed) => linked(use, needed, id));
    const workers = slots.map((slot) => ({ slot, plan: withSegmentsOf(slot, narrow, placement) }));
    return { id, columnIds, output, workers };
  }

  function linked(use: Shared, needed: Ids, receiverStageId: number): Shared {
    const { distribution } = cuts[use.sharedId];
    const read = including(needed, distribution?.kind === "merge" ? expressionsIn(distribution) : []);
    const isRead = (_: unknown, position: number) => read.has(use.columns[position].id);
    const columnIds = use.columnIds.filter(isRead);
    const request = requests.getOrInsert(use.sharedId, {
      stageId: requests.size + 2,
      receiverStageId,
      columnIds: new Set(),
    });
    for (const id of columnIds) request.columnIds.add(id);
    return { ...use, sharedId: request.stageId, columns: use.columns.filter(isRead), columnIds };
  }

  const stages = [stageOf(1, root, resultIds, { kind: "broker" })];
  // Readers come later in the list, so all of them have been seen. A side that a lookup has replaced has none.
  for (const [position, { fragment, distribution }] of [...cuts.entries()].reverse()) {
    const request = requests.get(position);
    if (!request) continue;
    const { stageId, receiverStageId, columnIds } = request;
    const output: StageOutput = distribution ? { kind: "exchange", receiverStageId, distribution } : { kind: "spool" };
    stages.push(stageOf(stageId, fragment, [...columnIds], output));
  }
  return stages.reverse();
}

/** `plan` without the outputs of projections that are not `needed`. `link` is told what each use has to give. */
function narrowed(plan: Plan, needed: Ids, link: (use: Shared, needed: Ids) => Plan): Plan {
  if (plan.kind === "shared") return link(plan, needed);
  if (plan.kind === "union") {
    const isNeeded = (_: unknown, position: number) => needed.has(plan.columns[position].id);
    const branches = plan.branches.map((branch) => {
      const columnIds = branch.columnIds.filter(isNeeded);
      return { input: narrowed(branch.input, new Set(columnIds), link), columnIds };
    });
    return { ...plan, columns: plan.columns.filter(isNeeded), branches };
  }
  const node =
    plan.kind === "project" ? { ...plan, outputs: plan.outputs.filter(({ column }) => needed.has(column.id)) } : plan;
  const hidesInput = node.kind === "project" || node.kind === "aggregate";
  const below = including(hidesInput ? [] : needed, expressionsOf(node));
  return mapInputs(node, (input) => narrowed(input, below, link));
}

/** A server's share of a scan is read in its first slot. */
function withSegmentsOf({ nodeId, index }: Slot, plan: Plan, placement: Placement): Plan {
  return rewriteUp(plan, (node) => {
    if (node.kind !== "scan") return node;
    if (node.segments) return { ...node, segments: asSent(node.segments) };
    const read = placement.readOf(node);
    const share = index === 0 ? read.byServer.get(nodeId) : undefined;
    return { ...node, segments: share ? asSent(share) : [], note: noteOnTableHints(node, read) };
  });
}

/** Without what only routing needs, which is most of a segment's entry. */
function asSent(segments: Segments): Segments {
  return sentLists.getOrInsertComputed(segments, () => segments.map(({ ranges, replicas, ...segment }) => segment));
}

function expressionsIn(distribution: Distribution): readonly Expression[] {
  switch (distribution.kind) {
    case "broadcast":
      return [];
    case "hash":
      return distribution.keys;
    case "direct":
      return [distribution.worker];
    case "merge":
      return distribution.keys.map(({ expression }) => expression);
  }
}

function including(ids: Iterable<ColumnId>, expressions: readonly Expression[]): Ids {
  const all = new Set(ids);
  for (const expression of expressions) columnsRead(expression, all);
  return all;
}
