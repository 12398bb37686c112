// Runs queries over files, in a data folder that lasts as long as this process.
import { SoleraError } from "../errors/errors.ts";
import { OWNER, startEmbedded } from "../library/embedded.ts";
import { makeTable } from "../library/tables.ts";
import { findInputs, type Input, type ReaderFlags, schemaChoice, showingProgress, temporaryFolder } from "./files.ts";
import type { Ask } from "./query.ts";
import { note } from "./terminal.ts";

export async function openFiles(paths: readonly string[], flags: ReaderFlags, signal: AbortSignal): Promise<Ask> {
  const inputs = await findInputs(paths, flags, signal);
  checkDistinct(inputs);
  const { whole, types } = await schemaChoice(flags);
  const { catalog, broker } = await startEmbedded(temporaryFolder());
  for (const { given, table, files } of inputs) {
    const { notes } = await makeTable(catalog, table, files, { ...showingProgress(given, signal), types }, whole);
    for (const sentence of notes) note(sentence);
  }
  return async (query, signal) => new Response((await broker.answer(query, { ...OWNER, signal })).body);
}

function checkDistinct(inputs: readonly Input[]): void {
  for (const [table, [first, second]] of Map.groupBy(inputs, (input) => input.table)) {
    if (second)
      throw new SoleraError("badInput", `${first.given} and ${second.given} would both be the table ${table}.`);
  }
}
