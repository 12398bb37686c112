// Turns joins whose right side reads the left side's columns into ordinary joins.
import { LONG } from "../columns/types.ts";
import { isVolatile } from "../expressions/core.ts";
import { extend, filter, isCall, isPassThrough, partition, replacementsOf, termsOf, withTerms } from "../plan/build.ts";
import { call, conjunctsOf, type Expression, reference } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import type { Aggregate, Join, Output, Plan } from "../plan/plan.ts";
import { mapExpressions, mapInputs, substituteIn } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { DependentSide } from "./dependent-side.ts";
import { canFail, readsAny, readsOnly } from "./expression-facts.ts";
import { computesVolatile, hasExactlyOneRow, idsOf, isDependent, outerColumnsOf } from "./plan-facts.ts";

/** Outermost first, so the left side of the join at hand never reads an outer query. */
export function decorrelate(plan: Plan, context: Context): Plan {
  if (plan.kind !== "join" || !isDependent(plan)) return mapInputs(plan, (input) => decorrelate(input, context));
  return decorrelate(loosen({ ...plan, left: decorrelate(plan.left, context) }, context), context);
}

/** One step towards independence. The cheap ones only move nodes; the last is the general method. */
function loosen(plan: Join, context: Context): Plan {
  const { left, right } = plan;
  const terms = termsOf(plan);
  const keepsEveryRow = plan.type === "single" || plan.type === "left";
  if (keepsEveryRow && terms.length === 0 && hasExactlyOneRow(right)) return { ...plan, type: "inner" };
  const lifted = liftTop(plan);
  if (lifted && ((plan.type === "inner" && isOverTotals(right)) || liftsFree(plan))) return lifted;

  const { outputs, right: body } = extractParameters(plan, context);
  const side = new DependentSide(extend(left, outputs), context);
  if (plan.type === "inner" && isTotals(body)) return filter(side.joinTotals(body), terms);
  return side.joinWith({ ...plan, right: body });
}

function isTotals(plan: Plan): plan is Aggregate {
  return plan.kind === "aggregate" && plan.keys.length === 0;
}

function isOverTotals(plan: Plan): boolean {
  return (plan.kind === "filter" || plan.kind === "project") && (isTotals(plan.input) || isOverTotals(plan.input));
}

/** Whether lifting alone frees the right side. */
function liftsFree(plan: Join): boolean {
  const lifted = liftTop(plan);
  const join = lifted?.kind === "project" ? lifted.input : lifted;
  return join?.kind === "join" && (!isDependent(join) || liftsFree(join));
}

/**
 * Join(l, Filter(p, r))   =>  Join(p, l, r)
 * Join(l, Project(e, r))  =>  Project(e, Join(l, r)), for an inner join
 *
 * A join that shows no right columns takes a projection into its condition instead.
 */
function liftTop(plan: Join): Plan | undefined {
  const { right } = plan;
  if (computesVolatile(right)) return undefined;
  if (right.kind === "filter") {
    return withTerms({ ...plan, right: right.input }, [...conjunctsOf(right.condition), ...termsOf(plan)]);
  }
  if (right.kind === "join" && right.type === "inner" && !isDependent(right)) {
    const [own, outer] = partition(termsOf(right), (term) => !readsAny(term, idsOf(plan.left)));
    if (outer.length > 0) return withTerms({ ...plan, right: withTerms(right, own) }, [...outer, ...termsOf(plan)]);
  }
  if (right.kind !== "project") return undefined;
  const bare = substituteIn({ ...plan, right: right.input }, replacementsOf(right.outputs));
  if (plan.type === "inner") return extend(bare, right.outputs);
  const showsRight = plan.type === "left" || plan.type === "single";
  return showsRight && !right.outputs.every(isPassThrough) ? undefined : bare;
}

/**
 * inner = f(outer)  =>  inner = parameter, where the left side computes parameter = f(outer)
 *
 * The inner expression can then stand in for the parameter, which saves joining with the outer values.
 */
function extractParameters({ left, right }: Join, context: Context): { outputs: Output[]; right: Plan } {
  const leftIds = idsOf(left);
  const parameters = new Map<string, Output>();
  const parameterFor = (outer: Expression, inner: Expression): Expression => {
    if (!readsAny(outer, leftIds) || !readsOnly(outer, leftIds) || readsAny(inner, leftIds)) return outer;
    const widens = outer.type.name === "INT" && inner.type.name === "LONG";
    const expression = widens ? call("convert", LONG, [outer]) : outer;
    if (expression.kind === "column" || canFail(expression) || isVolatile(expression)) return outer;
    const create = (): Output => ({ column: context.ids.create("parameter", expression.type), expression });
    return reference(parameters.getOrInsertComputed(expressionKey(expression), create).column);
  };
  const change = (term: Expression): Expression => {
    if (isCall(term, "and")) return { ...term, inputs: term.inputs.map(change) };
    if (!isCall(term, "equals")) return term;
    const [first, second] = term.inputs;
    return { ...term, inputs: [parameterFor(first, second), parameterFor(second, first)] };
  };
  const visit = (node: Plan): Plan => {
    if (outerColumnsOf(node).size === 0) return node;
    return mapInputs(node.kind === "filter" ? mapExpressions(node, change) : node, visit);
  };
  return { right: visit(right), outputs: [...parameters.values()] };
}
