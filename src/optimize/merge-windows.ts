// Lets windows with the same partitions share one sort.
import { passThrough } from "../plan/build.ts";
import type { Expression } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import type { Plan, SortKey, Window, WindowCall } from "../plan/plan.ts";
import { expressionsOf } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { readsOnly } from "./expression-facts.ts";
import { computesVolatile, idsOf } from "./plan-facts.ts";
import { isCapped, takesWholePartition } from "./windows.ts";

const READING_POSITIONS: readonly WindowCall["name"][] = ["rowNumber", "ntile", "lag", "lead"];
const READING_PEERS: readonly WindowCall["name"][] = ["rank", "denseRank", "percentRank", "cumeDist"];

/**
 * Window(a PARTITION BY k ORDER BY x, Window(b PARTITION BY k ORDER BY x, y))  =>  Window(a, b PARTITION BY k ORDER BY x, y)
 *
 * Safe when the calls with the shorter order leave open in which order its ties come. Other windows may lie between.
 */
export function mergeWindows(plan: Plan, context: Context): Plan {
  if (plan.kind !== "window" || isCapped(plan, context) || computesVolatile(plan)) return plan;
  const mergeInto = (node: Plan): Plan | undefined => {
    if (node.kind !== "window" && node.kind !== "project") return undefined;
    if (!expressionsOf(plan).every((expression) => readsOnly(expression, idsOf(node.input)))) return undefined;
    if (node.kind === "window" && isCapped(node, context)) return undefined;
    const orderBy = node.kind === "window" ? commonOrder(plan, node) : undefined;
    if (node.kind === "window" && orderBy) return { ...node, orderBy, calls: [...node.calls, ...plan.calls] };
    const input = mergeInto(node.input);
    if (!input || node.kind === "window") return input && { ...node, input };
    return { ...node, input, outputs: [...node.outputs, ...plan.calls.map(({ column }) => passThrough(column))] };
  };
  return mergeInto(plan.input) ?? plan;
}

function commonOrder(one: Window, other: Window): readonly SortKey[] | undefined {
  const partitionKeyOf = (keys: readonly Expression[]) => keys.map(expressionKey).sort().join();
  if (partitionKeyOf(one.partitionBy) !== partitionKeyOf(other.partitionBy) || computesVolatile(other))
    return undefined;
  const [shorter, longer] = one.orderBy.length <= other.orderBy.length ? [one, other] : [other, one];
  if (!startsWithKeys(longer.orderBy, shorter.orderBy)) return undefined;
  return shorter.orderBy.length === longer.orderBy.length || shorter.calls.every(allowsFinerOrder)
    ? longer.orderBy
    : undefined;
}

export function startsWithKeys(keys: readonly SortKey[], start: readonly SortKey[]): boolean {
  return start.length <= keys.length && start.every((key, index) => isSameKey(key, keys[index]));
}

function isSameKey(one: SortKey, other: SortKey): boolean {
  const isSameWay = one.descending === other.descending && one.nullsFirst === other.nullsFirst;
  return isSameWay && expressionKey(one.expression) === expressionKey(other.expression);
}

/** A list of a whole partition is better made by grouping, once, than for each row. */
function allowsFinerOrder(call: WindowCall): boolean {
  const { name, frame } = call;
  if (READING_POSITIONS.includes(name)) return true;
  if (READING_PEERS.includes(name) || name === "collect") return false;
  return takesWholePartition(call) || (frame.unit === "rows" && ["noOthers", "currentRow"].includes(frame.exclude));
}
