// Loads a workload's tables into both engines, or finds them in the folder of an earlier run.
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import type { DuckDBConnection } from "@duckdb/node-api";
import { duckDbType, quoteName, quoteText } from "../answers/duckdb.ts";
import { elapsedMs } from "../measure.ts";
import { ELEMENT_DELIMITER, filesOf, isParquet, type TableFile } from "../workloads/workload.ts";
import { formatBytes } from "./report.ts";
import { SoleraProcess } from "./solera.ts";

/** Leaves the tables in `dataFolder`, with no process running. */
export async function loadSolera(tables: readonly TableFile[], dataFolder: string, threadCount: number): Promise<void> {
  await unlessLoaded(dataFolder, tables, async () => {
    const solera = await SoleraProcess.start(dataFolder, threadCount);
    const loadMs = await elapsedMs(async () => {
      for (const table of tables) await solera.load(table);
    });
    console.log(
      `Solera loaded in ${(loadMs / 1000).toFixed(1)} s, peak RSS ${formatBytes(solera.peakResidentBytes())}`,
    );
    await solera.stop();
  });
}

/** Leaves the tables in the connection's memory. The file at `path` only spares the next run from parsing CSV. */
export async function loadDuckDb(tables: readonly TableFile[], path: string, duckDb: DuckDBConnection): Promise<void> {
  if (tables.every(isParquet)) {
    await duckDb.run(tables.map(createTableSql).join(";"));
    return;
  }
  const copy = (direction: string) =>
    duckDb.run(`ATTACH ${quoteText(path)} AS kept; COPY FROM DATABASE ${direction}; DETACH kept`);
  const isFresh = await unlessLoaded(path, tables, async () => {
    const loadMs = await elapsedMs(() => duckDb.run(tables.map(createTableSql).join(";")));
    console.log(`DuckDB loaded in ${(loadMs / 1000).toFixed(1)} s`);
    rmSync(path, { force: true });
    await copy("memory TO kept");
  });
  if (!isFresh) await copy("kept TO memory");
}

/** Says whether it had to load. A stamp beside `target` tells which files were loaded into it. */
async function unlessLoaded(target: string, tables: readonly TableFile[], load: () => Promise<void>): Promise<boolean> {
  const stampPath = `${target}.loaded`;
  const stamp = JSON.stringify(tables.map((table) => [table, statSync(table.path).mtimeMs]));
  if (existsSync(target) && existsSync(stampPath) && readFileSync(stampPath, "utf8") === stamp) return false;
  rmSync(stampPath, { force: true });
  await load();
  writeFileSync(stampPath, stamp);
  return true;
}

export function createTableSql(table: TableFile): string {
  const { name, path, delimiter, columns } = table;
  if (isParquet(table)) {
    const files = filesOf(table).map(quoteText);
    return `CREATE TABLE ${quoteName(name)} AS FROM read_parquet([${files}], hive_partitioning = false)`;
  }
  const fields: string[] = [];
  const items: string[] = [];
  for (const [column, type] of Object.entries(columns)) {
    const isArray = type.endsWith(" ARRAY");
    const elements = `CAST(string_split(${quoteName(column)}, '${ELEMENT_DELIMITER}') AS ${duckDbType(type)})`;
    fields.push(`${quoteText(column)}: ${quoteText(isArray ? "VARCHAR" : duckDbType(type))}`);
    items.push(isArray ? `${elements} AS ${quoteName(column)}` : quoteName(column));
  }
  const format = `header = true, delim = ${quoteText(delimiter)}, quote = '"', escape = '"', columns = {${fields}}`;
  return `CREATE TABLE ${quoteName(name)} AS SELECT ${items} FROM read_csv(${quoteText(path)}, ${format})`;
}
