// Subplans that run once for several uses: making them, rewriting them once, and undoing them.

import { kindOf } from "../columns/types.ts";
import { isVolatile } from "../expressions/core.ts";
import { project, twinOf } from "../plan/build.ts";
import { type Column, type ColumnId, type ColumnReference, reference } from "../plan/expression.ts";
import { type AggregateCall, columnsOf, inputsOf, type Output, type Plan, type Shared } from "../plan/plan.ts";
import {
  expressionsOf,
  mapInputs,
  ownInputsOf,
  renameBranchColumns,
  rewriteUp,
  substituteIn,
  updated,
} from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { containsCall, isCore } from "./expression-facts.ts";

/** Subplans that use each other twice over would otherwise double the plan at each level. */
const COPIED_NODES_MAX = 100;

/** A use of `input` that gives its columns under their own ids, so it can take its place. */
export function share(input: Plan, context: Context): Shared {
  if (input.kind === "shared") return input;
  const columns = columnsOf(input);
  return { kind: "shared", sharedId: context.createSharedId(), input, columns, columnIds: columns.map(({ id }) => id) };
}

/** Another use with columns of its own, and what stands in it for each column of the first. */
export function useAgain(use: Shared, context: Context): { plan: Shared; twins: Map<ColumnId, ColumnReference> } {
  const columns = use.columns.map((column) => twinOf(column, context));
  return { plan: { ...use, columns }, twins: new Map(use.columns.map(({ id }, index) => [id, columns[index]])) };
}

/** The columns of a use or a union, each computed from the column of its input that feeds it. */
export function sourcesOf({ columns, columnIds }: Pick<Shared, "columns" | "columnIds">): Output[] {
  return columns.map((column, index) => ({ column, expression: reference({ ...column, id: columnIds[index] }) }));
}

/** The uses of each shared subplan. A subplan is listed after those that it uses. */
export function sharedUsesIn(plan: Plan): Map<number, Shared[]> {
  const uses = new Map<number, Shared[]>();
  const visit = (node: Plan): void => {
    if (node.kind !== "shared" || !uses.has(node.sharedId)) inputsOf(node).forEach(visit);
    if (node.kind === "shared") uses.getOrInsert(node.sharedId, []).push(node);
  };
  visit(plan);
  return uses;
}

/** Applies `change` to each shared subplan once, innermost first, and last to the rest of the plan. */
export function rewriteEachPart(plan: Plan, change: (part: Plan, sharedId?: number) => Plan): Plan {
  let done: Map<number, Plan> | undefined;
  const relink = (node: Plan): Plan => {
    if (node.kind !== "shared") return mapInputs(node, relink);
    done ??= new Map();
    const input = done.getOrInsertComputed(node.sharedId, () => change(relink(node.input), node.sharedId));
    return updated(node, { input });
  };
  return change(relink(plan));
}

/**
 * Shared(x)  =>  x
 *
 * When it has one use, or is cheaper to redo than to keep. Filters can then reach its scans.
 */
export function inlineShared(plan: Plan, context: Context): Plan {
  const uses = sharedUsesIn(plan);
  if (uses.size === 0) return plan;
  const inline = (use: Plan): Plan => {
    if (use.kind !== "shared") return use;
    if (uses.get(use.sharedId)?.length === 1) return project(use.input, sourcesOf(use));
    if (!isRedone(use.input, context)) return use;
    const twins = new Map<ColumnId, ColumnReference>();
    return substituteIn(project(copy(use.input, twins, context), sourcesOf(use)), twins);
  };
  return rewriteEachPart(plan, (part) => rewriteUp(part, inline));
}

function isRedone(plan: Plan, { settings }: Context): boolean {
  if (settings.spools === undefined) return isCheap(plan);
  return !settings.spools && isRepeatable(plan) && nodeCountOf(plan) <= COPIED_NODES_MAX;
}

function nodeCountOf(plan: Plan): number {
  return ownInputsOf(plan).reduce((count, input) => count + nodeCountOf(input), 1);
}

/** Whether it gives the same rows each time, in whatever order its scans do. */
export function isRepeatable(plan: Plan): boolean {
  if (plan.kind === "shared" || plan.kind === "limit" || plan.kind === "sort" || plan.kind === "window") return false;
  if (plan.kind === "aggregate" && !plan.calls.every(ignoresOrder)) return false;
  return !expressionsOf(plan).some(isVolatile) && ownInputsOf(plan).every(isRepeatable);
}

function ignoresOrder({ name, inputs }: AggregateCall): boolean {
  return name === "sum" ? kindOf(inputs[0].type) !== "double" : name === "count" || name === "min" || name === "max";
}

/** A scan with plain filters and arithmetic, all of which give the same rows each time. */
function isCheap(plan: Plan): boolean {
  if (plan.kind === "scan" || plan.kind === "values") return true;
  if (plan.kind !== "filter" && plan.kind !== "project") return false;
  const isPlain = expressionsOf(plan).every((expression) => !containsCall(expression, (call) => !isCore(call)));
  return isPlain && isCheap(plan.input);
}

/** The same repeatable plan with new column ids, which `twins` gathers. */
function copy(plan: Plan, twins: Map<ColumnId, ColumnReference>, context: Context): Plan {
  const twin = (column: Column): Column => twins.getOrInsertComputed(column.id, () => twinOf(column, context));
  const renamed = <T extends { column: Column }>(items: readonly T[]): T[] =>
    items.map((item) => ({ ...item, column: twin(item.column) }));
  return rewriteUp(plan, (original) => {
    const node = substituteIn(original, twins);
    switch (node.kind) {
      case "scan":
      case "values":
        return { ...node, columns: node.columns.map(twin) };
      case "project":
        return { ...node, outputs: renamed(node.outputs) };
      case "aggregate":
        return { ...node, keys: renamed(node.keys), calls: renamed(node.calls) };
      case "join":
        return { ...node, mark: node.mark && twin(node.mark) };
      case "union":
        return { ...renameBranchColumns(node, twins), columns: node.columns.map(twin) };
      case "unnest":
        return { ...node, arrays: renamed(node.arrays), ordinality: node.ordinality && twin(node.ordinality) };
      default:
        return node;
    }
  });
}
