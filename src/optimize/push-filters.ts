// Moves each condition as close to the scans as it can go.

import { BOOLEAN, INT } from "../columns/types.ts";
import { isVolatile } from "../expressions/core.ts";
import {
  coalesce,
  extend,
  filter,
  isCall,
  isLiteral,
  noRows,
  replacementsOf,
  termsOf,
  withTerms,
} from "../plan/build.ts";
import { anyOf, type ColumnId, call, conjunctsOf, type Expression, FALSE, literal, TRUE } from "../plan/expression.ts";
import { columnsOf, type Join, type JoinType, type Output, type Plan, type Union, type Unnest } from "../plan/plan.ts";
import { mapInputs, substitute } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { impliedByDisjunctions, impliedByEqualities } from "./derive-predicates.ts";
import {
  canFail,
  distinctTerms,
  isNeverNull,
  nodeCount,
  readsAny,
  readsOnly,
  rejectsNulls,
} from "./expression-facts.ts";
import { idsOf, presentColumnsOf, presentInputsOf } from "./plan-facts.ts";
import { sourcesOf } from "./shared.ts";
import { simplify } from "./simplify.ts";

type Terms = readonly Expression[];

/** A larger expression is not copied into a condition, or a chain of projections could double it at each step. */
const COPIED_NODES_MAX = 64;

/**
 * Filter(Node(x))  =>  Node(Filter(x))
 *
 * Terms keep their order. One that can fail never passes an earlier term or enters a join's input.
 */
export function pushFilters(plan: Plan, context: Context): Plan {
  return push(plan, [], context);
}

function push(plan: Plan, terms: Terms, context: Context): Plan {
  if (terms.some((term) => isLiteral(term, false) || isLiteral(term, null))) return noRows(plan);
  const pushPast = (canPass: (term: Expression) => boolean, outputs: readonly Output[] = []): Plan => {
    const [passing, staying] = divide(terms, canPass);
    const below = rewritten(passing, outputs, context);
    return filter(
      mapInputs(plan, (input) => push(input, below, context)),
      staying,
    );
  };
  switch (plan.kind) {
    case "scan":
    case "values":
    case "shared":
      return filter(plan, terms);
    case "filter": {
      // A term that reads an outer query stays in sight of decorrelation.
      const all = [...conjunctsOf(plan.condition), ...terms].filter((term) => !isLiteral(term, true));
      const [passing, staying] = divide(distinctTerms(all), (term) => readsOnly(term, idsOf(plan.input)));
      return filter(push(plan.input, passing, context), staying);
    }
    case "project":
      return pushPast(canInline(plan.outputs, plan.input), plan.outputs);
    case "aggregate":
      return pushPast(plan.keys.length > 0 ? canInline(plan.keys, plan.input) : () => false, plan.keys);
    case "window": {
      const partitionIds = new Set(plan.partitionBy.flatMap((key) => (key.kind === "column" ? key.id : [])));
      return pushPast((term) => readsOnly(term, partitionIds));
    }
    case "sort":
    case "limit":
      return pushPast(() => plan.limit === undefined && plan.offset === 0);
    case "unnest":
      return pushIntoUnnest(plan, terms, context);
    case "union":
      return pushIntoUnion(plan, terms, context);
    case "join":
      return pushIntoJoin(plan, terms, context);
  }
}

/** Splits `terms` into those that may go first and those that must wait. */
function divide(terms: Terms, canPass: (term: Expression) => boolean): [passing: Terms, staying: Terms] {
  const passing: Expression[] = [];
  const staying: Expression[] = [];
  for (const term of terms) {
    const passes = canPass(term) && !isVolatile(term) && !(staying.length > 0 && canFail(term));
    (passes ? passing : staying).push(term);
  }
  return [passing, staying];
}

