// Finds tables in the catalog, and reads them with the query's treatment of missing values.
import { DEFAULT_DATABASE, realtimeName, withoutTypeSuffix } from "../catalog/names.ts";
import type { ColumnSnapshot, TableSnapshot } from "../catalog/snapshot.ts";
import { INT, STRING } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { nearestName } from "../errors/nearest.ts";
import { coalesce, extend, predicate } from "../plan/build.ts";
import { call, type Expression, literal, reference } from "../plan/expression.ts";
import type { Hints, Output, Plan } from "../plan/plan.ts";
import type { Name } from "../sql/syntax.ts";
import { type Binder, invalid } from "./binder.ts";
import { definedNames } from "./definitions.ts";
import { scanHybrid } from "./hybrid.ts";
import { dotted, NameIndex, sameName } from "./names.ts";
import { output } from "./plans.ts";
import type { Field, Relation, Scope } from "./scope.ts";
import { bindSystemTable } from "./system-tables.ts";

/** A table under the name that it has in its database. */
export type ListedTable = Readonly<{ name: string; table: TableSnapshot }>;

const VIRTUAL_COLUMNS = Object.entries({ $docId: INT, $segmentName: STRING, $hostName: STRING });

export function bindTable(name: readonly Name[], scope: Scope, hints?: Hints): Relation {
  return (
    bindSystemTable(name, scope.binder) ??
    scanTable(findTable(name, scope), scope.binder, name[name.length - 1].text, hints)
  );
}

export function listTables({ context, ignoresCase }: Binder, database = context.settings.database): ListedTable[] {
  return [...context.catalog.tables.values()].flatMap((table) => {
    const [own, name] = pathOf(table);
    return sameName(own, database, ignoresCase) ? [{ name, table }] : [];
  });
}

/** A request that names a database is confined to it. */
export function findTable(written: readonly Name[], scope: Scope): TableSnapshot {
  const { binder } = scope;
  const own = binder.context.settings.database;
  const span = { start: written[0].span.start, end: written[written.length - 1].span.end };
  // Pinot also reads "database.table", in one pair of quotes, as two names.
  const parts = dotted(written).split(".");
  const name = parts[parts.length - 1];
  const database = parts.slice(0, -1).join(".") || own;
  if (own !== DEFAULT_DATABASE && !sameName(database, own, binder.ignoresCase)) {
    throw invalid(`${dotted(written)} is not in this request's database, which is ${own}.`, span);
  }
  const exact = binder.context.catalog.tables.get(database === DEFAULT_DATABASE ? name : `${database}.${name}`);
  if (exact) return exact;
  const tables = new NameIndex(listTables(binder, database), binder.ignoresCase);
  // Beside a REALTIME table, an OFFLINE one is listed with its suffix.
  const isOffline = ({ table }: ListedTable) => !binder.context.catalog.tables.has(realtimeName(table.name));
  const found = [tables.find(name), tables.find(name.replace(/_OFFLINE$/i, "")).filter(isOffline)].find(
    (list) => list[0],
  );
  if (found?.length === 1) return found[0].table;
  if (found) throw invalid(`The table ${name} is ambiguous, as it may be ${found[0].name} or ${found[1].name}.`, span);
  const suggestion = nearestName(name, [...definedNames(scope), ...tables.names()]);
  throw new SoleraError("unknownTable", `There is no table ${dotted(written)}.`, { span, suggestion });
}

export function scanTable(table: TableSnapshot, binder: Binder, writtenName: string, hints?: Hints): Relation {
  if (table.isDisabled) throw new SoleraError("disabledTable", `The table ${table.name} is disabled.`);
  binder.tablesRead.add(withoutTypeSuffix(table.name));
  const qualifier = [pathOf(table)[0], writtenName];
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
  const rows: Plan = table.timeBoundary
    ? scanHybrid(table, table.timeBoundary, columns, binder, hints)
    : { kind: "scan", table: table.name, columns, hints };
  return { plan: extend(rows, standIns), fields };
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

function pathOf({ name }: TableSnapshot): [database: string, name: string] {
  const dot = name.indexOf(".");
  return dot < 0 ? [DEFAULT_DATABASE, name] : [name.slice(0, dot), name.slice(dot + 1)];
}
