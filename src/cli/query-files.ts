// Runs queries over files, in a data folder that lasts as long as this process.

import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { SoleraError } from "../errors/errors.ts";
import { loadWithoutThreads } from "../ingest/threads.ts";
import { OWNER, startEmbedded } from "../library/embedded.ts";
import { makeTable } from "../library/tables.ts";
import { temporaryFolder } from "../platform/temporary-folder.ts";
import { findInputs, type Input, type ReaderFlags, schemaChoice, showingProgress } from "./files.ts";
import type { Ask } from "./query.ts";
import { note } from "./terminal.ts";

const SMALL_BYTES_MAX = 2 ** 18;

export async function openFiles(paths: readonly string[], flags: ReaderFlags, signal: AbortSignal): Promise<Ask> {
  const inputs = await findInputs(paths, flags, signal);
  checkDistinct(inputs);
  const { whole, types } = await schemaChoice(flags);
  const isSmall = areSmall(inputs);
  if (isSmall) loadWithoutThreads();
  // Starting the threads is most of the work then, and is quicker if they leave cores for the load and the compiler.
  const threads = isSmall ? Math.ceil(availableParallelism() / 2) : 0;
  const { broker } = await startEmbedded(temporaryFolder(), { threads }, async (catalog) => {
    for (const { given, table, files } of inputs) {
      const { notes } = await makeTable(catalog, table, files, { ...showingProgress(given, signal), types }, whole);
      for (const sentence of notes) note(sentence);
    }
  });
  return async (query, signal) => new Response((await broker.answer(query, { ...OWNER, signal })).body);
}

/** The size of a pipe is not known. */
function areSmall(inputs: readonly Input[]): boolean {
  const found = inputs.flatMap(({ files }) => files.map(({ path }) => statSync(path, { throwIfNoEntry: false })));
  const sizes = found.map((stats) => (stats?.isFile() ? stats.size : Number.POSITIVE_INFINITY));
  return sizes.reduce((total, size) => total + size, 0) <= SMALL_BYTES_MAX;
}

function checkDistinct(inputs: readonly Input[]): void {
  for (const [table, [first, second]] of Map.groupBy(inputs, (input) => input.table)) {
    if (second)
      throw new SoleraError("badInput", `${first.given} and ${second.given} would both be the table ${table}.`);
  }
}
