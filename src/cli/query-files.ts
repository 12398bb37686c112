// Runs a query over files, in a data folder that lasts as long as this process.
import { mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { Broker } from "../broker/broker.ts";
import { SoleraError } from "../errors/errors.ts";
import { importFile, type Progress, type SourceFile, tableNameOf } from "../ingest/load.ts";
import { startServer } from "../server/server.ts";
import { defaultSettings } from "../settings/settings.ts";
import { type ReaderFlags, sourceFiles } from "./files.ts";
import { showProgress } from "./terminal.ts";

/** Nobody else is waiting for this engine, and the reader may be a pager. */
const TIMEOUT_MS = 24 * 60 * 60 * 1000;

export async function queryFiles(sql: string, paths: readonly string[], flags: ReaderFlags): Promise<Response> {
  const tables = byTableName(sourceFiles(paths, flags));
  const { catalog, engine } = await startServer(temporaryFolder(), 0);
  for (const [table, file] of tables) {
    const onProgress = ({ bytesRead, bytesTotal }: Progress) =>
      showProgress(`Reading ${file.path}`, bytesRead / bytesTotal);
    await importFile(catalog, table, file, { onProgress });
  }
  const broker = new Broker("solera", engine, () => ({ ...defaultSettings, timeoutMs: TIMEOUT_MS }));
  const origin = { multiStageEndpoint: true, signal: new AbortController().signal };
  const { body } = await broker.answer({ sql, queryOptions: "" }, origin);
  return new Response(body);
}

function byTableName(files: readonly SourceFile[]): Map<string, SourceFile> {
  const tables = new Map<string, SourceFile>();
  for (const file of files) {
    const table = tableNameOf(file.path);
    const rival = tables.get(table);
    if (rival) throw new SoleraError("badInput", `${rival.path} and ${file.path} would both be the table ${table}.`);
    tables.set(table, file);
  }
  return tables;
}

function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "solera-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  return folder;
}
