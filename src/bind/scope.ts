// What a term can see where it is written, and where the plan nodes that it needs will go.
import type { DataType } from "../columns/types.ts";
import type { Column, ColumnId, Expression } from "../plan/expression.ts";
import type { Plan } from "../plan/plan.ts";
import type { Hint, Term } from "../sql/syntax.ts";
import type { Aggregation } from "./aggregation.ts";
import type { Binder } from "./binder.ts";
import type { NamedQuery } from "./definitions.ts";
import { NameIndex } from "./names.ts";
import type { Windows } from "./windows.ts";

/** A column as SQL names it. */
export type Field = Readonly<{
  name: string;
  column: Column;
  /** What may stand before the name: an alias, or a database and a table. */
  qualifier?: readonly string[];
  /** A virtual column is left out of `*`. One that USING has merged also needs its qualifier. */
  hidden?: "virtual" | "merged";
  /** Where `column` shows stand-ins: the same column with its NULLs. */
  stored?: Column;
  isMultiValue?: boolean;
  /** A whole number that is added to it counts days. */
  isDate?: boolean;
  /** The type that it has in a reply, if not its own. */
  primitive?: DataType;
}>;

/** `plan` may produce more columns than the fields show. */
export type Relation = Readonly<{ plan: Plan; fields: readonly Field[] }>;

/** An item of a select list, once stars are expanded. */
export type Selected = Readonly<{ name: string; term: Term; position: number; isAliased: boolean }>;

export type Scope = Readonly<{
  binder: Binder;
  parent?: Scope;
  fields: NameIndex<Field>;
  /** Names the place in errors, as in "WHERE". */
  clause: string;
  steps: Steps;
  hints: readonly Hint[];
  /** Numbers the terms of one SELECT, so that those written alike are known to be the same. */
  termKeys: { byTerm: Map<Term, string>; byText: Map<string, string> };
  /** Set once a name in or below this scope turns out to be a column of a scope above. */
  correlation: { found: boolean };
  definitions?: NameIndex<NamedQuery>;
  /** The first `visibleCount` items can be used by their aliases. */
  aliases?: Readonly<{ items: NameIndex<Selected>; visibleCount: number }>;
  /** Above GROUP BY or DISTINCT, only these terms, by their keys, can read the fields. */
  groups?: Readonly<{ columns: ReadonlyMap<string, Field>; rule: string }>;
  /** Inside a branch of CASE or COALESCE: what must hold for a row to reach it. */
  guard?: () => Expression;
  /** No column can be added to its rows, which are the pairs of a join or those of a file. */
  drawsInPlace?: boolean;
  aggregation?: Aggregation;
  windows?: Windows;
}>;

/** Nodes to be stacked on a plan that is not finished yet, such as the joins that compute subqueries. */
export class Steps {
  /** The columns of the scope that the steps read. */
  readonly reads = new Set<ColumnId>();
  readonly draws = new Map<Term, Column>();
  private readonly steps: ((input: Plan) => Plan)[] = [];

  get count(): number {
    return this.steps.length;
  }

  add(step: (input: Plan) => Plan): void {
    this.steps.push(step);
  }

  over(input: Plan): Plan {
    return this.steps.reduce((plan, step) => step(plan), input);
  }
}

export function rootScope(binder: Binder): Scope {
  return {
    binder,
    fields: new NameIndex([], binder.ignoresCase),
    clause: "this place",
    steps: new Steps(),
    hints: [],
    termKeys: { byTerm: new Map(), byText: new Map() },
    correlation: { found: false },
  };
}

export function innerScope(parent: Scope, fields: readonly Field[], clause: string): Scope {
  const { binder } = parent;
  return { ...rootScope(binder), parent, fields: new NameIndex(fields, binder.ignoresCase), clause };
}

/** Notes that the scopes from `inner` up to, but without, `owner` read a column from outside. */
export function markCorrelated(inner: Scope, owner?: Scope): void {
  for (let scope: Scope | undefined = inner; scope && scope !== owner; scope = scope.parent) {
    scope.correlation.found = true;
  }
}
