// Turns a function's name and arguments into a typed expression, and such an expression into code.
import type { DataType } from "../columns/types.ts";
import { assert, SoleraError } from "../errors/errors.ts";
import { dialectOf } from "../plan/dialect.ts";
import { type Call, call, type Expression, literal } from "../plan/expression.ts";
import type { PlanningContext } from "../plan/query.ts";
import { castTo } from "./coerce.ts";
import type { Overload, Resolver, Result } from "./declare.ts";
import type { Implementation, RowImplementation } from "./implementation.ts";
import { declaredFunctions, type Entry, findFunction } from "./registry.ts";
import { cheapest, chooseOverload, resolveTypeName } from "./signature.ts";
import { refuseIfUnsupported } from "./unsupported.ts";

/** Nothing if there is no such function. */
export function resolveScalar(
  name: string,
  inputs: readonly Expression[],
  context: PlanningContext,
): Expression | undefined {
  const entry = findFunction(name);
  if (entry?.description || entry?.variantOf) return resolve(entry, inputs, resolverOf(context));
  refuseIfUnsupported(name);
  return undefined;
}

/** Every name that a query may call. */
export function scalarNames(): string[] {
  return [...declaredFunctions.values()].flatMap(({ name, description, variantOf }) =>
    description || variantOf ? [name, ...(description?.aliases ?? [])] : [],
  );
}

/** For any call but that of a `CoreFunction`. */
export function implementationOf(target: Call): Implementation {
  const overload = overloadOf(target);
  assert(overload, `a function ${target.name} that takes these arguments`);
  const { handlesNulls, volatile, bounds } = overload;
  const traits = { handlesNulls, volatile, bounds };
  if ("kernel" in overload) return { ...traits, prepare: overload.kernel, makesNulls: overload.makesNulls };
  const evaluate = "evaluate" in overload ? overload.evaluate : overload.specialize(target);
  return { ...traits, evaluate: evaluate as RowImplementation["evaluate"] };
}

/** Whether this call, whatever its inputs do, may give different results for equal inputs. */
export function isVolatile(target: Call): boolean {
  const overloads = declaredFunctions.get(target.name)?.overloads ?? [];
  return overloads.some((overload) => "volatile" in overload) && overloadOf(target)?.volatile === true;
}

/** Whether some rows may make this call fail, so that it must stay behind its guards. Not for a `CoreFunction`. */
export function canFail(target: Call): boolean {
  const overload = overloadOf(target);
  if (typeof overload?.canFail === "function") return overload.canFail(target);
  return overload?.canFail ?? !(overload && "kernel" in overload);
}

export function resolverOf(context: PlanningContext): Resolver {
  const resolver: Resolver = {
    context,
    dialect: dialectOf(context.settings),
    apply(name, ...inputs) {
      const entry = findFunction(name);
      assert(entry, `a function named ${name}`);
      return resolve(entry, inputs, resolver);
    },
    cast: (expression, type) => castTo(expression, type, context),
    fold: (expression) => fold(expression, context),
  };
  return resolver;
}

function resolve({ name, overloads }: Entry, given: readonly Expression[], resolver: Resolver): Expression {
  const { overload, inputs } = chooseOverload(name, overloads, given, resolver);
  const typeOf = (result: Result): DataType => {
    if (typeof result === "function") return result(inputs, resolver);
    return resolveTypeName(typeof result === "string" ? result : result[resolver.dialect.name], overload, inputs);
  };
  if ("expand" in overload) {
    const expansion = overload.expand(inputs, resolver);
    return overload.returns ? resolver.cast(expansion, typeOf(overload.returns)) : expansion;
  }
  const resolved = call(name, typeOf(overload.returns), inputs);
  overload.check?.(resolved);
  return resolved;
}

/** A call's inputs are already cast, so they lead back to the overload that was chosen for them. */
function overloadOf({ name, inputs }: Call): Exclude<Overload, { expand: unknown }> | undefined {
  const overloads = declaredFunctions.get(name)?.overloads ?? [];
  const runnable = overloads.flatMap((overload) => ("expand" in overload ? [] : [overload]));
  return runnable.length === 1 ? runnable[0] : cheapest(runnable, inputs);
}

function fold(expression: Expression, context: PlanningContext): Expression {
  if (expression.kind === "literal" || !isConstant(expression)) return expression;
  try {
    return literal(expression.type, context.evaluateConstant(expression));
  } catch (error) {
    // It may sit in a branch that no row takes, so it fails only when it runs.
    if (error instanceof SoleraError && error.code === "execution") return expression;
    throw error;
  }
}

function isConstant(expression: Expression): boolean {
  if (expression.kind !== "call") return expression.kind === "literal";
  return !isVolatile(expression) && expression.inputs.every(isConstant);
}