function canInline(outputs: readonly Output[], input: Plan): (term: Expression) => boolean {
  let inlined: ReadonlySet<ColumnId> | undefined;
  const isSmall = ({ expression }: Output): boolean =>
    nodeCount(expression) <= COPIED_NODES_MAX && !isVolatile(expression) && readsOnly(expression, idsOf(input));
  return (term) => {
    inlined ??= new Set(outputs.filter(isSmall).map(({ column }) => column.id));
    return readsOnly(term, inlined) && (nodeCount(term) <= 16 * COPIED_NODES_MAX || isRenaming(term, outputs));
  };
}

function isRenaming(term: Expression, outputs: readonly Output[]): boolean {
  return !readsAny(term, replacementsOf(outputs.filter(({ expression }) => expression.kind === "call")));
}

function rewritten(terms: Terms, outputs: readonly Output[], context: Context): Terms {
  if (terms.length === 0 || outputs.length === 0) return terms;
  const replacements = replacementsOf(outputs);
  return terms
    .flatMap((term) => conjunctsOf(simplify(substitute(term, replacements), context)))
    .filter((term) => !isLiteral(term, true));
}

/** A term that can fail must not see a row that has no elements, and so would never have reached it. */
function pushIntoUnnest(plan: Unnest, terms: Terms, context: Context): Plan {
  const canGuard = plan.outer || plan.arrays.every(({ expression }) => expression.kind === "column");
  const [passing, staying] = divide(
    terms,
    (term) => readsOnly(term, idsOf(plan.input)) && (canGuard || !canFail(term)),
  );
  const hasElements = plan.arrays.map(({ expression }) =>
    call("greater", BOOLEAN, [call("arrayLength", INT, [expression]), literal(INT, 0)]),
  );
  const guards = !plan.outer && passing.some(canFail) ? [anyOf(hasElements)] : [];
  return filter(
    mapInputs(plan, (input) => push(input, [...guards, ...passing], context)),
    staying,
  );
}

function pushIntoUnion(plan: Union, terms: Terms, context: Context): Plan {
  const [passing, staying] = divide(terms, () => true);
  const branches = plan.branches.map(({ input, columnIds }) => {
    const outputs = sourcesOf({ columns: plan.columns, columnIds });
    return { input: push(input, rewritten(passing, outputs, context), context), columnIds };
  });
  return filter({ ...plan, branches }, staying);
}

function pushIntoJoin(original: Join, terms: Terms, context: Context): Plan {
  const filtering = original.mark
    ? markToFilteringJoin(original, terms, context)
    : leftToAntiJoin(original, terms, context);
  if (filtering) return push(filtering.plan, filtering.terms, context);
  const plan = outerToInner(original, terms);
  const leftIds = idsOf(plan.left);
  const rightIds = idsOf(plan.right);
  const entering = (ids: ReadonlySet<ColumnId>, candidates: Terms): [Terms, Terms] =>
    divide(candidates, (term) => readsOnly(term, ids) && !canFail(term));
  const withImplied = (ids: ReadonlySet<ColumnId>, pushed: Terms, known: Terms): Terms => {
    const implied = [...impliedByDisjunctions(known, ids), ...impliedByEqualities(known, ids)];
    const simplified = implied.flatMap((term) => conjunctsOf(simplify(term, context)));
    return distinctTerms([...pushed, ...simplified]);
  };
  const rebuilt = (toLeft: Terms, toRight: Terms, condition: Terms): Join => {
    const inputs = { left: push(plan.left, toLeft, context), right: push(plan.right, toRight, context) };
    return plan.nullAware ? { ...plan, ...inputs } : withTerms({ ...plan, ...inputs }, condition);
  };

  const own = termsOf(plan);
  if (plan.type === "full") return filter(rebuilt([], [], own), terms);
  if (plan.type === "inner") {
    const all = [...own, ...terms];
    const [toLeft, notLeft] = entering(leftIds, all);
    const [toRight, condition] = entering(rightIds, notLeft);
    return rebuilt(withImplied(leftIds, toLeft, all), withImplied(rightIds, toRight, all), condition);
  }
  // Conditions from above may enter the side whose rows are kept; the join's own may enter the other.
  const [kept, staying] = entering(leftIds, terms);
  const [matched, rest] = plan.nullAware ? [[], own] : entering(rightIds, own);
  const [required, condition] = plan.type === "semi" ? entering(leftIds, rest) : [[], rest];
  const known = plan.nullAware ? [] : [...own, ...kept];
  const toLeft = withImplied(leftIds, [...kept, ...required], plan.type === "semi" ? [...own, ...terms] : terms);
  return filter(rebuilt(toLeft, withImplied(rightIds, matched, known), condition), staying);
}

