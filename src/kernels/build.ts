// Compiles the kernel families whose source has changed. As a script, it takes the families to consider.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { IS_CHECKED } from "./checked.ts";
import {
  BUILD_FOLDER,
  FAMILIES,
  type Family,
  MODULE_FOLDER,
  SOURCE_FOLDER,
  STATIC_BYTES_PER_FAMILY,
} from "./families.ts";

const FLAGS = [
  ...["--optimizeLevel", "3", "--shrinkLevel", "0", "--noAssert"],
  ...["--runtime", "stub", "--use", "abort=", "--enable", "threads,simd"],
  ...["--importMemory", "--sharedMemory", "--noExportMemory"],
  ...["--initialMemory", "65536", "--maximumMemory", "65536"],
  // Keeps the names of kernels, for profiles and stack traces.
  "--debug",
  // Only for the declaration files, from which TypeScript knows each kernel's signature.
  ...["--bindings", "raw"],
];

export async function buildKernels(families: readonly Family[] = FAMILIES): Promise<void> {
  mkdirSync(MODULE_FOLDER, { recursive: true });
  for (const family of families) {
    const memoryBase = (FAMILIES.indexOf(family) + 1) * STATIC_BYTES_PER_FAMILY;
    const flags = [...FLAGS, "--memoryBase", String(memoryBase)];
    const stamp = fingerprint(family, flags);
    await unlessStamped(join(BUILD_FOLDER, `${family}.stamp`), stamp, () => compile(family, flags));
    if (IS_CHECKED) await unlessStamped(join(MODULE_FOLDER, `${family}.stamp`), stamp, () => compileChecked(family));
  }
}

async function unlessStamped(path: string, stamp: string, build: () => Promise<void>): Promise<void> {
  if (existsSync(path) && readFileSync(path, "utf8") === stamp) return;
  await build();
  writeFileSync(path, stamp);
}

async function compileChecked(family: Family): Promise<void> {
  const { addChecks } = await import("./add-checks.ts");
  const name = `${family}.wasm`;
  replaceFile(join(MODULE_FOLDER, name), addChecks(readFileSync(join(BUILD_FOLDER, name))));
}

/** A family may import only from its own folder and from `common`. */
function fingerprint(family: Family, flags: readonly string[]): string {
  const hash = createHash("sha256").update(flags.join());
  for (const folder of ["common", family]) {
    for (const name of readdirSync(join(SOURCE_FOLDER, folder)).sort()) {
      hash.update(readFileSync(join(SOURCE_FOLDER, folder, name)));
    }
  }
  return hash.digest("hex");
}

async function compile(family: Family, flags: readonly string[]): Promise<void> {
  const { default: compiler } = await import("assemblyscript/asc");
  const command = [`${family}/index.ts`, "--baseDir", SOURCE_FOLDER, "--outFile", `${family}.wasm`, ...flags];
  const { error, stderr } = await compiler.main(command, { readFile: readSource, writeFile: writeOutput });
  if (error) throw new Error(`The ${family} kernels do not compile.\n${stderr}`);
}

/** TypeScript tools refuse decorators on functions, so the source writes `@inline` as a comment. */
function readSource(name: string, folder: string): string | null {
  const path = resolve(folder, name);
  return existsSync(path) ? readFileSync(path, "utf8").replaceAll(/^\/\/ @inline$/gm, "@inline") : null;
}

function writeOutput(name: string, contents: Uint8Array | string): void {
  replaceFile(join(BUILD_FOLDER, basename(name)), contents);
}

/** Renames into place, so that a process which is starting never reads half a module. */
function replaceFile(path: string, contents: Uint8Array | string): void {
  writeFileSync(`${path}.${process.pid}`, contents);
  renameSync(`${path}.${process.pid}`, path);
}

if (import.meta.main) {
  const named = process.argv.slice(2);
  await buildKernels(FAMILIES.filter((family) => named.length === 0 || named.includes(family)));
}
