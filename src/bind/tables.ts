// Finds tables in the catalog, and reads them with the query's treatment of missing values.
import type { ColumnSnapshot, TableSnapshot } from "../catalog/snapshot.ts";
import { INT, STRING } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { nearestName } from "../errors/nearest.ts";
import { coalesce, extend, predicate } from "../plan/build.ts";
import { call, type Expression, literal, reference } from "../plan/expression.ts";
import type { Output } from "../plan/plan.ts";
import type { Name } from "../sql/syntax.ts";
import { type Binder, invalid } from "./binder.ts";
import { definedNames } from "./definitions.ts";
import { dotted, NameIndex, sameName } from "./names.ts";
import { output } from "./plans.ts";
import type { Field, Relation, Scope } from "./scope.ts";
import { bindSystemTable } from "./system-tables.ts";

/** A table under the name that it has in its database. */
export type ListedTable = Readonly<{ name: string; table: TableSnapshot }>;

const VIRTUAL_COLUMNS = Object.entries({ $docId: INT, $segmentName: STRING, $hostName: STRING });
const DEFAULT_DATABASE = "default";

export function bindTable(name: readonly Name[], scope: Scope): Relation {
  return bindSystemTable(name, scope.binder) ?? scanTable(findTable(name, scope), name, scope.binder);
}

/** The tables of the request's database, which is the only one that a query can see. */
export function listTables({ context }: Binder): ListedTable[] {
  return [...context.catalog.tables].flatMap(([key, table]) => {
    const [database, name] = key.includes(".") ? key.split(/\.(.*)/s) : [DEFAULT_DATABASE, key];
    return database === context.settings.database ? [{ name, table }] : [];
  });
}

export function findTable(written: readonly Name[], scope: Scope): TableSnapshot {
  const { binder } = scope;
  const { database } = binder.context.settings;
  const span = { start: written[0].span.start, end: written[written.length - 1].span.end };
  // Pinot also reads "database.table", in one pair of quotes, as two names.
  const parts = dotted(written).split(".");
  const name = parts[parts.length - 1];
  const qualifier = parts.slice(0, -1).join(".");
  if (parts.length > 1 && !sameName(qualifier, database, binder.ignoresCase)) {
    const message = `${dotted(written)} is not in this request's database, ${database}, which the option "database" sets.`;
    throw new SoleraError("unknownTable", message, { span });
  }
  const exact = binder.context.catalog.tables.get(database === DEFAULT_DATABASE ? name : `${database}.${name}`);
  if (exact) return exact;
  const tables = new NameIndex(listTables(binder), binder.ignoresCase);
  const found = [name, name.replace(/_OFFLINE$/i, "")].map((spelling) => tables.find(spelling)).find((list) => list[0]);
  if (found?.length === 1) return found[0].table;
  if (found) throw invalid(`The table ${name} is ambiguous, as it may be ${found[0].name} or ${found[1].name}.`, span);
  const suggestion = nearestName(name, [...definedNames(scope), ...tables.names()]);
  throw new SoleraError("unknownTable", `There is no table ${dotted(written)}.`, { span, suggestion });
}

export function scanTable(table: TableSnapshot, written: readonly Name[], binder: Binder): Relation {
  const qualifier = [binder.context.settings.database, dotted(written).split(".").at(-1) ?? table.name];
  const columns = table.columns.map(({ name, type }) => binder.ids.create(name, type));
  const standIns: Output[] = [];
  const fields = table.columns.map((declared, index): Field => {
    const { name, notNull } = declared;
    const stored = columns[index];
    if (!readsStandIn(declared, binder)) return { name, qualifier, column: stored };
    const filled = output(name, withStandIn(reference(stored), declared, binder), binder);
    standIns.push(filled);
    return { name, qualifier, column: filled.column, stored: notNull ? undefined : stored };
  });
  for (const [name, type] of binder.mayReadVirtualColumns ? VIRTUAL_COLUMNS : []) {
    const column = binder.ids.create(name, type);
    columns.push(column);
    fields.push({ name, qualifier, column, hidden: "virtual" });
  }
  return { plan: extend({ kind: "scan", table: table.name, columns }, standIns), fields };
}

function readsStandIn({ type, statistics, notNull, declaresStandIn }: ColumnSnapshot, binder: Binder): boolean {
  if (statistics.nullCount === 0 && type.name !== "ARRAY") return false;
  const showsNulls = binder.context.settings.nullHandling ?? !declaresStandIn;
  return notNull || !showsNulls;
}

/** Pinot has no empty multi-value cell: it too reads as the stand-in. */
function withStandIn(stored: Expression, { type, standIn }: ColumnSnapshot, binder: Binder): Expression {
  if (type.name !== "ARRAY") return coalesce(stored, literal(type, standIn));
  const length = binder.apply("arrayLength", [stored]);
  return call("case", type, [predicate("greater", length, literal(INT, 0)), stored, literal(type, standIn)]);
}
