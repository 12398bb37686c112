// Describes the catalog: SHOW TABLES, DESCRIBE and information_schema.
import { withoutTypeSuffix } from "../catalog/names.ts";
import type { ColumnSnapshot, TableSnapshot } from "../catalog/snapshot.ts";
import { type DataType, INT, STRING, type Value } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { nearestName } from "../errors/nearest.ts";
import type { Name } from "../sql/syntax.ts";
import type { Binder } from "./binder.ts";
import type { Relation } from "./scope.ts";
import { type ListedTable, listTables } from "./tables.ts";

const SCHEMA = "information_schema";
const CATALOG = "solera";
const TABLE_COLUMNS = { table_catalog: STRING, table_schema: STRING, table_name: STRING };

export function showTables(binder: Binder): Relation {
  const rows = sortedTables(binder).map(({ name }) => [name]);
  return constantTable("tables", { table_name: STRING }, rows, binder);
}

export function describeTable(table: TableSnapshot, binder: Binder): Relation {
  const rows = table.columns.map((column) => [column.name, ...describeColumn(column)]);
  return constantTable("columns", { column_name: STRING, data_type: STRING, is_nullable: STRING }, rows, binder);
}

/** Nothing unless `name` is in information_schema. */
export function bindSystemTable(name: readonly Name[], binder: Binder): Relation | undefined {
  if (name.length !== 2 || name[0].text.toLowerCase() !== SCHEMA) return undefined;
  const { text, span } = name[1];
  const pathOf = (table: ListedTable) => [CATALOG, binder.context.settings.database, table.name];
  switch (text.toLowerCase()) {
    case "tables": {
      const rows = sortedTables(binder).map((table) => [...pathOf(table), "BASE TABLE"]);
      return constantTable("tables", { ...TABLE_COLUMNS, table_type: STRING }, rows, binder);
    }
    case "columns": {
      const rows = sortedTables(binder).flatMap((listed) =>
        listed.table.columns.map((column, index) => [
          ...pathOf(listed),
          column.name,
          index + 1,
          ...describeColumn(column),
        ]),
      );
      const types = { column_name: STRING, ordinal_position: INT, data_type: STRING, is_nullable: STRING };
      return constantTable("columns", { ...TABLE_COLUMNS, ...types }, rows, binder);
    }
    default: {
      const suggestion = nearestName(text, ["tables", "columns"]);
      throw new SoleraError("unknownTable", `There is no table ${SCHEMA}.${text}.`, { span, suggestion });
    }
  }
}

function sortedTables(binder: Binder): ListedTable[] {
  return listTables(binder)
    .filter(({ name }) => name === withoutTypeSuffix(name))
    .sort((left, right) => (left.name < right.name ? -1 : 1));
}

function describeColumn({ type, notNull }: ColumnSnapshot): Value[] {
  return [type.name === "ARRAY" ? `${type.element.name} ARRAY` : type.name, notNull ? "NO" : "YES"];
}

function constantTable(table: string, types: Record<string, DataType>, rows: Value[][], binder: Binder): Relation {
  const columns = Object.entries(types).map(([name, type]) => binder.ids.create(name, type));
  const fields = columns.map((column) => ({ name: column.name, column, qualifier: [SCHEMA, table] }));
  return { plan: { kind: "values", columns, rows }, fields };
}
