// The files named on a command line.
import { statSync } from "node:fs";
import { SoleraError } from "../errors/errors.ts";
import type { SourceFile } from "../ingest/load.ts";

export type ReaderFlags = Readonly<{ option?: readonly (readonly [string, string])[] }>;

export function requireFile(path: string): string {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry) throw new SoleraError("notFound", `There is no file ${path}.`);
  if (!entry.isFile()) throw new SoleraError("badInput", `${path} is not a regular file.`);
  return path;
}

/** Checks them all first, so that a slip in the last name does not leave a job half done. */
export function sourceFiles(paths: readonly string[], { option = [] }: ReaderFlags): SourceFile[] {
  const batchKey = (key: string) => (key === "inputFormat" ? key : `recordReader.prop.${key}`);
  const options = Object.fromEntries(option.map(([key, value]) => [batchKey(key), value]));
  return paths.map((path) => ({ path: requireFile(path), options }));
}
