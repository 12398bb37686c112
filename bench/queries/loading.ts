// Times the loading of a workload's tables: from CSV beside DuckDB, and from Parquet files of the same rows.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { connectToDuckDb, quoteName, quoteText } from "../answers/duckdb.ts";
import { elapsedMs } from "../measure.ts";
import type { TableFile } from "../workloads/workload.ts";
import { createTableSql } from "./load.ts";
import { formatBytes } from "./report.ts";
import { SoleraProcess } from "./solera.ts";

/** Gives whether Solera got as many rows as DuckDB, from both kinds of file. */
export async function runLoadingBenchmark(tables: readonly TableFile[], folder: string, threadCount: number) {
  const duckDb = await connectToDuckDb();
  await duckDb.run(`SET threads = ${threadCount}`);
  const parquetTables = tables.map((table) => ({ ...table, path: join(folder, `${table.name}.parquet`) }));
  const duckDbMs = await elapsedMs(() => duckDb.run(tables.map(createTableSql).join(";")));
  console.log(`DuckDB from CSV: ${(duckDbMs / 1000).toFixed(1)} s`);
  let expectedRows = 0;
  for (const { name, path } of parquetTables) {
    expectedRows += (await duckDb.run(`COPY ${quoteName(name)} TO ${quoteText(path)}`)).rowsChanged;
    await duckDb.run(`DROP TABLE ${quoteName(name)}`);
  }

  let isAllRight = true;
  for (const [format, files] of Object.entries({ CSV: tables, Parquet: parquetTables })) {
    const dataFolder = join(folder, "loading");
    const solera = await SoleraProcess.start(dataFolder, threadCount);
    let rowCount = 0;
    const loadMs = await elapsedMs(async () => {
      for (const table of files) rowCount += await solera.load(table);
    });
    const segments = join(dataFolder, "segments");
    const segmentBytes = readdirSync(segments).reduce((total, name) => total + statSync(join(segments, name)).size, 0);
    console.log(
      `Solera from ${format}: ${(loadMs / 1000).toFixed(1)} s, ${(loadMs / duckDbMs).toFixed(2)} times DuckDB's, ` +
        `peak RSS ${formatBytes(solera.peakResidentBytes())}, segments ${(segmentBytes / 1e6).toFixed(0)} MB, ` +
        `${rowCount} of ${expectedRows} rows`,
    );
    isAllRight &&= rowCount === expectedRows;
    await solera.stop();
    rmSync(dataFolder, { recursive: true });
  }
  return isAllRight;
}
