// Moves limits towards the rows' source, and removes sorts whose order is lost.
import {
  extend,
  filter,
  isPassThrough,
  partition,
  passThrough,
  predicate,
  project,
  replacementsOf,
} from "../plan/build.ts";
import { columnsRead, literal, reference } from "../plan/expression.ts";
import type { Limit, Plan, Sort } from "../plan/plan.ts";
import { mapInputs, substituteIn } from "../plan/rewrite.ts";
import { startsWithKeys } from "./merge-windows.ts";
import { computesVolatile } from "./plan-facts.ts";
import { sourcesOf } from "./shared.ts";

/** With more rows from all branches together, sorting them twice costs more than it spares. */
const BRANCH_ROWS_MAX = 10_000;

/**
 * Limit(Project(x))  =>  Project(Limit(x))
 * Limit(Sort(x))     =>  Sort(x) with the limit
 *
 * Over a union or a join that keeps every left row, the inputs get a copy of the limit.
 */
export function pushLimit(plan: Plan): Plan {
  if (plan.kind !== "limit") return plan;
  const { input, limit, offset } = plan;
  if (limit === undefined && offset === 0) return input;
  if (input.kind === "project") return { ...input, input: pushLimit({ ...plan, input: input.input }) };
  if (input.kind === "sort" || input.kind === "limit") return narrowed(input, plan);
  if (limit === undefined) return plan;
  const capped = (source: Plan): Plan => pushLimit({ kind: "limit", input: source, offset: 0, limit: offset + limit });
  if (input.kind === "union") return { ...plan, input: mapInputs(input, capped) };
  if (input.kind === "join" && (input.type === "left" || input.type === "mark")) {
    return { ...plan, input: { ...input, left: capped(input.left) } };
  }
  return plan;
}

function narrowed(inner: Sort | Limit, outer: Limit): Plan {
  const left = inner.limit === undefined ? undefined : Math.max(inner.limit - outer.offset, 0);
  const limit = left === undefined ? outer.limit : Math.min(left, outer.limit ?? left);
  return { ...inner, offset: inner.offset + outer.offset, limit };
}

/**
 * Sort(Project(e, x)) with a limit  =>  Project(e, Sort(x) with the limit)
 *
 * For the columns that no key reads, which are then computed only for the rows that are left.
 */
export function computeAfterLimit(plan: Plan): Plan {
  if (plan.kind !== "sort" || plan.limit === undefined || plan.input.kind !== "project") return plan;
  const { input, outputs } = plan.input;
  const keyIds = new Set(plan.keys.flatMap(({ expression }) => [...columnsRead(expression)]));
  const [early, late] = partition(outputs, (output) => isPassThrough(output) || keyIds.has(output.column.id));
  if (!late.some(({ expression }) => expression.kind === "call")) return plan;
  const sorted = computeAfterLimit({ ...plan, input: extend(input, early) });
  return project(sorted, [...early.map(({ column }) => passThrough(column)), ...late]);
}

/**
 * Sort(Union(a, b)) with a limit  =>  Sort(Union(Sort(a), Sort(b))), each with a limit
 *
 * Each branch's scan can then skip by its own sort's cutoff.
 */
export function sortEachBranch(plan: Plan): Plan {
  if (plan.kind !== "sort" || plan.limit === undefined || plan.input.kind !== "union") return plan;
  const { columns, branches } = plan.input;
  const limit = plan.offset + plan.limit;
  if (limit * branches.length > BRANCH_ROWS_MAX || computesVolatile(plan)) return plan;
  const sorted = branches.map(({ input, columnIds }) => {
    const sources = replacementsOf(sourcesOf({ columns, columnIds }));
    return { input: substituteIn({ ...plan, input, offset: 0, limit }, sources), columnIds };
  });
  return { ...plan, input: { ...plan.input, branches: sorted } };
}

/**
 * Sort(by r, limit n, Window(r = rank()))  =>  Sort(by r, limit n, Filter(r <= n, Window(r = rank())))
 *
 * Also for a sort by the order of a window without partitions. The window then keeps only its leading rows.
 */
export function limitRanks(plan: Plan): Plan {
  if (plan.kind !== "sort" || plan.limit === undefined || plan.input.kind !== "window") return plan;
  const { calls, partitionBy, orderBy } = plan.input;
  const [{ name, column }] = calls;
  if (calls.length > 1 || (name !== "rank" && name !== "rowNumber") || plan.keys.length === 0) return plan;
  const [{ expression, descending }] = plan.keys;
  const isByRank = expression.kind === "column" && expression.id === column.id && !descending;
  // Row numbers break ties in their own way, which further keys of the sort would not follow.
  const hasFittingKeys = name === "rank" || plan.keys.length === orderBy.length;
  const isByOrder =
    partitionBy.length === 0 && hasFittingKeys && startsWithKeys(plan.keys, orderBy) && !computesVolatile(plan);
  if (!isByRank && !isByOrder) return plan;
  const end = literal(column.type, BigInt(Math.min(plan.offset + plan.limit, Number.MAX_SAFE_INTEGER)));
  return { ...plan, input: filter(plan.input, [predicate("lessOrEqual", reference(column), end)]) };
}

/** Join(Sort(x))  =>  Join(x), and likewise under any node that does not keep or use its input's order. */
export function dropIdleSorts(plan: Plan): Plan {
  const usesNoOrder =
    plan.kind === "aggregate"
      ? plan.calls.every(({ name }) => name !== "collect" && name !== "any")
      : plan.kind === "join" || plan.kind === "sort";
  return usesNoOrder ? mapInputs(plan, unsorted) : plan;
}

function unsorted(plan: Plan): Plan {
  if (plan.kind === "sort" && plan.limit === undefined && plan.offset === 0) return plan.input;
  return plan.kind === "filter" || plan.kind === "project" ? mapInputs(plan, unsorted) : plan;
}
