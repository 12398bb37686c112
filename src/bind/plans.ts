// Plan shapes that several parts of the binder lower to.

import { passThrough, project } from "../plan/build.ts";
import { type Column, type Expression, reference } from "../plan/expression.ts";
import type { Frame, Join, JoinType, Output, Plan, SortKey } from "../plan/plan.ts";
import type { Binder } from "./binder.ts";
import type { Field, Relation } from "./scope.ts";

export const ROWS_SO_FAR: Frame = {
  unit: "rows",
  start: { kind: "unbounded" },
  end: { kind: "current" },
  exclude: "noOthers",
};

/** What a query without FROM reads. */
export function oneRow(): Plan {
  return { kind: "values", columns: [], rows: [[]] };
}

/** A join on pairs of columns, in which NULL matches NULL. */
export function joinAlike(type: JoinType, left: Plan, right: Plan, pairs: readonly (readonly Column[])[]): Join {
  const keys = pairs.map(([one, other]) => ({ left: reference(one), right: reference(other), nullsEqual: true }));
  return { kind: "join", type, left, right, keys };
}

export function output(name: string, expression: Expression, binder: Binder): Output {
  return { column: binder.ids.create(name, expression.type), expression };
}

export function ascending(column: Column): SortKey {
  return { expression: reference(column), descending: false, nullsFirst: false };
}

export function distinctRows({ plan, fields }: Relation): Relation {
  const keys = fields.map((field) => passThrough(field.column));
  return { plan: { kind: "aggregate", input: plan, keys, calls: [] }, fields };
}

export function numberRows(
  input: Plan,
  column: Column,
  partitionBy: readonly Expression[],
  orderBy: readonly SortKey[],
): Plan {
  const calls = [{ column, name: "rowNumber", inputs: [], frame: ROWS_SO_FAR }] as const;
  return { kind: "window", input, partitionBy, orderBy, calls };
}

/** UNION ALL of inputs, each with the values that it gives. The first decides the types. */
export function stack(
  names: readonly string[],
  inputs: readonly Readonly<{ plan: Plan; values: readonly Expression[] }>[],
  binder: Binder,
): Plan & { kind: "union" } {
  const columns = names.map((name, index) => binder.ids.create(name, inputs[0].values[index].type));
  const branches = inputs.map(({ plan, values }) => {
    const outputs = values.map((value, index) => output(names[index], value, binder));
    return { input: project(plan, outputs), columnIds: outputs.map(({ column }) => column.id) };
  });
  return { kind: "union", columns, branches };
}

/** One more use of a relation that is computed once. */
export function share({ plan, fields }: Relation, sharedId: number, binder: Binder): Relation {
  const columns = fields.map((field) => binder.copyOf(field.column));
  const columnIds = fields.map((field) => field.column.id);
  return {
    plan: { kind: "shared", sharedId, input: plan, columnIds, columns },
    fields: fields.map((field, index) => ({ ...field, column: columns[index] })),
  };
}

export function fieldsOf(columns: readonly Column[]): Field[] {
  return columns.map((column) => ({ name: column.name, column }));
}
