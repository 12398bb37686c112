// What joins and conditions cost the executor, in rough nanoseconds, and the choices that follow directly.
import { kindOf } from "../columns/types.ts";
import { isVolatile } from "../expressions/core.ts";
import { partition, termsOf } from "../plan/build.ts";
import { allOf, type ColumnId, columnsRead, conjunctsOf, type Expression } from "../plan/expression.ts";
import { columnsOf, type Plan } from "../plan/plan.ts";
import type { Context } from "./context.ts";
import { type Estimate, estimate, estimateJoin } from "./estimate.ts";
import { canFail, isCore } from "./expression-facts.ts";
import { applyTerms, type ColumnEstimates } from "./selectivity.ts";

const BUILD_ROW_NS = 18;
const PROBE_ROW_NS = 2;
const MATCH_NS = 6;
const NESTED_PAIR_NS = 2;
const GROUP_ROW_NS = 8;
const STRING_VALUE_NS = 4;
const FUNCTION_NS = 20;
export const NEW_GROUP_NS = 40;
/** A table of this many rows fits the nearest caches. Each doubling makes a visit to it dearer. */
const CACHED_ROWS = 4096;
const DOUBLING_NS = 3;
const CACHED_VISIT_NS = 3;
const TEXT_KEY_NS = 35;

export function groupRowNs(groupCount: number): number {
  return CACHED_VISIT_NS + DOUBLING_NS * Math.max(Math.log2(groupCount / CACHED_ROWS), 0);
}

/** Text without a dictionary has to be fetched, hashed and compared. */
export function textKeysNs(keys: readonly Expression[], { column }: Estimate): number {
  const isPlainText = (key: Expression): boolean =>
    kindOf(key.type) === "bytes" && ![...columnsRead(key)].every((id) => column(id)?.hasDictionary);
  return TEXT_KEY_NS * keys.filter(isPlainText).length;
}

/** A probe only reads, so its waits for memory overlap. */
export function probeRowNs(builtRows: number): number {
  return (CACHED_VISIT_NS + groupRowNs(builtRows)) / 2;
}

export type JoinInput = Readonly<{
  rows: number;
  /** What it costs to store one row. */
  widthNs: number;
  /** Work that shrinks with the share of rows that a runtime filter lets through. */
  avoidableNs: number;
}>;

export function asJoinInput(plan: Plan, context: Context): JoinInput {
  const widthNs = columnsOf(plan).reduce((sum, { type }) => sum + (kindOf(type) === "bytes" ? STRING_VALUE_NS : 1), 0);
  return { rows: estimate(plan, context).rows, widthNs, avoidableNs: groupedRows(plan, context) * GROUP_ROW_NS };
}

function groupedRows(plan: Plan, context: Context): number {
  if (plan.kind === "filter" || plan.kind === "project") return groupedRows(plan.input, context);
  const groups = (plan.kind === "aggregate" && plan.keys.length > 0) || plan.kind === "window";
  return groups ? estimate(plan.input, context).rows : 0;
}

export function hashJoinNs(build: JoinInput, probe: JoinInput, matches: number): number {
  const passingShare = Math.min(matches / Math.max(probe.rows, 1), 1);
  const building = build.avoidableNs + build.rows * (BUILD_ROW_NS + build.widthNs);
  return building + probe.avoidableNs * passingShare + probe.rows * PROBE_ROW_NS + matches * MATCH_NS;
}

export function nestedLoopNs(left: JoinInput, right: JoinInput, matches: number): number {
  return left.avoidableNs + right.avoidableNs + left.rows * right.rows * NESTED_PAIR_NS + matches * MATCH_NS;
}

/** Builds the side that makes the join cheaper, unless the join or a hint needs the right. */
export function chooseBuildSide(plan: Plan, context: Context): Plan {
  if (plan.kind !== "join") return plan;
  if (plan.type === "single" || plan.nullAware || plan.hints?.join_strategy) return { ...plan, build: "right" };
  const [left, right] = [asJoinInput(plan.left, context), asJoinInput(plan.right, context)];
  const matches = estimateJoin("inner", estimate(plan.left, context), estimate(plan.right, context), termsOf(plan));
  const buildsLeft =
    plan.keys.length === 0
      ? left.rows < right.rows
      : hashJoinNs(left, right, matches.rows) < hashJoinNs(right, left, matches.rows);
  return { ...plan, build: buildsLeft ? "left" : "right" };
}

/** Puts first the terms that drop most rows for their cost. Those that can fail go last, in their own order. */
export function orderConjuncts(plan: Plan, context: Context): Plan {
  if (plan.kind !== "filter" && plan.kind !== "join") return plan;
  const terms = plan.condition ? conjunctsOf(plan.condition) : [];
  if (terms.length < 2) return plan;
  const { column } = estimate(plan.kind === "filter" ? plan.input : plan, context);
  const [fixed, free] = partition(terms, (term) => canFail(term) || isVolatile(term));
  // The two ends of a range stay together, since only together do they show how much they drop.
  const groups = [...Map.groupBy(free, (term) => comparedColumn(term) ?? term).values()];
  const ranked = groups.map((group) => {
    const dropped = Math.max(1 - applyTerms(group, column).share, Number.EPSILON);
    return { group, rank: evaluationNs(group[0], column) / dropped };
  });
  ranked.sort((one, other) => one.rank - other.rank);
  return { ...plan, condition: allOf([...ranked.flatMap(({ group }) => group), ...fixed]) };
}

function comparedColumn(term: Expression): ColumnId | undefined {
  if (term.kind !== "call" || !isCore(term)) return undefined;
  const [subject, bound] = term.inputs;
  return subject.kind === "column" && bound?.kind === "literal" ? subject.id : undefined;
}

function evaluationNs(expression: Expression, column: ColumnEstimates): number {
  if (expression.kind === "literal") return 0;
  if (expression.kind === "column") {
    return kindOf(expression.type) === "bytes" && !column(expression.id)?.hasDictionary ? STRING_VALUE_NS : 1;
  }
  const [first, ...others] = columnsRead(expression);
  if (others.length === 0 && column(first)?.hasDictionary) return 1;
  const own = comparedColumn(expression) !== undefined ? 0 : isCore(expression) ? 1 : FUNCTION_NS;
  return expression.inputs.reduce((sum, input) => sum + evaluationNs(input, column), own);
}
