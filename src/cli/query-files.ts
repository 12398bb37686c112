// Runs a query over files, in a data folder that lasts as long as this process.
import { ANYONE } from "../access/caller.ts";
import { Broker } from "../broker/broker.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import { importFile, inferSchema, loadFile } from "../ingest/load.ts";
import { startServer } from "../server/server.ts";
import { defaultSettings } from "../settings/settings.ts";
import {
  findInputs,
  type Input,
  type ReaderFlags,
  type SchemaChoice,
  schemaChoice,
  showingProgress,
  temporaryFolder,
} from "./files.ts";
import { note } from "./terminal.ts";

/** Nobody else is waiting for this engine, and the reader may be a pager. */
const TIMEOUT_MS = 24 * 60 * 60 * 1000;

export async function queryFiles(
  sql: string,
  paths: readonly string[],
  flags: ReaderFlags,
  signal: AbortSignal,
): Promise<Response> {
  const inputs = await findInputs(paths, flags, signal);
  checkDistinct(inputs);
  const choice = await schemaChoice(flags);
  const { catalog, engine } = await startServer(temporaryFolder(), 0);
  for (const input of inputs) await makeTable(catalog, input, choice, signal);
  const broker = new Broker("solera", engine, () => ({ ...defaultSettings, timeoutMs: TIMEOUT_MS }));
  const { body } = await broker.answer({ sql, queryOptions: "" }, { multiStageEndpoint: true, caller: ANYONE, signal });
  return new Response(body);
}

async function makeTable(catalog: Catalog, { given, table, files }: Input, choice: SchemaChoice, signal: AbortSignal) {
  const options = { ...showingProgress(given, signal), types: choice.types };
  const report = ({ notes }: Readonly<{ notes: readonly string[] }>) => {
    for (const sentence of notes) note(sentence);
  };
  if (files.length === 1 && !choice.whole) return report(await importFile(catalog, table, files[0], options));
  const inferred = choice.whole ? { schema: choice.whole, notes: [] } : await inferSchema(table, files, options);
  report(inferred);
  catalog.putSchema({ ...inferred.schema, schemaName: table });
  catalog.createTable({ tableName: table, tableType: "OFFLINE" });
  for (const file of files) report(await loadFile(catalog, table, file, options));
}

function checkDistinct(inputs: readonly Input[]): void {
  for (const [table, [first, second]] of Map.groupBy(inputs, (input) => input.table)) {
    if (second)
      throw new SoleraError("badInput", `${first.given} and ${second.given} would both be the table ${table}.`);
  }
}
