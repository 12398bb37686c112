// Gives a row one value of each `rand()` or `uuidV4()` that the query writes. BETWEEN, NULLIF, AVG and many others
// use an argument twice, so such a call, a *draw*, becomes a column.
import { SoleraError } from "../errors/errors.ts";
import { isVolatile } from "../functions/scalar.ts";
import { extend } from "../plan/build.ts";
import { type Expression, reference } from "../plan/expression.ts";
import type { CallTerm } from "../sql/syntax.ts";
import { output } from "./plans.ts";
import type { Scope } from "./scope.ts";

export function isDraw(expression: Expression): boolean {
  return expression.kind === "call" && expression.inputs.length === 0 && isVolatile(expression);
}

/** An alias binds its term again, and gets the same column where it can. */
export function bindDraw(term: CallTerm, draw: Expression, { binder, steps, drawsInPlace }: Scope): Expression {
  if (drawsInPlace) return draw;
  const column = steps.draws.getOrInsertComputed(term, () => {
    const drawn = output(term.key, draw, binder);
    binder.drawCount++;
    steps.add((input) => extend(input, [drawn]));
    return drawn.column;
  });
  return reference(column);
}

/** For an expression whose scope `drawsInPlace`. */
export function refuseRepeatedDraws(expression: Expression, seen = new Set<Expression>()): void {
  if (expression.kind !== "call") return;
  if (seen.has(expression)) {
    const message = `${expression.name}() would give two values for one row here. Make it a column first.`;
    throw new SoleraError("unsupported", message);
  }
  if (isDraw(expression)) seen.add(expression);
  for (const input of expression.inputs) refuseRepeatedDraws(input, seen);
}
