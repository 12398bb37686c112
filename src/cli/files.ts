// The files named on a command line, how to read them, and a place for the command's own.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { JsonObject } from "../catalog/json.ts";
import type { DataType } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import type { LoadOptions, SourceFile } from "../ingest/load.ts";
import { temporaryFolder } from "../platform/temporary-folder.ts";
import { showProgress } from "./terminal.ts";

export type ReaderFlags = Readonly<{ option?: readonly (readonly [string, string])[]; schema?: string }>;

export type NamedFile = SourceFile & Readonly<{ name: string }>;

/** The files of one word of the command line. */
export type Input = Readonly<{ given: string; table: string; files: readonly NamedFile[] }>;

/** A whole Pinot schema, or the types of some columns. */
export type SchemaChoice = Readonly<{ whole?: JsonObject; types?: ReadonlyMap<string, DataType> }>;

export function requireFile(path: string): string {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry) throw new SoleraError("notFound", `There is no file ${path}.`);
  if (entry.isDirectory()) throw new SoleraError("badInput", `${path} is a folder. Name the files in it.`);
  return path;
}

/** Finds them all first, so that a slip in the last name does not leave a job half done. */
export async function findInputs(words: readonly string[], { option = [] }: ReaderFlags, signal: AbortSignal) {
  const { locate } = await import("../ingest/locations.ts");
  const options = (await import("../ingest/choices.ts")).batchConfigOf(option);
  let folder: string | undefined;
  const temporaryPath = () => {
    folder ??= temporaryFolder();
    return join(folder, crypto.randomUUID());
  };
  const inputs: Input[] = [];
  for (const given of words) {
    const { table, files } = await locate(given, temporaryPath, signal);
    inputs.push({ given, table, files: files.map((file) => ({ ...file, options })) });
  }
  return inputs;
}

/** `--schema` is a file, or a list such as `zip=STRING,tags=STRING_ARRAY`. */
export async function schemaChoice({ schema }: ReaderFlags): Promise<SchemaChoice> {
  if (schema === undefined) return {};
  if (!schema.includes("=") || statSync(schema, { throwIfNoEntry: false })) {
    const [{ parseObject }, { parseJson }] = await Promise.all([
      import("../pinot/http.ts"),
      import("../catalog/json.ts"),
    ]);
    return { whole: parseObject(readFileSync(requireFile(schema), "utf8"), schema, parseJson) };
  }
  const pairs = schema.split(",").map((pair) => pair.split("=").map((part) => part.trim()));
  return { types: (await import("../ingest/choices.ts")).columnTypesOf(pairs) };
}

export function showingProgress(path: string, signal: AbortSignal): LoadOptions {
  return { signal, onProgress: ({ bytesRead, bytesTotal }) => showProgress(`Reading ${path}`, bytesRead / bytesTotal) };
}
