// The multi-stage dialect reports some types as others. This changes only the reply, and never a value.
import { DOUBLE_DIGITS } from "../columns/decimal.ts";
import { type DataType, DOUBLE, INT, LONG, STRING } from "../columns/types.ts";
import { project } from "../plan/build.ts";
import type { Expression } from "../plan/expression.ts";
import { reference } from "../plan/expression.ts";
import type { Output } from "../plan/plan.ts";
import type { Term } from "../sql/syntax.ts";
import type { Binder } from "./binder.ts";
import { output } from "./plans.ts";
import type { Relation } from "./scope.ts";

const INT_DIGITS = 10;

/** Pinot reports a decimal whose size the query spells out as the primitive type of that size. */
export function primitiveFor(term: Term, value: Expression): DataType | undefined {
  if (term.kind === "number" && term.text.endsWith(".") && term.text.length <= INT_DIGITS) return INT;
  if (isRoundedShortLiteral(term)) return INT;
  if (term.kind !== "cast" || value.type.name !== "BIG_DECIMAL" || !value.type.fixed) return undefined;
  const { precision, scale } = value.type.fixed;
  if (scale > 0) return precision <= DOUBLE_DIGITS ? DOUBLE : undefined;
  const wasInt = value.kind === "call" && value.inputs[0].type.name === "INT";
  return precision < INT_DIGITS || (precision === INT_DIGITS && wasInt) ? INT : LONG;
}

/** To Pinot 2.5 is a decimal, and so its floor is a decimal with no fraction. */
function isRoundedShortLiteral(term: Term): boolean {
  if (term.kind !== "call" || !["floor", "ceil", "ceiling"].includes(term.key)) return false;
  const [input] = term.inputs;
  return input.kind === "number" && /^-?\d{0,9}\.\d*$/.test(input.text);
}

export function asReported({ plan, fields }: Relation, binder: Binder): Relation {
  const types = fields.map(({ column, primitive }) => (column.type.name === "JSON" ? STRING : primitive));
  if (binder.dialect.name === "sse" || !types.some(Boolean)) return { plan, fields };
  const outputs = fields.map(({ name, column }, index): Output => {
    return output(name, binder.cast(reference(column), types[index] ?? column.type), binder);
  });
  return { plan: project(plan, outputs), fields: outputs.map(({ column }) => ({ name: column.name, column })) };
}
