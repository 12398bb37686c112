// Makes a table of files, or adds them to one, straight through the catalog.
import type { Catalog } from "../catalog/catalog.ts";
import type { JsonObject } from "../catalog/json.ts";
import { importFile, inferSchema, type LoadOptions, loadFile, type SourceFile } from "../ingest/load.ts";
import type { Loaded } from "./types.ts";

/** The schema is inferred unless one is given. A load that fails leaves no table. */
export async function makeTable(
  catalog: Catalog,
  table: string,
  files: readonly SourceFile[],
  options: LoadOptions,
  schema?: JsonObject,
): Promise<Loaded> {
  if (files.length === 1 && !schema) return totalOf([await importFile(catalog, table, files[0], options)]);
  const inferred = schema ? { schema, notes: [] } : await inferSchema(table, files, options);
  catalog.checkAbsent(table);
  catalog.putSchema({ ...inferred.schema, schemaName: table });
  catalog.createTable({ tableName: table, tableType: "OFFLINE" });
  try {
    const added = await addFiles(catalog, table, files, { ...options, mode: "append" });
    return totalOf([{ rowCount: 0, notes: inferred.notes }, added]);
  } catch (error) {
    dropTable(catalog, table);
    throw error;
  }
}

/** Each file is loaded whole or not at all. */
export async function addFiles(
  catalog: Catalog,
  table: string,
  files: readonly SourceFile[],
  options: LoadOptions,
): Promise<Loaded> {
  const results: Loaded[] = [];
  for (const file of files) {
    const mode = options.mode === "replace" && results.length > 0 ? "append" : options.mode;
    const { rowCount, notes, wasLoaded } = await loadFile(catalog, table, file, { ...options, mode });
    results.push({ rowCount, notes: wasLoaded ? [`${file.name} is already in ${table}, and was skipped.`] : notes });
  }
  return totalOf(results);
}

export function dropTable(catalog: Catalog, table: string): void {
  catalog.deleteTable(table);
  catalog.deleteSchema(table);
}

function totalOf(results: readonly Loaded[]): Loaded {
  return {
    rowCount: results.reduce((total, { rowCount }) => total + rowCount, 0),
    notes: [...new Set(results.flatMap(({ notes }) => notes))],
  };
}
