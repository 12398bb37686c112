// Groups by the number of a bucket rather than by its start.
import { isInteger } from "../columns/classes.ts";
import { extend } from "../plan/build.ts";
import { type Call, type Expression, reference } from "../plan/expression.ts";
import type { Output, Plan } from "../plan/plan.ts";
import { mapArguments } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";

/**
 * Aggregate(by day * 86400000)  =>  Project(day * 86400000, Aggregate(by day))
 *
 * Safe because the steps that move up give different results for different integers. The keys that are left lie close
 * together, so their groups fit an array, and the steps run once for each group.
 */
export function groupBeforeScaling(plan: Plan, context: Context): Plan {
  if (plan.kind !== "aggregate") return plan;
  const scaled: Output[] = [];
  const keys = plan.keys.map((key): Output => {
    const steps = oneToOneSteps(key.expression);
    const innermost = steps.at(-1);
    if (!innermost || !steps.some(({ name }) => name === "times" || name === "startOfMonth")) return key;
    const expression = operandOf(innermost);
    const column = context.ids.create(key.column.name, expression.type);
    const rebuilt = steps.reduceRight<Expression>(
      (inner, step) => mapArguments(step, (input) => (input.kind === "literal" ? input : inner)),
      reference(column),
    );
    scaled.push({ column: key.column, expression: rebuilt });
    return { column, expression };
  });
  return scaled.length === 0 ? plan : extend({ ...plan, keys }, scaled);
}

/** From the outermost in. */
function oneToOneSteps(expression: Expression): Call[] {
  return expression.kind === "call" && isOneToOne(expression)
    ? [expression, ...oneToOneSteps(operandOf(expression))]
    : [];
}

function isOneToOne({ name, type, inputs }: Call): boolean {
  const constants = inputs.filter((input) => input.kind === "literal").map(({ value }) => value);
  const isOfIntegers = isInteger(type) && inputs.every((input) => isInteger(input.type));
  if (!isOfIntegers || inputs.length - constants.length !== 1 || constants.includes(null)) return false;
  if (name === "times") return Number(constants[0]) !== 0;
  return name === "convert" ? type.name !== "INT" : ["plus", "minus", "startOfMonth"].includes(name);
}

function operandOf({ inputs: [first, second] }: Call): Expression {
  return first.kind === "literal" ? second : first;
}
