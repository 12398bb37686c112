// Binds UNION, INTERSECT, EXCEPT and VALUES, whose rows must agree in their types.

import { LONG, type Value } from "../columns/types.ts";
import type { Span } from "../errors/errors.ts";
import { unify } from "../functions/coerce.ts";
import { aggregate, passThrough, predicate, project } from "../plan/build.ts";
import { type Column, type Expression, reference } from "../plan/expression.ts";
import type { Hints, Plan } from "../plan/plan.ts";
import type { QueryBody, SetOperation, ValuesList } from "../sql/syntax.ts";
import { type Binder, invalid, located } from "./binder.ts";
import { hintsFor } from "./hints.ts";
import { isDate } from "./intervals.ts";
import { distinctRows, fieldsOf, joinAlike, numberRows, oneRow, output, stack } from "./plans.ts";
import { bindBody } from "./query.ts";
import { type Field, innerScope, type Relation, type Scope, Steps } from "./scope.ts";
import { bindTerms } from "./terms.ts";

type Side = Readonly<{ plan: Plan; columns: readonly Column[] }>;

export function bindSetOperation({ operator, all, inputs, span }: SetOperation, scope: Scope): Relation {
  const { binder } = scope;
  binder.requireMultiStage(operator, span);
  const relations = inputs.map((input) => bindBody(input, scope));
  const names = relations[0].fields.map((field) => field.name);
  const written = relations.map(({ fields }) => fields.map((field) => reference(field.column)));
  const rows = unifyColumns(written, `Each side of ${operator}`, span, binder);
  const dates = names.map((_, index) => relations.every(({ fields }) => fields[index].isDate));
  const branches = relations.map(({ plan }, index) => ({ plan, values: rows[index] }));
  if (operator === "UNION") {
    const plan = stack(names, branches, binder);
    const relation = { plan, fields: resultsOf(plan.columns, dates) };
    return all ? relation : distinctRows(relation);
  }
  const [first, ...others] = branches.map(({ plan, values }): Side => {
    const outputs = values.map((value, index) => output(names[index], value, binder));
    return { plan: project(plan, outputs), columns: outputs.map(({ column }) => column) };
  });
  const hints = joinHintsOf(inputs[0]);
  const plan = others.reduce<Plan>((kept, other) => {
    const type = operator === "INTERSECT" ? "semi" : "anti";
    const pairs = first.columns.map((column, index) => [column, other.columns[index]]);
    if (!all) return { ...joinAlike(type, kept, other.plan, pairs), hints };
    // The nth copy of a row has a match if the other side has at least n.
    const [copy, copies] = ["copy", "copies"].map((name) => binder.ids.create(name, LONG));
    const numbered = numberRows(kept, copy, first.columns.map(reference), []);
    const counted = aggregate(other.plan, other.columns.map(passThrough), [
      { column: copies, name: "count", inputs: [] },
    ]);
    const condition = predicate("lessOrEqual", reference(copy), reference(copies));
    return { ...joinAlike(type, numbered, counted, pairs), condition, hints };
  }, first.plan);
  const relation = { plan, fields: resultsOf(first.columns, dates) };
  return all ? relation : distinctRows(relation);
}

/** The hint of a set operation stands in its first SELECT, and goes to the joins that it becomes. */
function joinHintsOf(body: QueryBody): Hints | undefined {
  if (body.kind === "query") return joinHintsOf(body.body);
  if (body.kind === "setOperation") return joinHintsOf(body.inputs[0]);
  const isColocated = body.kind === "select" && hintsFor("setOpOptions", body.hints)?.is_colocated_by_set_op_keys;
  return isColocated ? { is_colocated_by_join_keys: isColocated } : undefined;
}

export function bindValues({ rows, span }: ValuesList, outer: Scope): Relation {
  const { binder } = outer;
  binder.requireMultiStage("VALUES", span);
  const shared = innerScope(outer, [], "VALUES");
  const scopes = rows.map(() => ({ ...shared, steps: new Steps() }));
  const written = rows.map((row, index) => bindTerms(row, scopes[index]));
  const unified = unifyColumns(written, "Each row of VALUES", span, binder);
  const names = unified[0].map((_, index) => `EXPR$${index}`);
  const dates = names.map((_, index) => rows.every((row) => isDate(row[index], shared)));
  const constants = unified.map((row) => row.map((value) => binder.constantOf(value)));
  if (constants.every((row): row is Value[] => !row.includes(undefined))) {
    const columns = names.map((name, index) => binder.ids.create(name, unified[0][index].type));
    return { plan: { kind: "values", columns, rows: constants }, fields: resultsOf(columns, dates) };
  }
  const branches = unified.map((values, index) => ({ plan: scopes[index].steps.over(oneRow()), values }));
  const plan = stack(names, branches, binder);
  return { plan, fields: resultsOf(plan.columns, dates) };
}

function resultsOf(columns: readonly Column[], dates: readonly boolean[]): Field[] {
  return fieldsOf(columns).map((field, index) => ({ ...field, isDate: dates[index] }));
}

function unifyColumns(rows: Expression[][], subject: string, span: Span, binder: Binder): Expression[][] {
  const width = rows[0].length;
  const ragged = rows.find((row) => row.length !== width);
  if (ragged) throw invalid(`${subject} must have as many columns, but there are ${width} and ${ragged.length}.`, span);
  const columns = rows[0].map((_, index) => {
    const values = rows.map((row) => row[index]);
    return located(span, () => unify(values, binder.context));
  });
  return rows.map((_, index) => columns.map((column) => column[index]));
}
