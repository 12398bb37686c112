// Lowers the single-stage dialect's two ways to read a second table: lookUp and IN_SUBQUERY.
import { INT } from "../columns/types.ts";
import { join } from "../plan/build.ts";
import { columnsRead, type Expression, FALSE, reference } from "../plan/expression.ts";
import type { Plan } from "../plan/plan.ts";
import { parse } from "../sql/parse.ts";
import type { CallTerm, Name, Term } from "../sql/syntax.ts";
import { embedded, invalid } from "./binder.ts";
import { output } from "./plans.ts";
import { bindQuery } from "./query.ts";
import { innerScope, rootScope, type Scope } from "./scope.ts";
import { markMatches } from "./subqueries.ts";
import { findTable, scanTable } from "./tables.ts";
import { bindTerm } from "./terms.ts";

/** `lookUp('table', 'column', 'key', value, ...)` is a left join with a dimension table. */
export function bindLookUp({ inputs, span }: CallTerm, scope: Scope): Expression {
  const { binder } = scope;
  if (inputs.length < 4 || inputs.length % 2 !== 0) {
    throw invalid("lookUp takes a table, a column, and a name and a value for each column of the primary key.", span);
  }
  const tableName = quotedName(inputs[0]);
  const table = findTable([tableName], scope);
  if (!table.isDimension)
    throw invalid(`lookUp needs a dimension table, and ${table.name} is not one.`, tableName.span);
  const { plan, fields } = scanTable(table, binder, tableName.text);
  const dimension = innerScope(rootScope(binder), fields, "lookUp");
  const columnNamed = (term: Term) => bindTerm({ kind: "name", parts: [quotedName(term)], span: term.span }, dimension);

  const keyTerms = inputs.filter((_, index) => index >= 2 && index % 2 === 0);
  const keys = keyTerms.map((term) => output(quotedName(term).text, columnNamed(term), binder));
  const given = new Set(keys.map(({ column }) => column.name.toLowerCase()));
  const missing = table.primaryKey.find((name) => !given.has(name.toLowerCase()));
  if (missing)
    throw invalid(`lookUp needs a value for ${missing}, which is in the primary key of ${table.name}.`, span);
  const values = keys.map((_, index) => bindTerm(inputs[3 + 2 * index], scope));
  for (const value of values) columnsRead(value, scope.steps.reads);
  const equalities = keys.map(({ column }, index) => binder.apply("equals", [values[index], reference(column)]));

  // Nothing enforces a primary key, and a repeated one must not repeat the query's rows.
  const { column, expression } = output(quotedName(inputs[1]).text, columnNamed(inputs[1]), binder);
  const unique: Plan = { kind: "aggregate", input: plan, keys, calls: [{ column, name: "any", inputs: [expression] }] };
  scope.steps.add((input) => join("left", input, unique, equalities));
  return reference(column);
}

/** `IN_SUBQUERY(value, 'SELECT ID_SET(column) FROM ...')` is 1 or 0, and needs no set to be serialised. */
export function bindInSubquery({ inputs, name, span }: CallTerm, scope: Scope): Expression {
  const { binder } = scope;
  const usage = invalid(`${name.text} takes a value and the text of a query that selects one ID_SET.`, span);
  const [value, text] = inputs;
  if (inputs.length !== 2 || text.kind !== "string") throw usage;
  const { body: query } = embedded(() => parse(text.text));
  if (query.kind !== "query" || query.body.kind !== "select" || query.body.items.length !== 1) throw usage;
  const [{ term }] = query.body.items;
  if (term.kind !== "call" || term.key !== "idset" || term.inputs.length === 0 || term.filter) throw usage;
  const body = { ...query.body, items: [{ term: term.inputs[0] }] };
  const members = embedded(() => bindQuery({ ...query, body, limit: undefined }, rootScope(binder)));
  const isMember = markMatches("equals", [bindTerm(value, scope)], members, scope);
  return binder.cast(binder.apply("coalesce", [isMember, FALSE]), INT);
}

function quotedName(term: Term): Name {
  if (term.kind !== "string") throw invalid("lookUp takes the names of its table and columns as strings.", term.span);
  return term;
}
