// Runs a query over files, in a data folder that lasts as long as this process.
import { ANYONE } from "../access/caller.ts";
import { Broker } from "../broker/broker.ts";
import { SoleraError } from "../errors/errors.ts";
import { importFile, type SourceFile, tableNameOf } from "../ingest/load.ts";
import { startServer } from "../server/server.ts";
import { defaultSettings } from "../settings/settings.ts";
import { type ReaderFlags, showingProgress, sourceFiles, temporaryFolder } from "./files.ts";
import { note } from "./terminal.ts";

/** Nobody else is waiting for this engine, and the reader may be a pager. */
const TIMEOUT_MS = 24 * 60 * 60 * 1000;

export async function queryFiles(
  sql: string,
  paths: readonly string[],
  flags: ReaderFlags,
  signal: AbortSignal,
): Promise<Response> {
  const tables = byTableName(sourceFiles(paths, flags));
  const { catalog, engine } = await startServer(temporaryFolder(), 0);
  for (const [table, file] of tables) {
    const { notes } = await importFile(catalog, table, file, showingProgress(file.path, signal));
    for (const sentence of notes) note(sentence);
  }
  const broker = new Broker("solera", engine, () => ({ ...defaultSettings, timeoutMs: TIMEOUT_MS }));
  const { body } = await broker.answer({ sql, queryOptions: "" }, { multiStageEndpoint: true, caller: ANYONE, signal });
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
