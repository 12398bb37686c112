// The values that a request gives for `?` and `$1`. They become literals, and are never read as SQL.
import { SoleraError } from "../errors/errors.ts";
import { type Literal, literal } from "../plan/expression.ts";
import type { Parameter } from "../plan/query.ts";
import type { Statement } from "../sql/syntax.ts";
import type { Binder } from "./binder.ts";

export function checkParameterCount({ parameterCount }: Statement, parameters: readonly Parameter[]): void {
  if (parameters.length === parameterCount) return;
  const wanted = parameterCount === 1 ? "1 parameter" : `${parameterCount} parameters`;
  throw new SoleraError("validation", `The query has ${wanted}, but the request gives ${parameters.length}.`);
}

export function bindParameter(index: number, binder: Binder): Literal {
  const { parameters, blanks } = binder;
  if (index >= parameters.length) throw new SoleraError("validation", "Only a query can have parameters.");
  return blanks?.ofParameter(index, binder) ?? literal(parameters[index].type, parameters[index].value);
}
