// Loads what a program hands over: paths, bytes or an Arrow table.
import { rm, writeFile } from "node:fs/promises";
import type { Catalog } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import { batchConfigOf, columnTypesOf } from "../ingest/choices.ts";
import { LOAD_MODES } from "../ingest/commit.ts";
import type { SourceFile } from "../ingest/load.ts";
import { locate } from "../ingest/locations.ts";
import { addFiles, makeTable } from "./tables.ts";
import type { Data, Loaded, LoadOptions } from "./types.ts";

export async function loadData(
  catalog: Catalog,
  table: string,
  data: Data,
  options: LoadOptions & Readonly<{ signal: AbortSignal }>,
): Promise<Loaded> {
  const { mode = typeof data === "string" ? "once" : "append", types, reader = {}, signal } = options;
  if (!LOAD_MODES.includes(mode)) throw new SoleraError("badInput", `The mode is one of ${LOAD_MODES.join(", ")}.`);
  await using copies = new AsyncDisposableStack();
  const temporaryPath = () => copies.adopt(catalog.temporaryPath(), (path) => rm(path, { force: true }));
  const found = typeof data === "string" ? (await locate(data, temporaryPath, signal)).files : [];
  const sources = typeof data === "string" ? found : [await saved(data, temporaryPath())];
  const files = sources.map((file) => ({ ...file, options: batchConfigOf(Object.entries(reader)) }));
  if (catalog.hasTable(table)) return await addFiles(catalog, table, files, { mode, signal });
  return await makeTable(catalog, table, files, { signal, types: columnTypesOf(Object.entries(types ?? {})) });
}

/** The threads that load read files. */
async function saved(data: Exclude<Data, string>, path: string): Promise<SourceFile> {
  await writeFile(path, data instanceof Uint8Array ? data : await arrowBytes(data), { mode: 0o600 });
  return { path, name: "The data" };
}

async function arrowBytes(table: Exclude<Data, string | Uint8Array>): Promise<Uint8Array> {
  const { isArrowTable, tableToIPC } = await import("apache-arrow");
  if (isArrowTable(table)) return tableToIPC(table);
  throw new SoleraError("badInput", "The data to load is a path, the bytes of a file, or an Arrow table.");
}
