// The seeded data sets: DuckDB writes each view of a file in data/ as Parquet.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type DuckDBConnection, version } from "@duckdb/node-api";
import { connectToDuckDb, quoteName, quoteText } from "../answers/duckdb.ts";
import type { TableFile } from "./workload.ts";

/** The workloads that run on each data set. Each has its queries in the SQL file of its name. */
export const DATA_SETS: Readonly<Record<string, readonly string[]>> = {
  retail: ["star", "facts", "subqueries"],
  web: ["analytics", "windows"],
  logs: ["documents"],
  metrics: ["segments"],
};

/** A view with this column is written as a folder, with a file for each of the column's values. */
const UPLOAD_COLUMN = "upload";
/** The most rows that a view may ask `numbered` for. */
const USUAL_ROWS_MAX = 3e6;
const TYPE_NAMES: Readonly<Record<string, string>> = {
  INTEGER: "INT",
  BIGINT: "LONG",
  VARCHAR: "STRING",
  DECIMAL: "BIG_DECIMAL",
};

export function dataSetOf(workload: string): string | undefined {
  return Object.keys(DATA_SETS).find((name) => DATA_SETS[name].includes(workload));
}

/** Writes the tables below `folder`, unless an earlier run wrote them from the same definitions. */
export async function writeDataSet(name: string, scale: number, folder: string): Promise<TableFile[]> {
  const definitions = ["macros", name].map((file) => readFileSync(join(import.meta.dirname, `data/${file}.sql`)));
  const stamp = createHash("sha256")
    .update([version(), scale, ...definitions].join())
    .digest("hex");
  const filesFolder = resolve(folder, "files");
  const listPath = join(filesFolder, `${stamp}.json`);
  if (!existsSync(listPath)) {
    rmSync(filesFolder, { recursive: true, force: true });
    mkdirSync(filesFolder, { recursive: true });
    writeFileSync(listPath, JSON.stringify(await writeViews(definitions.join("\n"), scale, filesFolder)));
  }
  return JSON.parse(readFileSync(listPath, "utf8"));
}

async function writeViews(definitions: string, scale: number, folder: string): Promise<TableFile[]> {
  const duckDb = await connectToDuckDb();
  // All threads can scan a table, but only one a range.
  await duckDb.run(`
    CREATE MACRO scaled(usual) AS CAST(ceil(usual * ${scale}) AS BIGINT);
    CREATE TABLE numbers AS SELECT range AS n FROM range(scaled(${USUAL_ROWS_MAX}));
    CREATE MACRO numbered(usual) AS TABLE SELECT n FROM numbers WHERE n < scaled(usual);
    ${definitions}`);
  const views = await duckDb.run("SELECT view_name FROM duckdb_views() WHERE NOT internal ORDER BY view_name");
  const tables: TableFile[] = [];
  for (const [view] of await views.getRows()) tables.push(await writeView(duckDb, String(view), folder));
  duckDb.closeSync();
  return tables;
}

async function writeView(duckDb: DuckDBConnection, name: string, folder: string): Promise<TableFile> {
  const described = await (await duckDb.run(`DESCRIBE ${quoteName(name)}`)).getRows();
  const { [UPLOAD_COLUMN]: upload, ...columns } = Object.fromEntries(
    described.map(([column, type]) => [String(column), typeTextOf(String(type))]),
  );
  const path = join(folder, `${name}.parquet`);
  const partitioning = upload ? `, PARTITION_BY (${UPLOAD_COLUMN})` : "";
  await duckDb.run(`COPY ${quoteName(name)} TO ${quoteText(path)} (FORMAT parquet${partitioning})`);
  return { name, path, delimiter: ",", columns };
}

function typeTextOf(duckDbType: string): string {
  return duckDbType.replace(/^\w+/, (word) => TYPE_NAMES[word] ?? word).replace("[]", " ARRAY");
}
