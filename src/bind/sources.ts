// Binds the items of FROM.
import { INT, typeText } from "../columns/types.ts";
import type { Plan } from "../plan/plan.ts";
import type { Alias, DerivedSource, Hint, Query, Source, UnnestSource } from "../sql/syntax.ts";
import { invalid } from "./binder.ts";
import { useDefinition } from "./definitions.ts";
import { findGapfill } from "./gapfill.ts";
import { checkHints, hintsFor } from "./hints.ts";
import { bindJoin } from "./joins.ts";
import { fieldsOf, oneRow } from "./plans.ts";
import { bindQuery, implicitLimitOf } from "./query.ts";
import { innerScope, type Relation, type Scope } from "./scope.ts";
import { bindTable } from "./tables.ts";
import { bindTerm } from "./terms.ts";

/** `lateral` also sees the items to the left. */
export type SourceScope = Readonly<{ outer: Scope; lateral: Scope; hints: readonly Hint[] }>;

export function bindSource(source: Source, scope: SourceScope): Relation {
  const relation = bindByKind(source, scope);
  scope.outer.binder.countColumns(relation.fields.length);
  return relation;
}

function bindByKind(source: Source, scope: SourceScope): Relation {
  switch (source.kind) {
    case "table": {
      const defined = source.name.length === 1 ? useDefinition(source.name[0], scope.outer) : undefined;
      checkHints(source.hints, scope.outer.binder);
      const hints = hintsFor("tableOptions", source.hints);
      return aliased(defined ?? bindTable(source.name, scope.outer, hints), source.alias);
    }
    case "derived":
      return bindDerived(source, scope);
    case "unnest":
      return bindUnnest(source, { plan: oneRow(), fields: [] }, false, scope.lateral);
    case "join":
      return bindJoin(source, scope);
  }
}

/** Repeats the rows of `input` for their elements. The fields are only the new ones. */
export function bindUnnest(source: UnnestSource, input: Relation, outer: boolean, parent: Scope): Relation {
  const { binder } = parent;
  const { alias } = source;
  binder.requireMultiStage("UNNEST", source.span);
  const scope = innerScope(parent, input.fields, "UNNEST");
  const arrays = source.arrays.map((term, index) => {
    const expression = bindTerm(term, scope);
    const { type } = expression;
    if (type.name !== "ARRAY") throw invalid(`UNNEST takes arrays, not ${typeText(type)}.`, term.span);
    const name = alias && source.arrays.length === 1 ? alias.name.text : `EXPR$${index}`;
    return { column: binder.ids.create(name, type.element), expression };
  });
  const ordinality = source.hasOrdinality ? binder.ids.create("ORDINALITY", INT) : undefined;
  const plan: Plan = { kind: "unnest", input: scope.steps.over(input.plan), arrays, ordinality, outer };
  const columns = [...arrays.map(({ column }) => column), ...(ordinality ? [ordinality] : [])];
  return aliased({ plan, fields: fieldsOf(columns) }, alias);
}

export function aliased(relation: Relation, alias: Alias | undefined): Relation {
  if (!alias) return relation;
  const { name, columns } = alias;
  const count = relation.fields.filter((field) => !field.hidden).length;
  if (columns.length > count)
    throw invalid(`${name.text} names ${columns.length} columns but has ${count}.`, name.span);
  const qualifier = [name.text];
  const fields = relation.fields.map((field, index) => ({
    ...field,
    qualifier,
    name: columns[index]?.text ?? field.name,
  }));
  return { plan: relation.plan, fields };
}

function bindDerived({ query, isLateral, alias, span }: DerivedSource, { outer, lateral }: SourceScope): Relation {
  if (!outer.binder.fillsGaps) outer.binder.requireMultiStage("A subquery", span);
  return aliased(bindQuery(query, isLateral ? lateral : outer, implicitLimitOf(outer)), alias);
}

/** Whether any level of a query, from the outermost in, has a GAPFILL. */
export function fillsGaps({ body }: Query): boolean {
  if (body.kind !== "select") return body.kind === "query" && fillsGaps(body);
  return findGapfill(body) !== undefined || (body.from?.kind === "derived" && fillsGaps(body.from.query));
}
