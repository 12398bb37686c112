// Logical tables: several tables read as one, under a name and a schema of its own.
import { sameType } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { type CatalogCopy, Kind } from "./copy.ts";
import type { JsonObject } from "./json.ts";
import { DEFAULT_TENANT } from "./layout.ts";
import { checkedName, databaseOf, qualifiedName } from "./names.ts";
import { Properties } from "./properties.ts";
import { misreadColumn } from "./table.ts";

export type LogicalTable = Readonly<{
  name: string;
  members: readonly string[];
  brokerTag: string;
  json: JsonObject;
  unrecognizedProperties: JsonObject;
}>;

export function readLogicalTable(json: unknown, database?: string): LogicalTable {
  const config = new Properties(json, "logical table");
  const name = checkedName(config.requiredText("tableName"), database);
  const physical = config.object("physicalTableConfigMap");
  const typedNames = Object.keys(physical.json);
  const members = typedNames.map((typed) => qualifiedName(typed.replace(/_OFFLINE$/, ""), databaseOf(name)));
  if (members.length === 0) throw config.invalid("physicalTableConfigMap must name at least one table");
  if (new Set(members).size < members.length) throw config.invalid("physicalTableConfigMap names a table twice");
  if (config.value("timeBoundaryConfig")) {
    throw new SoleraError("unsupported", "A time boundary in a logical table (timeBoundaryConfig) is not supported.");
  }
  for (const key of ["refOfflineTableName", "refRealtimeTableName"]) config.text(key);
  const brokerTenant = config.text("brokerTenant") || DEFAULT_TENANT;
  return {
    name,
    members,
    brokerTag: `${brokerTenant}_BROKER`,
    json: { ...config.json, tableName: name, brokerTenant },
    unrecognizedProperties: config.unrecognized(),
  };
}

export function logicalTablesOf(catalog: CatalogCopy): LogicalTable[] {
  return [...catalog.documents<LogicalTable>(Kind.logicalTable).values()];
}

/** Refuses a state of the catalog in which a logical table could not be read. `written` is the one being defined. */
export function checkLogicalTables(catalog: CatalogCopy, written?: string): void {
  for (const { name, members } of logicalTablesOf(catalog)) {
    const code = name === written ? "badInput" : "conflict";
    const refusal = (need: string) => new SoleraError(code, `The logical table ${name} needs ${need}.`);
    if (catalog.tablesNamed(name).length > 0) throw refusal("a name that no other table has");
    if (!catalog.hasSchema(name)) throw refusal("a schema of that name");
    const { fields } = catalog.readSchema(name);
    const types = new Map(fields.map((field) => [field.name, field.type]));
    for (const member of members) {
      if (!catalog.hasTable(member)) throw refusal(`the table ${member}`);
      const { schema, summaries } = catalog.table(member);
      const unlike =
        schema.fields.find((field) => !sameType(field.type, types.get(field.name) ?? field.type)) ??
        misreadColumn(summaries, fields);
      if (unlike) throw refusal(`${unlike.name} to have the same type as in ${member}`);
    }
  }
}
