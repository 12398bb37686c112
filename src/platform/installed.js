// Picks the code to run: the source in a clone, or what is built from it in an installed package.
// This is JavaScript because Deno does not strip types inside node_modules.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

export const ROOT = join(import.meta.dirname, "../..");
/** As deep as a folder of `src`, so that paths from `import.meta` hold in both. */
export const BUNDLE_FOLDER = join(ROOT, "build/bundle");

export const isInstalled = basename(dirname(ROOT)) === "node_modules";

/** `entry` is a path in `src`, without its extension. */
export async function importEntry(entry) {
  if (!globalThis.Bun && !globalThis.Deno) throw new Error("Solera runs on Bun or Deno, not on Node.");
  if (isInstalled && !existsSync(BUNDLE_FOLDER)) await buildOnce();
  const path = isInstalled ? join(BUNDLE_FOLDER, `${bundledName(entry)}.js`) : join(ROOT, `src/${entry}.ts`);
  return import(pathToFileURL(path).href);
}

export function bundledName(entry) {
  return entry.replaceAll("/", "-");
}

/** Bun runs the `prepare` script of a package from git only if it is trusted. */
async function buildOnce() {
  const { execFileSync } = await import("node:child_process");
  process.stderr.write("solera: Building this copy from git, which happens once.\n");
  const bun = globalThis.Bun ? process.execPath : "bun";
  execFileSync(bun, ["src/cli/pack.ts"], { cwd: ROOT, stdio: ["ignore", "ignore", "inherit"] });
}
