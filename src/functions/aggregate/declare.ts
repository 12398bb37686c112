// How an aggregate is declared: as an expression over the few things that operators can accumulate.
import type { DataType, Value } from "../../columns/types.ts";
import type { Expression } from "../../plan/expression.ts";
import type { Accumulation, SortKey, Tally } from "../../plan/plan.ts";
import type { Description, Parameters, Resolver } from "../declare.ts";

/** An aggregate call as the query wrote it. `COUNT(*)` has no inputs. */
export type AggregateRequest = Readonly<{
  inputs: readonly Expression[];
  distinct: boolean;
  /** From WITHIN GROUP, or from an ORDER BY among the arguments. */
  orderBy: readonly SortKey[];
  /** Binds an expression that a string argument holds, over the rows that are aggregated. */
  bindText: (sql: string) => Expression;
  /** Nothing unless the rows come straight from one table. */
  segmentName: () => Expression | undefined;
  /** Given where each row has a frame of its own, whose values it would take too long to collect. */
  tally?: (name: Tally, value: Expression, rank?: Expression) => Expression;
}>;

export type AggregatePart = Readonly<{
  name: Accumulation;
  type: DataType;
  inputs: readonly Expression[];
  filter?: Expression;
  distinct?: boolean;
}>;

/** Adds a part to the node that is being built, and gives a reference to its result. */
export type Accumulate = (part: AggregatePart) => Expression;

/** The rows that an aggregate reads, and what it may use to build its expression. */
export type Group = Resolver &
  Omit<AggregateRequest, "inputs"> &
  Readonly<{
    /** As the query spelled it, for errors. */
    name: string;
    accumulate: Accumulate;
  }>;

/** The inputs are already checked and cast. */
export type Expansion = (inputs: readonly Expression[], group: Group) => Expression;

export type AggregateOverload = Readonly<{
  parameters: Parameters;
  defaults?: Readonly<Record<string, Value>>;
  expand: Expansion;
}>;

/** Its example runs over the sample table of `reference.ts`. */
export type AggregateFunction = Readonly<{ description: Description; overloads: readonly AggregateOverload[] }>;

export type Aggregates = Readonly<Record<string, AggregateFunction>>;

export function aggregate(
  declaration: Description & (AggregateOverload | { overloads: readonly AggregateOverload[] }),
): AggregateFunction {
  const { summary, aliases, example } = declaration;
  const overloads = "overloads" in declaration ? declaration.overloads : [declaration];
  return { description: { summary, aliases, example }, overloads };
}
