// How a scalar function is declared. Its lookup, argument checks, implicit casts, reference entry and test derive from that.
import type { DataType, SimpleTypeName, Value } from "../columns/types.ts";
import type { Bounds, Shape } from "../columns/vector.ts";
import { assert } from "../errors/errors.ts";
import type { Dialect } from "../plan/dialect.ts";
import type { Call, Expression } from "../plan/expression.ts";
import type { PlanningContext } from "../plan/query.ts";
import type { KernelImplementation } from "./implementation.ts";

type SimpleName = Exclude<SimpleTypeName, "NULL"> | "BIG_DECIMAL";

/** Every `T` of one call is cast to their common type. */
export type TypeName = `${SimpleName | "T"}${"" | " ARRAY"}`;

/** `ANY`, `ARRAY` and `MAP` take an argument in the type that it has. */
export type ParameterType = TypeName | "ANY" | "ARRAY" | "MAP";

/**
 * `literal STRING` must be a constant other than NULL, and is a `Literal` in the call.
 * `INT?` may be left out.
 * `...STRING` takes all remaining arguments, one at least; `...STRING?` takes none too.
 */
export type Parameter = `${"" | "..."}${"" | "literal "}${ParameterType}${"" | "?"}`;

export type Parameters = Readonly<Record<string, Parameter>>;

/** What an expansion or a result type may use. */
export type Resolver = Readonly<{
  context: PlanningContext;
  dialect: Dialect;
  /** Resolves a call of any function or operator, internal ones included. */
  apply(name: string, ...inputs: Expression[]): Expression;
  cast(expression: Expression, type: DataType): Expression;
  /** The literal that `expression` always equals, or else `expression` itself. */
  fold(expression: Expression): Expression;
}>;

export type Result =
  | TypeName
  | Readonly<{ sse: TypeName; mse: TypeName }>
  | ((inputs: readonly Expression[], resolver: Resolver) => DataType);

/**
 * Its arguments are the `Value`s of the declared parameters, which the body annotates. An INT or LONG result
 * may be a number or a bigint. It throws a `SoleraError` for bad input.
 */
export type Evaluate = (...inputs: never[]) => Value;

type Traits = Readonly<{
  returns: Result;
  handlesNulls?: boolean;
  volatile?: boolean;
  /** Some values make it fail, limits on size aside. Unless stated, a kernel cannot and TypeScript can. */
  canFail?: boolean | ((call: Call) => boolean);
  bounds?: (inputs: readonly Shape[]) => Bounds | undefined;
  /** Refuses bad constants while the query is planned, even if no row reaches the function. */
  check?: (call: Call) => void;
}>;

export type Body =
  | (Traits & Readonly<{ evaluate: Evaluate }>)
  /** For work that is done once for each call, such as reading its types or compiling a literal pattern. */
  | (Traits & Readonly<{ specialize: (call: Call) => Evaluate }>)
  | (Traits & Readonly<{ kernel: KernelImplementation["prepare"]; makesNulls?: boolean }>)
  /** The inputs are already checked and cast. With `returns`, the expansion is cast to that type. */
  | Readonly<{ expand: (inputs: readonly Expression[], resolver: Resolver) => Expression; returns?: Result }>;

export type Signature = Readonly<{
  parameters: Parameters;
  /** Values for optional parameters that are left out. One with no default is absent from the call. */
  defaults?: Readonly<Record<string, Value>>;
}>;

export type Overload = Body & Signature;

/** As the HTTP API shows a value: BYTES in hexadecimal, and a TIMESTAMP or BIG_DECIMAL as text. */
export type Shown = null | boolean | number | bigint | string | readonly Shown[] | { readonly [key: string]: Shown };

export type Description = Readonly<{
  summary: string;
  aliases?: readonly string[];
  /** An expression in the MSE dialect, and its value. */
  example: readonly [string, Shown];
}>;

export type ScalarFunction = Readonly<{
  /** Absent from an internal function, which a query cannot name. */
  description?: Description;
  /** In place of a description: the function under which the reference lists this one. */
  variantOf?: string;
  /** The one whose arguments need the mildest casts is taken, and the first among equals. */
  overloads: readonly Overload[];
}>;

/** Functions by their declared names. Queries may spell these in any case, and with underscores. */
export type Functions = Readonly<Record<string, ScalarFunction>>;

export function scalar(declaration: Description & (Overload | { overloads: readonly Overload[] })): ScalarFunction {
  const { summary, aliases, example } = declaration;
  const overloads = "overloads" in declaration ? declaration.overloads : [declaration];
  return { description: { summary, aliases, example }, overloads };
}

/** A function that only expansions and the binder call. */
export function internal(...overloads: readonly Overload[]): ScalarFunction {
  return { overloads };
}

/** The value of an argument whose parameter is declared `literal`. */
export function constantOf<T extends Value>(input: Expression): T {
  assert(input.kind === "literal", "a literal argument");
  return input.value as T;
}

/** Names match whatever their case and underscores. */
export function canonicalName(name: string): string {
  return name.replaceAll("_", "").toLowerCase();
}
