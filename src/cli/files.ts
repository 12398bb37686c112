// The files named on a command line, and a place for the command's own.
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SoleraError } from "../errors/errors.ts";
import type { LoadOptions, SourceFile } from "../ingest/load.ts";
import { showProgress } from "./terminal.ts";

export type ReaderFlags = Readonly<{ option?: readonly (readonly [string, string])[] }>;

export function requireFile(path: string): string {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry) throw new SoleraError("notFound", `There is no file ${path}.`);
  if (entry.isDirectory()) throw new SoleraError("badInput", `${path} is a folder. Name the files in it.`);
  return path;
}

/** Checks them all first, so that a slip in the last name does not leave a job half done. */
export function sourceFiles(paths: readonly string[], { option = [] }: ReaderFlags): SourceFile[] {
  const batchKey = (key: string) => (key === "inputFormat" ? key : `recordReader.prop.${key}`);
  const options = Object.fromEntries(option.map(([key, value]) => [batchKey(key), value]));
  return paths.map((path) => ({ path: requireFile(path), options }));
}

export function showingProgress(path: string, signal: AbortSignal): LoadOptions {
  return { signal, onProgress: ({ bytesRead, bytesTotal }) => showProgress(`Reading ${path}`, bytesRead / bytesTotal) };
}

/** It is removed when the process ends. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "solera-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
