// Turns a join on an OR of equalities, which would try every pair of rows, into one hash join for each branch.
import { BOOLEAN } from "../columns/types.ts";
import { isVolatile } from "../expressions/core.ts";
import { coalesce, extend, filter, isCall, join, predicate, termsOf, twinOf, withTerms } from "../plan/build.ts";
import { anyOf, conjunctsOf, type Expression, FALSE, literal, reference } from "../plan/expression.ts";
import { type Branch, columnsOf, type Join, type Plan } from "../plan/plan.ts";
import { substitute } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { estimate } from "./estimate.ts";
import { canFail } from "./expression-facts.ts";
import { keyOf } from "./join-keys.ts";
import { share, useAgain } from "./shared.ts";

type Terms = readonly Expression[];

const BRANCHES_MAX = 8;
/** How many pairs a nested loop tries in the time that a hash join spends on one row. */
const PAIRS_PER_HASHED_ROW = 8;

/**
 * InnerJoin(a OR b)  =>  InnerJoin(a) UNION ALL InnerJoin(b AND a IS NOT TRUE)
 * LeftJoin(a OR b)   =>  InnerJoin(a OR b) UNION ALL AntiJoin(a OR b), padded with NULL
 * MarkJoin(a OR b)   =>  MarkJoin(a) OR MarkJoin(b), and likewise for semi and anti joins
 */
export function splitDisjunctiveJoin(plan: Plan, context: Context): Plan {
  if (plan.kind !== "join" || !["inner", "left", "semi", "anti", "mark"].includes(plan.type)) return plan;
  const terms = termsOf(plan);
  const hasKey = (condition: Expression): boolean => conjunctsOf(condition).some((term) => keyOf(term, plan));
  const choice = terms.filter((term) => isCall(term, "or")).find(({ inputs }) => inputs.every(hasKey));
  if (!choice || choice.inputs.length > BRANCHES_MAX || canFail(choice)) return plan;
  if (terms.some(hasKey) || terms.some(isVolatile)) return plan;
  const [leftRows, rightRows] = [plan.left, plan.right].map((side) => estimate(side, context).rows);
  if (leftRows * rightRows < PAIRS_PER_HASHED_ROW * choice.inputs.length * (leftRows + rightRows)) return plan;

  const others = terms.filter((term) => term !== choice);
  if (plan.type === "left") return matchesAndRest(plan, choice.inputs, others, context);
  return (plan.type === "inner" ? unionOfJoins : anyOfMarks)(plan, choice.inputs, others, context);
}

function unionOfJoins(plan: Join, alternatives: Terms, others: Terms, context: Context): Plan {
  const sides = [plan.left, plan.right].map((side) => share(side, context));
  const branches = alternatives.map((alternative, index) => {
    const [left, right] = sides.map((side) => useAgain(side, context));
    const twins = new Map([...left.twins, ...right.twins]);
    const notYetMatched = alternatives.slice(0, index).map((earlier) => predicate("not", coalesce(earlier, FALSE)));
    const terms = [...conjunctsOf(alternative), ...notYetMatched, ...others].map((term) => substitute(term, twins));
    const input = join("inner", left.plan, right.plan, terms);
    return { input, columnIds: columnsOf(input).map(({ id }) => id) };
  });
  return { kind: "union", columns: columnsOf(plan), branches };
}

function matchesAndRest(plan: Join, alternatives: Terms, others: Terms, context: Context): Plan {
  const [left, right] = [plan.left, plan.right].map((side) => share(side, context));
  const asBranch = (type: "inner" | "anti"): Branch => {
    const uses = [left, right].map((side) => useAgain(side, context));
    const twins = new Map(uses.flatMap((use) => [...use.twins]));
    const renamed = (terms: Terms): Terms => terms.map((term) => substitute(term, twins));
    const split = type === "inner" ? unionOfJoins : anyOfMarks;
    const rows = split(join(type, uses[0].plan, uses[1].plan, []), renamed(alternatives), renamed(others), context);
    const padding = uses[1].plan.columns.map((column) => ({
      column: twinOf(column, context),
      expression: literal(column.type, null),
    }));
    const rightColumns = type === "inner" ? uses[1].plan.columns : padding.map(({ column }) => column);
    const columnIds = [...uses[0].plan.columns, ...rightColumns].map(({ id }) => id);
    return { input: type === "inner" ? rows : extend(rows, padding), columnIds };
  };
  return { kind: "union", columns: columnsOf(plan), branches: [asBranch("inner"), asBranch("anti")] };
}

function anyOfMarks(plan: Join, alternatives: Terms, others: Terms, context: Context): Plan {
  const shared = share(plan.right, context);
  const marks = alternatives.map(() => context.ids.create("matches", BOOLEAN));
  const marked = alternatives.reduce<Plan>((left, alternative, index) => {
    const { plan: right, twins } = useAgain(shared, context);
    const terms = [...conjunctsOf(alternative), ...others].map((term) => substitute(term, twins));
    return withTerms({ ...plan, type: "mark", left, right, mark: marks[index] }, terms);
  }, plan.left);
  const matches = anyOf(marks.map(reference));
  if (plan.mark) return extend(marked, [{ column: plan.mark, expression: matches }]);
  return filter(marked, [plan.type === "semi" ? matches : predicate("not", matches)]);
}
