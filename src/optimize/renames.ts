// Gives each value one column id throughout, so that rules see equal things as equal.
import { sameType } from "../columns/types.ts";
import { isPassThrough, passThrough, project, uniqueOutputs } from "../plan/build.ts";
import { type ColumnId, type ColumnReference, reference } from "../plan/expression.ts";
import { columnsOf, type Output, type Plan } from "../plan/plan.ts";
import type { Query } from "../plan/query.ts";
import { mapInputs, renameBranchColumns, substituteIn, updated } from "../plan/rewrite.ts";
import { idsOf } from "./plan-facts.ts";

/**
 * Node(b, Project(b = a))  =>  Node(a, Project(a))
 *
 * Pruning can then remove the projection. Only the one at the top keeps its ids.
 */
export function dropRenames(plan: Plan): Plan {
  const originals = new Map<ColumnId, ColumnReference>();
  let hasRenames = false;
  const allUnrenamed = (outputs: readonly Output[], input: Plan): readonly Output[] => {
    // An id may be defined anew, as where the right side of an anti join is padded with NULL.
    for (const { column } of outputs) originals.delete(column.id);
    if (outputs.every((output) => unrenamed(output, input) === output)) return outputs;
    hasRenames = true;
    return uniqueOutputs(
      outputs.map((output) => {
        const plain = unrenamed(output, input);
        if (plain !== output) originals.set(output.column.id, reference(plain.column));
        return plain;
      }),
    );
  };
  const visit = (original: Plan): Plan => {
    const node = substituteIn(mapInputs(original, visit), originals);
    if (node.kind === "union") return renameBranchColumns(node, originals);
    if (node.kind === "project") return updated(node, { outputs: allUnrenamed(node.outputs, node.input) });
    if (node.kind === "aggregate") return updated(node, { keys: allUnrenamed(node.keys, node.input) });
    return node;
  };
  const top = plan.kind === "project" ? plan : project(plan, columnsOf(plan).map(passThrough));
  const result = substituteIn(mapInputs(top, visit), originals);
  return hasRenames ? result : plan;
}

function unrenamed(output: Output, input: Plan): Output {
  const { column, expression } = output;
  if (expression.kind !== "column" || expression.id === column.id) return output;
  return sameType(column.type, expression.type) && idsOf(input).has(expression.id) ? passThrough(expression) : output;
}

/** The reply names its columns itself, so it can read the ones that the top projection only renames. */
export function withoutLastRenames(query: Query): Query {
  const { plan } = query;
  if (plan.kind !== "project") return query;
  const sources = new Map(plan.outputs.map((output) => [output.column.id, unrenamed(output, plan.input)]));
  const columns = query.columns.map((column) => ({ ...column, id: sources.get(column.id)?.column.id ?? column.id }));
  const outputs = uniqueOutputs([...sources.values()]);
  const isIdle = outputs.every(isPassThrough) && outputs.length === columnsOf(plan.input).length;
  return { ...query, columns, plan: isIdle ? plan.input : { ...plan, outputs } };
}
