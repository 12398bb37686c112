// Gives a statement's names and types their meaning, and lowers it to the nodes that operators run.
import type { PlanningContext, Query } from "../plan/query.ts";
import type { Statement } from "../sql/syntax.ts";
import { Binder } from "./binder.ts";
import { bindQuery, implicitLimitOf } from "./query.ts";
import { asReported } from "./result-types.ts";
import { type Relation, rootScope, type Scope } from "./scope.ts";
import { fillsGaps } from "./sources.ts";
import { describeTable, showTables } from "./system-tables.ts";
import { findTable } from "./tables.ts";

export function bind({ text, body, explain }: Statement, context: PlanningContext): Query {
  const { plan, fields } = bindStatementBody(body, rootScope(new Binder(context, text)));
  const columns = fields.map(({ name, column }) => ({ name, type: column.type, id: column.id }));
  return { plan, columns, explain };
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
