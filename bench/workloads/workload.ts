// What a benchmark runs: files with their column types, and named queries.
import { createHash } from "node:crypto";
import { existsSync, globSync, readdirSync, readFileSync, statSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import Papa from "papaparse";
import { connectToDuckDb, quoteText } from "../answers/duckdb.ts";
import { type NotedQuery, readNotedQuery } from "../answers/notes.ts";
import { featureTables } from "./features.ts";
import { type GeneratedTable, generateRows } from "./generate.ts";

/** Types as `typeText` writes them, by column, in the file's order. */
export type ColumnTypes = Readonly<Record<string, string>>;
/** A CSV file with a header and `ELEMENT_DELIMITER` in its arrays, a Parquet file, or a folder of Parquet partitions. */
export type TableFile = Readonly<{
  name: string;
  path: string;
  delimiter: string;
  columns: ColumnTypes;
  primaryKey?: readonly string[];
  /** As in a table's config. DuckDB gets no index. */
  tableIndexConfig?: object;
}>;
export type NamedQuery = NotedQuery & Readonly<{ name: string }>;
export type Workload = Readonly<{ tables: readonly TableFile[]; queries: readonly NamedQuery[] }>;

export const ELEMENT_DELIMITER = ";";

const NOTE_KEYS = ["sse", "duckdb", "exact", "tolerance"];
const WRITE_ROWS = 10_000;
/** From the names that DuckDB infers. Any other is read as text. */
const INFERRED_TYPES: ColumnTypes = {
  BOOLEAN: "BOOLEAN",
  BIGINT: "LONG",
  DOUBLE: "DOUBLE",
  DATE: "TIMESTAMP",
  TIMESTAMP: "TIMESTAMP",
};

/** Writes the files of the workload `features` into `folder`, unless an earlier run did. */
export async function featuresWorkload(scale: number, folder: string): Promise<Workload> {
  const version = createHash("sha256")
    .update(readFileSync(join(import.meta.dirname, "features.ts")))
    .digest("hex");
  const tables: TableFile[] = [];
  for (const [name, table] of Object.entries(featureTables(scale))) {
    const path = resolve(folder, `${name}-${scale}-${version.slice(0, 8)}.csv`);
    tables.push(await writeTable(name, table, path));
  }
  return { tables, queries: queriesOf("features") };
}

export function queriesOf(workload: string): NamedQuery[] {
  return readQueries(join(import.meta.dirname, `${workload}.sql`));
}

export function isParquet({ path }: TableFile): boolean {
  return path.endsWith(".parquet");
}

/** In the order in which they are loaded. */
export function filesOf({ path }: TableFile): string[] {
  return statSync(path).isDirectory() ? globSync(join(path, "*/*.parquet")).sort() : [path];
}

/** Leaves alone a file that is already at `path`. */
export async function writeTable(name: string, table: GeneratedTable, path: string): Promise<TableFile> {
  if (!existsSync(path)) {
    await writeFile(`${path}.partial`, csvPieces(name, table));
    await rename(`${path}.partial`, path);
  }
  const columns = Object.fromEntries(Object.entries(table.columns).map(([column, [type]]) => [column, type]));
  return { name, path, delimiter: ",", columns, primaryKey: table.primaryKey };
}

function* csvPieces(name: string, table: GeneratedTable): Generator<string> {
  const rows = generateRows(name, table);
  let piece: unknown[][] = [Object.keys(table.columns)];
  while (piece.length > 0) {
    yield `${Papa.unparse(piece, { newline: "\n" })}\n`;
    piece = [];
    for (let next = rows.next(); !next.done; next = rows.next()) {
      piece.push(next.value.map((cell) => (Array.isArray(cell) ? cell.join(ELEMENT_DELIMITER) : cell)));
      if (piece.length === WRITE_ROWS) break;
    }
  }
}

export async function folderWorkload(folder: string, queriesPath: string, columnsPath?: string): Promise<Workload> {
  const declared: Record<string, ColumnTypes> = columnsPath ? JSON.parse(readFileSync(columnsPath, "utf8")) : {};
  const connection = await connectToDuckDb();
  const tables: TableFile[] = [];
  for (const fileName of readdirSync(folder)
    .filter((name) => name.endsWith(".csv"))
    .sort()) {
    const name = basename(fileName, ".csv");
    const path = resolve(folder, fileName);
    const sniffed = await connection.run(`SELECT Delimiter, Columns FROM sniff_csv(${quoteText(path)}, header = true)`);
    const [[delimiter, found]] = (await sniffed.getRowsJS()) as [string, { name: string; type: string }[]][];
    const types = found.map((column) => [
      column.name,
      declared[name]?.[column.name] ?? INFERRED_TYPES[column.type] ?? "STRING",
    ]);
    tables.push({ name, path, delimiter, columns: Object.fromEntries(types) });
  }
  connection.closeSync();
  return { tables, queries: readQueries(queriesPath) };
}

/** A query ends with a semicolon at the end of a line. The last plain comment above it is its name. */
function readQueries(path: string): NamedQuery[] {
  return readFileSync(path, "utf8")
    .split(/(?<!^--.*);\s*$/m)
    .map((text) => readNotedQuery(text, NOTE_KEYS))
    .filter(({ sql }) => sql !== "")
    .map((query, index) => ({ ...query, name: query.remarks.at(-1) || `query ${index + 1}` }));
}
