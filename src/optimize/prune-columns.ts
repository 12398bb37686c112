// Removes columns that nothing reads, and nodes that only make such columns.

import { isPassThrough, passThrough, project } from "../plan/build.ts";
import { type Column, type ColumnId, columnsRead } from "../plan/expression.ts";
import { columnsOf, type Join, type Plan } from "../plan/plan.ts";
import { expressionsOf, mapInputs, rewriteUp } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { matchesAtMostOnce } from "./plan-facts.ts";
import { sharedUsesIn } from "./shared.ts";

/** Also removes projections that only pass columns on, so that other rules find joins next to each other. */
export function pruneColumns(plan: Plan, context: Context): Plan {
  return pruneParts(plan, context, false);
}

/** Prunes, and puts a projection under each node that holds rows, so that it holds only what is read. */
export function narrowHeldRows(plan: Plan, context: Context): Plan {
  return pruneParts(plan, context, true);
}

function pruneParts(plan: Plan, context: Context, narrows: boolean): Plan {
  const wantedOfShared = new Map<number, Set<ColumnId>>();
  const prunePart = (part: Plan, wanted: Iterable<ColumnId>): Plan =>
    new Pruner(new Set(wanted), wantedOfShared, narrows).held(part);
  const root = prunePart(plan, context.resultIds);
  const uses = sharedUsesIn(root);
  if (uses.size === 0) return root;

  // Outermost first, since a subplan must give what all its uses want.
  const pruned = new Map<number, Plan>();
  for (const [sharedId, [use]] of [...uses].reverse()) {
    const wanted = wantedOfShared.get(sharedId);
    if (wanted) pruned.set(sharedId, prunePart(use.input, wanted));
  }
  const link = (node: Plan): Plan =>
    node.kind === "shared" ? { ...node, input: pruned.get(node.sharedId) ?? node.input } : node;
  for (const [sharedId, part] of [...pruned].reverse()) pruned.set(sharedId, rewriteUp(part, link));
  return rewriteUp(root, link);
}

/** Walks down one part. Ids are unique, so one growing set of wanted columns serves for all its nodes. */
class Pruner {
  constructor(
    private readonly wanted: Set<ColumnId>,
    private readonly wantedOfShared: Map<number, Set<ColumnId>>,
    private readonly narrows: boolean,
  ) {}

  /** Prunes a plan whose rows will be stored. */
  held(plan: Plan): Plan {
    if (!this.narrows) return this.prune(plan);
    const columns = columnsOf(plan).filter(this.isWanted);
    const pruned = this.prune(plan);
    return columnsOf(pruned).length === columns.length ? pruned : project(pruned, columns.map(passThrough));
  }

  private readonly isWanted = ({ id }: Column): boolean => this.wanted.has(id);

  private readonly makesWanted = ({ column }: { column: Column }): boolean => this.wanted.has(column.id);

  private prune(plan: Plan): Plan {
    switch (plan.kind) {
      case "scan":
        return { ...plan, columns: plan.columns.filter(this.isWanted) };
      case "values": {
        const rows = plan.rows.map((row) => this.wantedOf(row, plan.columns));
        return { ...plan, columns: plan.columns.filter(this.isWanted), rows };
      }
      case "shared": {
        const columnIds = this.wantedOf(plan.columnIds, plan.columns);
        const wanted = this.wantedOfShared.getOrInsert(plan.sharedId, new Set());
        for (const id of columnIds) wanted.add(id);
        return { ...plan, columns: plan.columns.filter(this.isWanted), columnIds };
      }
      case "union": {
        const columns = plan.columns.filter(this.isWanted);
        const kept = plan.branches.map((branch) => this.wantedOf(branch.columnIds, plan.columns));
        const branches = plan.branches.map(({ input }, index) => {
          for (const id of kept[index]) this.wanted.add(id);
          return { input: this.prune(input), columnIds: kept[index] };
        });
        return { ...plan, columns, branches };
      }
      case "project": {
        const outputs = plan.outputs.filter(this.makesWanted);
        return outputs.every(isPassThrough) ? this.prune(plan.input) : this.pruneInput({ ...plan, outputs });
      }
      case "aggregate": {
        const calls = plan.calls.filter(this.makesWanted);
        if (calls.length + plan.keys.length === 0) return { kind: "values", columns: [], rows: [[]] };
        return this.pruneInput({ ...plan, calls });
      }
      case "window": {
        const calls = plan.calls.filter(this.makesWanted);
        return calls.length === 0 ? this.prune(plan.input) : this.pruneInput({ ...plan, calls });
      }
      case "filter":
      case "sort":
      case "limit":
      case "unnest":
        return this.pruneInput(plan);
      case "join":
        return this.pruneJoin(plan);
    }
  }

  private pruneInput(plan: Plan): Plan {
    this.wantReadsOf(plan);
    const holdsRows = plan.kind === "sort" || plan.kind === "window";
    return mapInputs(plan, (input) => (holdsRows ? this.held(input) : this.prune(input)));
  }

  private pruneJoin(plan: Join): Plan {
    const isUnread = plan.mark
      ? !this.isWanted(plan.mark)
      : plan.type === "left" && !columnsOf(plan.right).some(this.isWanted) && matchesAtMostOnce(plan);
    if (isUnread) return this.prune(plan.left);
    this.wantReadsOf(plan);
    // The right side goes first, since it may read columns of the left.
    const right = plan.build === "left" ? this.prune(plan.right) : this.held(plan.right);
    const left = plan.build === "left" ? this.held(plan.left) : this.prune(plan.left);
    return { ...plan, left, right };
  }

  private wantReadsOf(plan: Plan): void {
    for (const expression of expressionsOf(plan)) columnsRead(expression, this.wanted);
  }

  private wantedOf<T>(items: readonly T[], columns: readonly Column[]): T[] {
    return items.filter((_, index) => this.isWanted(columns[index]));
  }
}