/**
 * Filter(right.x > 1, LeftJoin)  =>  Filter(right.x > 1, InnerJoin)
 *
 * Safe because the filter drops every row that the join pads with NULL. A right join becomes a left join.
 */
function outerToInner(plan: Join, terms: Terms): Join {
  if (plan.type !== "left" && plan.type !== "right" && plan.type !== "full") return plan;
  const padsWithNull = (side: Plan): boolean => !terms.some((term) => rejectsNulls(term, idsOf(side)));
  const keepsLeft = plan.type !== "right" && padsWithNull(plan.right);
  const keepsRight = plan.type !== "left" && padsWithNull(plan.left);
  if (keepsRight && !keepsLeft) {
    return withTerms({ ...plan, type: "left", left: plan.right, right: plan.left }, termsOf(plan));
  }
  const type: JoinType = keepsRight ? "full" : keepsLeft ? "left" : "inner";
  return type === plan.type ? plan : { ...plan, type };
}

/**
 * Filter(right.x IS NULL, LeftJoin)  =>  Project(the right's columns as NULL, AntiJoin)
 *
 * When x has a value in every match, so that only the padded rows pass.
 */
function leftToAntiJoin(plan: Join, terms: Terms, context: Context): { plan: Plan; terms: Terms } | undefined {
  if (plan.type !== "left" || plan.hints) return undefined;
  const findsPadding = (term: Expression): boolean => {
    const [tested] = isCall(term, "isNull") ? term.inputs : [];
    if (tested?.kind !== "column" || !idsOf(plan.right).has(tested.id)) return false;
    return presentColumnsOf({ ...plan, type: "inner" }, context).has(tested.id);
  };
  if (!terms.some(findsPadding)) return undefined;
  const padding = columnsOf(plan.right).map((column) => ({ column, expression: literal(column.type, null) }));
  return { plan: extend({ ...plan, type: "anti" }, padding), terms };
}

/**
 * Filter(mark, MarkJoin)      =>  SemiJoin
 * Filter(NOT mark, MarkJoin)  =>  AntiJoin
 *
 * NOT IN also drops a row for which the comparison is NULL, so there NULL counts as a match.
 */
function markToFilteringJoin(plan: Join, terms: Terms, context: Context): { plan: Plan; terms: Terms } | undefined {
  const { mark, comparison } = plan;
  const isMark = (term: Expression): boolean => term.kind === "column" && term.id === mark?.id;
  const isSemi = terms.some(isMark);
  if (!mark || plan.nullAware) return undefined;
  if (!isSemi && !terms.some((term) => isCall(term, "not") && isMark(term.inputs[0]))) return undefined;

  let condition = termsOf(plan);
  if (comparison && (isSemi || isNeverNull(comparison, presentInputsOf(plan, context)))) {
    condition = [...condition, ...conjunctsOf(comparison)];
  } else if (comparison) {
    // Without a key of its own the join would be a nested loop, which a null-aware mark avoids.
    if (!condition.some((term) => isCall(term, "equals"))) return undefined;
    condition = [...condition, coalesce(comparison, TRUE)];
  }
  const join = withTerms(
    { ...plan, type: isSemi ? "semi" : "anti", mark: undefined, comparison: undefined },
    condition,
  );
  const outputs = [{ column: mark, expression: isSemi ? TRUE : FALSE }];
  return { plan: extend(join, outputs), terms };
}
