// Turns a call of an aggregate into accumulations and a scalar expression over their results.
import { DOUBLE } from "../../columns/types.ts";
import { assert, SoleraError } from "../../errors/errors.ts";
import { type Expression, literal } from "../../plan/expression.ts";
import type { PlanningContext } from "../../plan/query.ts";
import { resolverOf } from "../scalar.ts";
import { chooseOverload } from "../signature.ts";
import type { Accumulate, AggregateRequest } from "./declare.ts";
import { aggregateSpellings, findAggregate, missingFeatureOf } from "./registry.ts";

export type { Accumulate, AggregatePart, AggregateRequest } from "./declare.ts";

export function isAggregate(name: string): boolean {
  return findAggregate(name) !== undefined || missingFeatureOf(name) !== undefined;
}

export function aggregateNames(): string[] {
  return aggregateSpellings.map(([spelling]) => spelling);
}

export function resolveAggregate(
  name: string,
  request: AggregateRequest,
  accumulate: Accumulate,
  context: PlanningContext,
): Expression {
  const missingFeature = missingFeatureOf(name);
  if (missingFeature)
    throw new SoleraError("unsupported", `${name} is not supported: Solera has no ${missingFeature}.`);
  const found = findAggregate(name);
  assert(found, "the name of an aggregate");
  const given =
    found.percent === undefined ? request.inputs : request.inputs.toSpliced(1, 0, literal(DOUBLE, found.percent));
  const resolver = resolverOf(context);
  const { overload, inputs } = chooseOverload(name, found.declaration.overloads, given, resolver);
  return overload.expand(inputs, { ...resolver, ...request, name, accumulate });
}
