// Gives a statement's names and types their meaning, and lowers it to the nodes that operators run.
import type { Parameter, PlanningContext, Query } from "../plan/query.ts";
import type { Statement } from "../sql/syntax.ts";
import { Binder } from "./binder.ts";
import type { Blanks } from "./blanks.ts";
import { checkParameterCount } from "./parameters.ts";
import { bindQuery, implicitLimitOf } from "./query.ts";
import { asReported } from "./result-types.ts";
import { type Relation, rootScope, type Scope } from "./scope.ts";
import { fillsGaps } from "./sources.ts";
import { describeTable, showTables } from "./system-tables.ts";
import { findTable } from "./tables.ts";

export function bind(
  statement: Statement,
  context: PlanningContext,
  parameters: readonly Parameter[] = [],
  blanks?: Blanks,
): Query {
  const { text, body, explain } = statement;
  checkParameterCount(statement, parameters);
  const binder = new Binder(context, text, parameters, blanks);
  const { plan, fields } = bindStatementBody(body, rootScope(binder));
  const columns = fields.map(({ name, column }) => ({ name, type: column.type, id: column.id }));
  return { plan, columns, explain, tables: [...binder.tablesRead] };
}

function bindStatementBody(body: Statement["body"], scope: Scope): Relation {
  switch (body.kind) {
    case "showTables":
      return showTables(scope.binder);
    case "describe":
      return describeTable(findTable(body.table, scope), scope.binder);
    case "query":
      scope.binder.fillsGaps = fillsGaps(body);
      return asReported(bindQuery(body, scope, implicitLimitOf(scope)), scope.binder);
  }
}
