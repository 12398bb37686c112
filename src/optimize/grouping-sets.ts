// Gives each grouping set an aggregation of its own, whose keys are narrower than those of all the sets together.
import { withFreshColumns } from "../plan/build.ts";
import { type ColumnId, type Expression, literal } from "../plan/expression.ts";
import { type Aggregate, columnsOf, type Plan } from "../plan/plan.ts";
import { substituteIn } from "../plan/rewrite.ts";
import { dropDerivedKeys } from "./aggregates.ts";
import type { Context } from "./context.ts";
import { estimate } from "./estimate.ts";
import { share, useAgain } from "./shared.ts";
import { simplifyExpressions } from "./simplify.ts";

const SETS_MAX = 16;
const ROWS_MIN = 50_000;

/**
 * Aggregate(by n, .., Join(x, Values(n = 0, 1)))  =>  Union(Aggregate(by 0, .., x), Aggregate(by 1, .., x))
 *
 * Safe because n is a key, so rows with different values of it never share a group.
 */
export function splitGroupingSets(plan: Plan, context: Context): Plan {
  if (plan.kind !== "aggregate" || plan.input.kind !== "join" || plan.hints || context.settings.groupsMax) return plan;
  const { type, left, right, keys, condition } = plan.input;
  if (type !== "inner" || keys.length > 0 || condition || right.kind !== "values") return plan;
  const [number, ...otherColumns] = right.columns;
  const values = right.rows.map(([value]) => value);
  const isKey = plan.keys.some(({ expression }) => expression.kind === "column" && expression.id === number?.id);
  const areDifferent = values.every(Number.isInteger) && new Set(values).size === values.length;
  if (!isKey || otherColumns.length > 0 || !areDifferent || values.length < 2 || values.length > SETS_MAX) return plan;
  if (estimate(left, context).rows < ROWS_MIN) return plan;

  const rows = share(left, context);
  const branches = values.map((value) => {
    const { plan: input, twins } = useAgain(rows, context);
    const replacements = new Map<ColumnId, Expression>(twins).set(number.id, literal(number.type, value));
    const grouped = withFreshColumns(substituteIn({ ...plan, input }, replacements) as Aggregate, context.ids);
    const columnIds = columnsOf(grouped).map(({ id }) => id);
    return { input: dropDerivedKeys(simplifyExpressions(grouped, context)), columnIds };
  });
  return { kind: "union", columns: columnsOf(plan), branches };
}
